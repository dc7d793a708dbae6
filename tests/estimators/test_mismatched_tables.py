"""Inputs that fit together on the face of it, and would give wrong numbers."""

import pandas as pd
import pytest

import poststrat
from poststrat import ConfigError, DataError

ROLES = {"demographics": ["race", "sex"], "draws": 100}


def test_results_on_other_district_lines_are_refused(poll):
    survey, frame = (x.rename(columns={"state": "district"}) for x in poll)
    means = survey.groupby("district")["y"].mean().rename("value").reset_index()
    history = means.assign(year=2020)
    history.attrs["lines"] = 2022
    options = {"history": history, "year": 2024, **ROLES}
    with pytest.raises(DataError, match=r"the poll.*\(2024\) and of the history table \(2022\)"):
        poststrat.estimate(survey, frame, "y", "district", "auto", **options)
    frame.attrs["lines"] = 2024
    with pytest.raises(DataError, match=r"the frame \(2024\) and of the history table \(2022\)"):
        poststrat.estimate(survey, frame, "y", "district", "auto", **options)
    frame.attrs["lines"] = 2022
    assert len(poststrat.estimate(survey, frame, "y", "district", "auto", **options)) == 12


@pytest.mark.parametrize(
    ("level", "same", "redrawn", "states"),
    [
        ("county", "13{:03}", "09{:03}", None),
        ("county", "0500000US01{:03}", "9{:03}", None),
        ("county", "No. {} County, Ohio", "No. {} County, Alaska", None),
        ("county", "county {}", "county {}", ["Georgia", "Connecticut"]),
        ("district", "TX-{:02}", "GA-{:02}", None),
        ("district", "Texas {}", "13{:02}", None),
        ("district", "seat {}", "seat {}", [48, 13]),
    ],
)
def test_lines_are_compared_in_the_states_at_hand(poll, level, same, redrawn, states):
    def estimated(form, state):
        names = {x: form.format(k + 1) for k, x in enumerate(poll[1]["state"].unique())}
        survey, frame = (x.assign(**{level: x["state"].map(names)}, state=state) for x in poll)
        history = survey.groupby(level)["y"].mean().rename("value").reset_index().assign(year=2016)
        frame = frame.dropna(axis="columns")
        frame.attrs["lines"], history.attrs["lines"] = 2024, 2022 if level == "district" else 2018
        options = {"history": history, "year": 2024, **ROLES}
        return poststrat.estimate(
            survey.drop(columns="state"), frame, "y", level, "auto", **options
        )

    unchanged, changed = states or [None, None]
    assert len(estimated(same, unchanged)) == 12
    with pytest.raises(DataError, match=r"differ in '(CT|AK|GA)', so"):
        estimated(redrawn, changed)


def test_a_formula_without_a_trait_gives_no_estimates_by_it(make_poll):
    survey, frame = make_poll(areas=20)
    model = poststrat.fit("y ~ (1|state)", survey, draws=100)
    with pytest.raises(ConfigError, match="To estimate by 'race'"):
        model.poststratify(frame, by="race")
    assert len(model.poststratify(frame, by="region")) == frame["region"].nunique()


def test_row_numbers_and_populations_hide_no_double_counting(poll):
    survey, frame = poll
    numbered = pd.concat([frame, frame.head(30)], ignore_index=True).reset_index()
    stacked = pd.concat(frame.assign(population=x) for x in ("adults", "voters"))
    for cells, message in [(numbered, "duplicate cells"), (stacked, "populations that overlap")]:
        with pytest.raises(DataError, match=message):
            poststrat.estimate(survey, cells, "y", "state", "mrp", **ROLES)


def test_a_scale_with_a_far_code_has_no_mean(poll):
    survey, frame = poll
    survey = survey.assign(y=(survey.index % 5 + 1).where(survey.index > 40, 9))
    with pytest.raises(DataError, match="has 9, though its other answers end at 5"):
        poststrat.estimate(survey, frame, "y", "state", "mrp", family="scale", **ROLES)
