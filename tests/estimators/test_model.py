"""What can be asked of a fitted model."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import poststrat

FORMULA = "y ~ x + (1|race) + (1 + x|region) + (1|state)"
SUMMARIES = ["estimate", "sd", "lower", "upper"]


@pytest.fixture(scope="module")
def data(make_poll):
    survey, frame = make_poll(sampled=10)
    answer = pd.cut(survey["score"], [0, 55, 65, 75, 200], labels=["no", "hardly", "mostly", "yes"])
    year = 2000 + 2 * (survey.index % 4)
    return survey.assign(answer=answer, party=answer.astype(str), year=year), frame


@pytest.fixture(scope="module")
def model(data):
    return poststrat.fit(FORMULA, data[0], draws=1000)


def test_a_regressions_table_and_predictions_are_those_of_least_squares(data):
    survey = data[0]
    line = stats.linregress(survey["x"], survey["score"])
    model = poststrat.fit("score ~ x", survey, level=0.8)
    table = model.summary().set_index("term")
    assert list(table.index) == ["(Intercept)", "x", "sd(Residual)"]
    half = stats.norm.ppf(0.9) * line.stderr
    expected = [line.slope, line.stderr, line.slope - half, line.slope + half]
    assert list(table.loc["x"]) == pytest.approx(expected, abs=0.1 * line.stderr)
    wider = model.summary(level=0.99).set_index("term").loc["x"]
    assert wider["upper"] - wider["lower"] == pytest.approx(5.15 * line.stderr, rel=0.08)
    at_zero = model.predict(pd.DataFrame({"x": [0.0]}, ["mine"])).loc["mine"]
    expected = [line.intercept, line.intercept_stderr]
    assert list(at_zero[:2]) == pytest.approx(expected, abs=0.1 * line.intercept_stderr)


def test_the_parts_of_a_model_add_up_to_its_prediction(data):
    model = poststrat.fit("score ~ x + (1|race) + (1 + x|region)", data[0], draws=500)
    effects = model.effects().set_index(["term", "group"])["estimate"]
    slope = model.fixed["x"] + effects["x|region", "r1"]
    level = model.fixed["(Intercept)"] + effects["race", "black"] + effects["region", "r1"]
    row = pd.DataFrame({"x": [1.5], "race": "black", "region": "r1"})
    assert model.predict(row)["estimate"].item() == pytest.approx(level + 1.5 * slope, abs=1e-3)


def test_predictions_average_to_the_poststratified_estimates(model, data):
    frame = data[1]
    cells = model.predict(frame)["estimate"] * frame["n"]
    expected = cells.groupby(frame["state"]).sum() / frame.groupby("state")["n"].sum()
    assert list(model.poststratify(frame, "state")["estimate"]) == pytest.approx(expected, abs=1e-4)


def test_a_model_shows_as_a_table_with_its_names_escaped(data):
    model = poststrat.fit("y ~ (1|`<b>`)", data[0].rename(columns={"race": "<b>"}), draws=100)
    assert "sd(<b>)" in repr(model)
    assert "sd(&lt;b&gt;)" in model._repr_html_()


def test_a_check_finds_the_groups_that_a_model_leaves_out(data):
    survey = data[0]
    without, with_it = (
        poststrat.fit(x, survey, draws=500).check("stratum")
        for x in ("score ~ x", "score ~ stratum")
    )
    assert list(without["observed"]) == pytest.approx(survey.groupby("stratum")["score"].mean())
    assert not without["p_value"].between(0.025, 0.975).any()
    assert with_it["p_value"].between(0.3, 0.7).all()


@pytest.mark.parametrize(
    "options", [{"formula": "y ~ x + (1|state)"}, {"formula": "answer ~ x", "family": "ordinal"}]
)
def test_loo_agrees_with_refitting_without_each_respondent(data, options):
    survey = data[0].head(60)
    loo, exact = poststrat.fit(survey=survey, **options).loo(), []
    for row in range(12):
        chances = poststrat.fit(survey=survey.drop(row), **options).predict(survey.loc[[row]])
        if "category" in chances:
            exact.append(chances.set_index("category")["estimate"][survey["answer"][row]])
        else:
            exact.append(abs(1 - survey["y"][row] - chances["estimate"].item()))
    assert list(loo.pointwise[:12]) == pytest.approx(np.log(exact), abs=0.03)
    assert loo.elpd == pytest.approx(loo.pointwise.sum())


@pytest.mark.filterwarnings("ignore")
def test_arviz_reads_the_draws_and_finds_the_same_loo(model):
    arviz = pytest.importorskip("arviz")
    exported, ours = model.to_arviz(log_likelihood=True), model.loo()
    theirs = arviz.loo(exported, reff=1)
    is_old = arviz.__version__.startswith("0.")
    elpd, size = (theirs.elpd_loo, theirs.p_loo) if is_old else (theirs.elpd, theirs.p)
    expected = [elpd, theirs.se, size]
    assert [ours.elpd, ours.se, ours.p_loo] == pytest.approx(expected, abs=0.02)
    black = exported.posterior["effects(race)"].sel({"effects(race) level": "black"})
    listed = model.effects().query("group == 'black'")["estimate"].item()
    assert float(black.mean()) == pytest.approx(listed, abs=1e-5)


def test_draws_for_r_keep_their_labels_and_their_ties(model, tmp_path):
    model.save_draws(tmp_path / "draws.parquet")
    draws = pd.read_parquet(tmp_path / "draws.parquet")
    slope = draws.query("term == 'x'")["value"]
    assert (len(slope), slope.mean()) == (1000, pytest.approx(model.fixed["x"]))
    intercept = draws.query("term == '(Intercept)'")["value"]
    assert np.corrcoef(intercept, draws.query("group == 'white'")["value"])[0, 1] < -0.3


@pytest.mark.parametrize(
    "options",
    [
        {"formula": FORMULA, "weights": "w"},
        {"formula": "score ~ sex + (1|state)", "inference": "ml"},
        {"formula": "answer ~ (1|state) + rw(year|region)", "family": "ordinal"},
        {"formula": "party ~ (1|race)", "family": "categorical"},
        {
            "formula": "y ~ car(state)",
            "neighbours": pd.DataFrame({"a": range(11), "b": range(1, 12)}).map("s{:02}".format),
            "priors": {"effects(state)": "student(4)"},
        },
    ],
    ids=lambda options: options["formula"],
)
def test_a_saved_model_gives_the_same_answers(data, options, tmp_path):
    survey, frame = data
    frame = frame.assign(year=2010)
    model = poststrat.fit(survey=survey, draws=200, **options)
    model.save(tmp_path / "saved")
    opened = poststrat.load(tmp_path / "saved")
    pd.testing.assert_frame_equal(opened.summary(), model.summary())
    tables = (each.poststratify(frame, "state") for each in (opened, model))
    pd.testing.assert_frame_equal(*(each.drop(columns="respondents") for each in tables))
    assert opened.loo().elpd == pytest.approx(model.loo().elpd)


def test_a_file_that_is_no_model_or_a_later_one_is_refused(tmp_path):
    pd.DataFrame().to_pickle(tmp_path / "pickle")
    with pytest.raises(poststrat.DataError, match="pickle as a saved model"):
        poststrat.load(tmp_path / "pickle")
    with zipfile.ZipFile(tmp_path / "later", "w") as archive:
        archive.writestr("model.json", '{"format_version": 99}')
    with pytest.raises(poststrat.DataError, match="99: upgrade"):
        poststrat.load(tmp_path / "later")


def test_a_chart_has_gaps_to_the_nation_where_no_column_is_the_models_area(poll):
    survey, frame = poll
    results = [
        poststrat.fit("y ~ (1 | state)", survey, draws=200).poststratify_draws(frame, "state"),
        poststrat.estimate_draws(
            survey.drop(columns="state"), frame, "y", "state", "mrp", region="region", draws=200
        ),
    ]
    for result in results:
        rows = pd.DataFrame(result.plot().to_dict()["datasets"]["rows"]).set_index("code")
        gaps = result.table.set_index("state")["relative"]
        np.testing.assert_allclose(rows["relative"][gaps.index], 100 * gaps, atol=0.06)
