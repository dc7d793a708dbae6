import numpy as np
import pandas as pd
import pytest

from poststrat import estimate, extend_frame, fit, rake_frame
from poststrat.core.errors import DataError
from poststrat.frames.support import refuse_unsupported_groups
from poststrat.studies.demo.country import generate_country

MODEL = ["state", "race", "sex", "age", "party"]


def refusal(poll, frame, by, model=MODEL, area="state", **options):
    try:
        refuse_unsupported_groups(poll, frame, area, model, by, outcome="y", **options)
    except DataError as error:
        return str(error)
    return None


@pytest.fixture(scope="module")
def plain(electorate):
    return extend_frame(electorate.frame, electorate.margin("state", "party"), "party")


@pytest.fixture(scope="module")
def poll(electorate):
    return electorate.poll(1_500)


def test_the_error_names_the_cause_its_size_and_the_remedy(electorate, poll, plain):
    message = refusal(poll, plain, ["race"])
    assert "by 'race'. It makes 'race' independent of 'party'" in message
    assert "the estimate for 'black' would be off" in message
    assert "survey=survey" in message
    cells = plain.merge(electorate.truth.drop(columns="n").assign(y=electorate.support))
    black = cells[cells["race"] == "black"]
    bias = electorate.true_support("race")["black"] - np.average(black["y"], weights=black["n"])
    said = float(message.partition("off by about ")[2].partition(". ")[0])
    assert said == pytest.approx(bias, abs=0.06)


@pytest.mark.parametrize("area", ["state", None])
@pytest.mark.parametrize("by", [["race"], ["state", "race"], ["party"], ["sex", "race"]])
def test_groups_that_the_missing_tie_would_move_are_refused(electorate, plain, by, area):
    assert refusal(electorate.poll(10_000), plain, by, area=area)


def test_the_frame_is_known_by_its_counts_however_it_was_made_or_stored(electorate, poll, plain):
    by_sex = electorate.margin("state", "sex", "party")
    by_sex["n"] *= np.where((by_sex["sex"] == "male") == (by_sex["party"] == "democrat"), 0.5, 1)
    by_sex["share"] = (
        by_sex.pop("n")
        .groupby([by_sex["state"], by_sex["sex"]])
        .transform(lambda counts: counts / counts.sum())
    )
    margin = electorate.margin("state", "party")
    frames = [
        plain.assign(n=(plain["n"] / 3_000).round()).query("n > 0"),
        plain.assign(n=plain["n"] / plain["n"].sum()).sample(frac=1, random_state=0),
        plain.assign(row=range(len(plain)), outline=[[0, 1]] * len(plain)),
        extend_frame(electorate.frame, by_sex, "party"),
        extend_frame(electorate.frame, margin, "party", survey=poll, demographics="age"),
        rake_frame(plain, {"ages": electorate.margin("age", "party")}),
    ]
    for frame in frames:
        frame.attrs = {}
        assert "independent of 'party'" in refusal(poll, frame, ["race"])


def test_gaps_and_unknown_levels_are_passed_over(poll, plain):
    gappy = poll.assign(y=poll["y"].where(poll.index % 7 > 0), age=poll["age"].shift())
    assert refusal(gappy.replace("s00", "Ohio"), plain, ["race"])
    assert not refusal(poll.assign(y=np.nan), plain, ["race"])


def test_groups_that_it_would_not_move_are_allowed(electorate, plain):
    poll = electorate.poll(50_000)
    for by in (["state"], ["region"], ["sex"], ["race", "party"]):
        regions = [table.assign(region=table["state"].str[:2]) for table in (poll, plain)]
        assert not refusal(*regions, by)
    assert not refusal(poll, plain, ["race"], model=["state", "race", "age"])
    # Party is as closely tied to race as before, but has nothing to do with this question.
    chance = 0.4 + 0.3 * (poll["race"] == "black")
    answers = np.random.default_rng(0).random(len(poll)) < chance
    assert not refusal(poll.assign(y=answers), plain, ["race"])


def test_areas_alone_are_allowed_without_reading_anything():
    assert not refusal(None, None, ["state"])


def test_frames_that_hold_the_tie_are_allowed(electorate, poll):
    learned = extend_frame(
        electorate.frame, electorate.margin("state", "party"), "party", survey=poll
    )
    by_race = extend_frame(electorate.frame, electorate.margin("state", "race", "party"), "party")
    for frame in (electorate.truth, learned, by_race):
        assert not refusal(poll, frame, ["race"])
        assert not refusal(poll, frame, ["party"])


@pytest.mark.parametrize("size", [100, 1_000, 20_000])
def test_a_population_that_is_truly_independent_is_allowed(electorate, plain, size):
    """Even if its polls lean to one party and one race."""
    lean = np.where(plain["party"] == "democrat", 2, 1) * np.where(plain["race"] == "black", 3, 1)
    for seed in range(15):
        poll = electorate.poll(size, seed, chance=plain["n"] * lean)
        assert not any(refusal(poll, plain, [by]) for by in ("race", "party", "age"))


def waves(electorate, frame, names):
    """Synthetic. The second wave has far too many Black adults and far too many Democrats."""
    lean = np.where(frame["party"] == "democrat", 6, 1) * np.where(frame["race"] == "black", 6, 1)
    polls = [electorate.poll(5_000, x, chance=frame["n"] * lean**x) for x in (0, 1)]
    return pd.concat([x.assign(wave=name) for x, name in zip(polls, names, strict=True)])


@pytest.mark.parametrize("by", [["wave"], ["state", "wave"], ["wave", "race"]])
@pytest.mark.parametrize(("names", "growth"), [(["first", "second"], 1), ([2020, 2024], 1.03)])
def test_waves_may_differ_in_make_up(electorate, plain, by, names, growth):
    poll = waves(electorate, plain, names).reset_index(drop=True)
    frame = pd.concat(plain.assign(wave=x, n=plain["n"] * growth**k) for k, x in enumerate(names))
    model = fit("y ~ party + race + factor(wave) + (1|state)", poll, draws=100)
    options = {"demographics": ["race", "party", "wave"], "by": by, "draws": 100}
    for table in (
        model.poststratify(frame, by),
        estimate(poll, frame, "y", "state", "mrp", **options),
    ):
        change = table.groupby("wave")["estimate"].mean().diff().iloc[-1]
        assert abs(change) < 0.05 < poll.groupby("wave")["y"].mean().diff().iloc[-1]


def test_times_and_firms_may_differ_in_make_up(electorate, plain):
    poll = waves(electorate, plain, [1, 2]).reset_index(drop=True)
    options = {"demographics": ["race", "party"], "draws": 100}
    assert len(estimate(poll, plain, "y", "state", "mrp", time="wave", by="wave", **options)) == 2
    assert len(estimate(poll, plain, "y", "state", "mrp", nuisance="wave", by="race", **options))


def test_waves_hide_no_missing_tie(electorate, plain):
    poll = waves(electorate, electorate.truth, [1, 2])
    frame = plain.merge(pd.DataFrame({"wave": [1, 2]}), how="cross")
    assert "independent of 'party'" in refusal(poll, frame, ["wave", "race"], [*MODEL, "wave"])


def test_a_tie_that_the_weights_remove_is_allowed(electorate, plain):
    boost = np.where((plain["race"] == "black") & (plain["party"] == "democrat"), 5, 1)
    poll = electorate.poll(5_000, chance=plain["n"] * boost)
    poll["w"] = np.where((poll["race"] == "black") & (poll["party"] == "democrat"), 0.2, 1)
    assert refusal(poll, plain, ["race"])
    assert not refusal(poll, plain, ["race"], weights="w")
    model = fit("y ~ party + race + (1|state)", poll, weights="w", draws=100)
    assert len(model.poststratify(plain, "race")) == 3


def test_a_counted_frame_is_allowed_however_skewed_the_poll():
    """Correcting such a poll is what a frame is for."""
    model = ["state", "race", "sex", "age", "educ"]
    frame = generate_country(seed=1).people.groupby(model)["n"].sum().reset_index()
    eager = (frame["sex"] == "male") & (frame["educ"] == "college")
    rng = np.random.default_rng(0)
    poll = frame.sample(
        20_000, replace=True, weights=frame["n"] * (1 + 5 * eager), random_state=rng
    )
    poll["y"] = rng.random(len(poll)) < 0.2 + 0.6 * (poll["educ"] == "college")
    assert not refusal(poll, frame, ["sex"], model)
    # Single respondents as cells are too sparse to show that anything is independent.
    sparse = frame.sample(3_000, weights="n", replace=True, random_state=rng).assign(n=1)
    assert not refusal(poll, sparse.assign(household=np.arange(3_000)), ["sex"], model)
    multiplied = extend_frame(
        frame.groupby(model[:-1])["n"].sum().reset_index(),
        frame.groupby(["state", "educ"])["n"].sum().reset_index(),
        "educ",
    )
    assert refusal(poll, multiplied, ["sex"], model)
