"""The stack, and proof that each shortcut leaves its learner's answer as it should be."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy import sparse
from scipy.special import expit
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import poststrat
from poststrat.estimators.methods.stacking import lasso, neighbours
from poststrat.estimators.methods.stacking.boosting import start_booster
from poststrat.estimators.methods.stacking.forest import pruned_values
from poststrat.estimators.methods.stacking.lasso import PENALTIES, LassoPath
from poststrat.estimators.methods.stacking.learners import make_learners
from poststrat.estimators.methods.stacking.neighbours import Neighbourhoods
from poststrat.estimators.methods.stacking.training import Sums, Training
from poststrat.estimators.methods.stacking.weights import stack_weights
from poststrat.estimators.spec import Spec
from poststrat.multilevel.families import BINOMIAL, GAUSSIAN
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import parse
from poststrat.multilevel.outcomes.response import read_response

LEARNERS = ["multilevel", "lasso", "knn", "forest", "boosting"]
ROLES = {"demographics": ["race", "sex"], "context": "x", "region": "region", "draws": 0}


def srp(survey, frame, outcome="y", **options):
    return poststrat.estimate(survey, frame, outcome, "state", "srp", **ROLES | options)


def rows_and_cells(family, cells=80, size=1200):
    rng = np.random.default_rng(0)
    points, cell = rng.normal(size=(cells, 4)), rng.integers(cells, size=size)
    signal = (points[:, 0] + 0.5 * points[:, 1] * points[:, 2])[cell]
    y = rng.binomial(1, expit(signal)) if family is BINOMIAL else rng.normal(signal)
    return points, cell, y, Sums(*(np.bincount(cell, y**power, cells) for power in range(3)))


@pytest.mark.parametrize("family", [BINOMIAL, GAUSSIAN], ids=repr)
def test_boosting_on_cells_grows_the_trees_of_rows(family):
    points, cell, y, sums = rows_and_cells(family)
    on_cells = start_booster(points, sums, family)
    for _ in range(30):
        on_cells.update()
    on_rows = lightgbm.train(on_cells.params, lightgbm.Dataset(points[cell], y), 30)
    np.testing.assert_allclose(on_cells.predict(points), on_rows.predict(points), atol=1e-5)


@pytest.mark.parametrize("family", [BINOMIAL, GAUSSIAN], ids=repr)
@pytest.mark.parametrize("centred_columns", [1000, 0])
def test_the_warm_started_path_on_cells_is_the_lasso_on_rows(family, centred_columns, monkeypatch):
    monkeypatch.setattr(lasso, "MOST_CENTRED_COLUMNS", centred_columns)
    points, cell, y, sums = rows_and_cells(family)
    path = LassoPath(sparse.csr_array(points), sums, family)
    for penalty in path.largest_penalty * PENALTIES[:6]:
        path.step(penalty)
    scale = points[cell].std(axis=0)
    cold = Lasso(alpha=penalty / len(y))
    if family is BINOMIAL:
        cold = LogisticRegression(C=1 / penalty, l1_ratio=1, solver="saga", tol=1e-8, max_iter=999)
    cold.fit(points[cell] / scale, y)
    np.testing.assert_allclose(path.coefficients()[1], cold.coef_.ravel() / scale, atol=5e-3)
    np.testing.assert_allclose(path.coefficients()[0], cold.intercept_, atol=5e-3)


def test_neighbours_on_cells_are_the_neighbours_of_rows():
    rng = np.random.default_rng(0)
    points, cell = rng.normal(size=(40, 3)), np.repeat(np.arange(40), 3)
    y = rng.normal(size=120)
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)
    around = Neighbourhoods(nearest, Sums(*(np.bincount(cell, y**power) for power in range(3))))
    on_rows = KNeighborsRegressor(9).fit(points[cell], y).predict(points)
    np.testing.assert_allclose(around.mean(9), on_rows)
    left_out = cross_val_predict(KNeighborsRegressor(8), points[cell], y, cv=LeaveOneOut())
    assert around.leave_one_out_error(8) == pytest.approx(((y - left_out) ** 2).sum())


def test_merging_nearby_places_barely_moves_the_neighbours(make_poll, monkeypatch):
    poll = make_poll(areas=300, size=3000)
    exact = srp(*poll, learners=["knn"], region=None)["estimate"]
    monkeypatch.setattr(neighbours, "MOST_EXACT_POINTS", 1000)
    monkeypatch.setattr(neighbours, "MERGED_POINTS", 400)
    merged = srp(*poll, learners=["knn"], region=None)["estimate"]
    assert 0 < (merged - exact).abs().mean() < 0.15 * exact.std()


def test_reading_a_tree_on_cells_early_is_growing_a_smaller_one_on_rows():
    points, cell, y, sums = rows_and_cells(GAUSSIAN)
    full = DecisionTreeRegressor().fit(points, sums.mean, sums.size)
    for size, values in zip([100, 300], pruned_values(full, np.array([100, 300])), strict=True):
        small = DecisionTreeRegressor(min_samples_split=size).fit(points[cell], y)
        np.testing.assert_allclose(values[full.apply(points)], small.predict(points))


@given(st.integers(0, 999), st.sampled_from([BINOMIAL, GAUSSIAN]))
def test_weights_meet_the_conditions_for_an_optimum(seed, family):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=300)
    predictions = expit(truth + rng.normal(size=(5, 300)) * rng.uniform(0.1, 2, (5, 1)))
    predictions[4] = expit(-truth)
    total = rng.binomial(4, expit(truth)).astype(float)
    sums = Sums(np.full(300, 4.0), total, total)
    weights = stack_weights(predictions, sums, family)
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    best = sums.loss(weights @ predictions, family)
    for corner in np.eye(5):
        assert sums.loss((weights + 1e-4 * (corner - weights)) @ predictions, family) > best - 1e-7


def training(survey, outcome):
    formula = parse(f"{outcome} ~ x + (1|race) + (1|state)")
    fit = Fit(formula, read_response(formula, survey), "posterior", 0, 0)
    return fit, Training(fit.response, fit.cells, 0, "psu", pd.factorize(survey["psu"])[0])


def test_folds_hold_out_whole_clusters(poll):
    _, data = training(poll[0], "y")
    folds = pd.Series(data.fold).groupby(poll[0]["psu"].to_numpy()[data.order])
    assert folds.nunique().eq(1).all()
    assert folds.first().value_counts().tolist() == [4] * 5


@pytest.mark.parametrize("outcome", ["y", "score"])
def test_no_learner_or_tuning_sees_its_held_out_fold(poll, outcome):
    roles = Spec.of(outcome=outcome, area="state", method="srp", context="x")

    def held_out(survey):
        fit, data = training(survey, outcome)
        models = make_learners(dict(zip(LEARNERS, LEARNERS, strict=True)), data, fit, roles)
        return data, [data.center + data.scale * m.train(2)(data.cells) for m in models.values()]

    survey = poll[0]
    data, before = held_out(survey)
    rows = data.order[data.fold == 2]
    survey.loc[rows, outcome] = 1 - survey.loc[rows, outcome]
    np.testing.assert_allclose(held_out(survey)[1], before, atol=1e-4)


def test_the_record_has_weights_and_losses_and_a_useless_learner_gets_none(poll):
    learners = {
        "multilevel": "multilevel",
        "useless": DummyRegressor(strategy="constant", constant=9),
    }
    record = pd.DataFrame(srp(*poll, "score", learners=learners).attrs["learners"])
    assert record["learner"].tolist() == ["multilevel", "useless", "stack"]
    assert record["weight"].tolist() == pytest.approx([1, 0, 1], abs=0.01)
    assert record["loss"][0] == pytest.approx(100, rel=0.2)  # the variance of the noise
    assert record["loss"][2] <= record["loss"][0]


def test_a_stack_of_the_multilevel_model_is_mrp(poll):
    mrp = poststrat.estimate(*poll, "y", "state", "mrp", **ROLES | {"draws": 2000})
    np.testing.assert_allclose(
        srp(*poll, learners=["multilevel"])["estimate"], mrp["estimate"], atol=0.02
    )


@pytest.mark.parametrize("learner", [*LEARNERS, "sklearn.linear_model.LogisticRegression"])
def test_every_learner_sees_the_strata(make_poll, learner):
    survey, frame = make_poll(size=3000)
    result = srp(survey, frame, stratum="stratum", by="stratum", learners=[learner])
    in_sample = survey.groupby("stratum")["y"].mean().diff().iloc[1]
    assert 0.5 < result["estimate"].diff().iloc[1] / in_sample < 1.2


def test_stacking_finds_geography_that_mrp_misses_and_its_intervals_cover():
    def run(method, seed):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame({"state": range(300), "lat": rng.random(300), "lon": rng.random(300)})
        truth = 2.0 * ((frame["lat"] > 0.5) == (frame["lon"] > 0.5))
        state = rng.integers(300, size=2000)
        survey = pd.DataFrame({"state": state, "y": rng.normal(truth[state], 2)})
        table = poststrat.estimate(
            survey, frame.assign(n=1), "y", "state", method, coordinates=["lat", "lon"], draws=400
        )
        covered = truth.between(table["lower"], table["upper"])
        return (table["estimate"] - truth).abs().mean(), covered.mean()

    (mrp, _), (stack, coverage) = (
        np.mean([run(method, seed) for seed in range(5)], axis=0) for method in ("mrp", "srp")
    )
    assert stack < 0.7 * mrp
    assert 0.85 < coverage < 0.95


def test_order_and_units_change_nothing(poll):
    survey, frame = poll
    survey["firm"] = np.where(survey.index % 3, "a", "b")
    options = {"weights": "w", "cluster": "psu", "nuisance": "firm", "draws": 200}
    plain = srp(survey, frame, "score", **options)
    shuffled = (table.sample(frac=1, random_state=0) for table in poll)
    assert_frame_equal(srp(*shuffled, "score", **options), plain, check_exact=True)
    scaled = srp(survey.assign(score=survey["score"] * 1000), frame, "score", **options)
    np.testing.assert_allclose(scaled.iloc[:, 1:5], 1000 * plain.iloc[:, 1:5], rtol=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": []}, "at least one"),
        ({"learners": ["svm"]}, "Unknown learner 'svm'"),
        ({"learners": ["sklearn.nothing.Here"]}, "Cannot make"),
        ({"learners": [KNeighborsRegressor()], "weights": "w"}, "cannot apply weights"),
        ({"learners": [LogisticRegression()], "outcome": "score"}, "0/1 outcome"),
        ({"cluster": "stratum"}, "needs 10 clusters"),
    ],
)
def test_mistakes_get_a_clear_error(poll, options, message):
    with pytest.raises(poststrat.PoststratError, match=message):
        srp(*poll, **options)


def test_a_search_can_tune_a_learner_on_a_weighted_poll(poll):
    survey, frame = poll
    search = GridSearchCV(Lasso(), {"alpha": [0.001, 0.01]}, cv=2)
    plain = srp(survey, frame, learners=search)["estimate"]
    tilted = srp(survey.assign(w=1 + survey["y"]), frame, learners=search, weights="w")["estimate"]
    assert (tilted - plain).mean() > 0.1
