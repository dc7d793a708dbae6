"""Frames are built from the margins of a synthetic country, whose true cells are known."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from poststrat import DataError, build_frame
from poststrat.cli import main

KEYS = ["seat", "age", "educ", "tenure"]


@pytest.fixture(scope="module")
def truth():
    """The areas differ in their margins, and share their odds ratios."""
    rng = np.random.default_rng(1)
    seat, age, educ, tenure = np.indices((12, 3, 3, 2)).reshape(4, -1)
    own = sum(rng.normal(0, 0.5, (12, 3))[seat, x] for x in (age, educ, tenure))
    return pd.DataFrame(
        {
            "seat": seat + 1,
            "region": np.where(seat < 5, "north", "south"),
            "age": np.array(["young", "middle", "old"])[age],
            "educ": np.array(["none", "gcse", "degree"])[educ],
            "tenure": np.array(["rents", "owns"])[tenure],
            "n": 1000 * np.exp(own - 0.7 * (age - 1) * (educ - 1) + (age - 1) * tenure),
        }
    )


@pytest.fixture
def margins(truth):
    return {x: truth.groupby(["seat", "region", x], as_index=False)["n"].sum() for x in KEYS[1:]}


@pytest.fixture(scope="module")
def poll(truth):
    return truth.sample(3000, weights="n", replace=True, random_state=2, ignore_index=True)[KEYS]


def misplaced(frame, truth):
    ours, theirs = (x.set_index(KEYS)["n"] for x in (frame, truth))
    return ours.sub(theirs, fill_value=0).abs().sum() / theirs.sum() / 2


def test_the_poll_gives_the_joint_pattern_and_the_margins_are_met(truth, margins, poll):
    frame = build_frame(margins, survey=poll)
    assert misplaced(frame, truth) < 0.04 < 0.15 < misplaced(build_frame(margins), truth)
    for name, margin in margins.items():
        found = frame.groupby(["seat", "region", name], as_index=False)["n"].sum()
        pd.testing.assert_frame_equal(found, margin)
    assert ["age", "educ"] in frame.attrs["modelled"]


def test_a_national_table_with_the_true_odds_ratios_gives_the_true_cells(truth, margins):
    assert misplaced(build_frame(margins, national=truth[truth["seat"] == 1]), truth) < 1e-9


def test_weights_undo_a_skewed_sample(truth, margins, poll):
    is_rare = (poll["age"] == "old") & (poll["educ"] == "none")
    skewed = poll.assign(w=np.where(is_rare, 5, 1))[~is_rare | (poll.index % 5 == 0)]
    assert misplaced(build_frame(margins, survey=skewed, weights="w"), truth) < 0.045
    assert misplaced(build_frame(margins, survey=skewed), truth) > 0.07


def test_no_cell_is_empty_though_the_poll_lacks_a_level_and_some_answers(truth, margins, poll):
    small = poll[poll["educ"] != "gcse"].head(30)
    small = small.assign(age=small["age"].mask(small.index % 4 == 0))
    assert len(build_frame(margins, survey=small)) == len(truth)


def test_every_form_of_the_margins_gives_one_frame(truth, margins, poll):
    expected = build_frame(margins, survey=poll)
    sizes = truth.groupby("seat", as_index=False)["n"].sum()
    levels = {name: x.rename(columns={name: "level"}) for name, x in margins.items()}
    stacked = pd.concat(x.assign(variable=name) for name, x in levels.items())
    shares = [
        x.assign(share=x["n"] / x.groupby("seat")["n"].transform("sum") * whole).drop(columns="n")
        for x, whole in zip(margins.values(), (1, 100, 101), strict=True)
    ]
    scaled = [
        x.assign(n=x["n"] * y) for x, y in zip(margins.values(), (0.98, 1, 1.02), strict=True)
    ]
    households = [margins["age"], margins["educ"], margins["tenure"].eval("n = n / 2.3"), sizes]
    shuffled = stacked.sample(frac=1, random_state=0)
    for form in (levels, stacked, shuffled, [*shares, sizes], scaled, households):
        pd.testing.assert_frame_equal(build_frame(form, survey=poll[::-1]), expected)


def test_margins_may_overlap(truth):
    pairs = [["age", "educ"], ["age", "tenure"]]
    margins = [truth.groupby(["seat", *x], as_index=False)["n"].sum() for x in pairs]
    assert misplaced(build_frame(margins), truth) < 1e-9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: x[x["seat"] != 3], "'age' has nobody in seat '3'"),
        (lambda x: x[x["age"] != "old"], "'age' adds up to"),
        (lambda x: pd.concat([x, x.head(1)]), "two rows for one cell: see seat '1'"),
        (lambda x: x.replace("old", "Total"), "rows of totals"),
        (lambda x: x.replace("old", "elderly"), "'age' of the survey has 'old'"),
        (lambda x: x.rename(columns={"n": "share"}), "divide them by their sum"),
        (lambda x: x.assign(n=x["n"].mask(x.index == 4)), "has no value in 1 of"),
        (lambda x: x.groupby("age", as_index=False)["n"].sum(), "as `national`"),
    ],
)
def test_a_faulty_margin_is_named(margins, poll, change, message):
    with pytest.raises(DataError, match=message):
        build_frame(margins | {"age": change(margins["age"])}, survey=poll)


def test_shares_alone_cannot_weigh_the_areas(margins):
    with pytest.raises(DataError, match="only shares"):
        build_frame(margins["age"].rename(columns={"n": "share"}))


def test_the_command_builds_the_same_frame(margins, poll, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in (margins | {"poll": poll}).items():
        table.rename(columns=str.title).to_csv(f"{name}.csv")
    words = "frame age.csv educ.csv tenure.csv --survey poll.csv --output frame.parquet"
    assert CliRunner().invoke(main, words, catch_exceptions=False).exit_code == 0
    assert misplaced(pd.read_parquet("frame.parquet"), build_frame(margins, survey=poll)) < 1e-9


def test_a_level_that_is_spelled_in_two_ways_is_not_taken_for_two():
    margin = pd.DataFrame({"seat": list("aabb"), "age": ["old", "young", "old", "YOUNG"], "n": 50})
    with pytest.raises(DataError, match="'age' spells a value in two ways"):
        build_frame([margin], area="seat")


@pytest.mark.parametrize(
    ("right", "wrong"), [("middle", "midle"), ("old", "odl"), ("young", "young ")]
)
@pytest.mark.parametrize("seats", [[3], [3, 7]])
def test_a_level_that_is_misspelt_in_some_areas_is_named(margins, poll, right, wrong, seats):
    ages = margins["age"]
    ages.loc[ages["seat"].isin(seats) & (ages["age"] == right), "age"] = wrong
    message = f"Column 'age' of the margin 'age' has {wrong!r} in seat '3'.* {right!r}"
    for survey in (None, poll):
        with pytest.raises(DataError, match=message):
            build_frame(margins, survey=survey)


def test_a_misspelling_is_found_in_one_cell_of_two_variables_and_among_two_areas(truth):
    table = truth.query("seat < 3").groupby(["seat", "age", "educ"], as_index=False)["n"].sum()
    table.loc[0, "educ"] = "degre"
    with pytest.raises(DataError, match="'degre' in seat '1'"):
        build_frame(table, area="seat")


@pytest.mark.parametrize(
    "third",
    [
        {"British": 9},
        {"British": 9, "Welsh": 1},
        {"British": 9, "Irish": 1, "Irish Traveller": 1, "Cornish": 1},
        {"British": 9, "Irish": 0, "Frisian": 1, "Iris": 1},
    ],
)
def test_an_area_may_lack_a_level_or_have_one_of_its_own(third):
    people = {"a": {"British": 5, "Irish": 5}, "b": {"British": 8, "Irish": 2}, "c": third}
    rows = [(seat, *pair) for seat in people for pair in people[seat].items()]
    frame = build_frame(pd.DataFrame(rows, columns=["seat", "origin", "n"]), area="seat")
    found = frame.query("seat == 'c'").set_index("origin")["n"].to_dict()
    assert found == pytest.approx({level: n for level, n in third.items() if n})


def test_parts_of_areas_may_have_names_that_are_alike():
    wards = pd.DataFrame({"seat": list("aabb"), "ward": [f"Ward {x}" for x in range(4)], "n": 5})
    assert len(build_frame(wards, area="seat")) == 4
