import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from poststrat.estimators.results.intervals import relative_to_nation
from poststrat.studies.outputs import Stored, evaluate
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import score, summary_table

TRUTH = np.array([0.4, 0.5, 0.6, 0.7])


def rows(method, errors, sd=0.02):
    estimate = TRUTH + errors
    return pd.DataFrame(
        {"run": 1, "method": method, "state": list("abcd"), "truth": TRUTH, "estimate": estimate}
    ).assign(sd=sd, lower=estimate - 0.03, upper=estimate + 0.03)


def test_scores_equal_those_worked_by_hand():
    table = pd.concat(
        [
            rows("direct", [0.1, -0.1, np.nan, np.nan]),
            rows("mrp", [0.02, -0.02, 0.04, -0.08]),
            rows("cmrp", [0.01, 0.01, 0.05, -0.01], sd=0.03),
        ]
    )
    direct, mrp, cmrp = score(table, ["run"], "state").to_dict("records")
    assert (mrp["mae"], mrp["mae_sampled"], mrp["coverage"]) == pytest.approx((0.04, 0.02, 0.5))
    assert mrp["rmse"] == pytest.approx(0.0022**0.5)
    assert (cmrp["mae_change"], cmrp["mae_change_share"]) == pytest.approx((-0.02, -0.5))
    assert (cmrp["states_improved"], cmrp["variance_change"]) == pytest.approx((0.75, 0.0005))
    assert (direct["areas"], direct["mae_change"]) == pytest.approx((2, 0.08))


def test_coverage_allows_for_error_in_the_truth():
    rng = np.random.default_rng(0)
    estimate, truth = rng.normal(0, 0.03, 20_000), rng.normal(0, 0.04, 20_000)
    table = pd.DataFrame({"estimate": estimate, "truth": truth, "state": range(20_000)})
    table = table.assign(run=1, method="mrp", sd=0.03, lower=estimate - 0.04935)
    table["upper"] = estimate + 0.04935
    assert score(table, ["run"], "state")["coverage"].item() < 0.7
    widened = score(table.assign(truth_se=0.04), ["run"], "state")
    assert widened["coverage"].item() == pytest.approx(0.9, abs=0.01)


def test_a_summary_says_when_its_intervals_were_widened():
    table = rows("mrp", [0.02, -0.02, 0.04, -0.08])
    for error, heading in [(0.04, "90% coverage (widened)"), (np.nan, "90% coverage")]:
        scores = score(table.assign(truth_se=error), ["run"], "state")
        assert heading in summary_table(scores, ["method"])


def test_the_change_in_a_summary_follows_from_the_errors_beside_it():
    errors = {"mrp": (0.02, 0.08), "deep_mrp": (0.04, 0.1), "deep_cmrp": (0.03, 0.09)}
    table = pd.concat(
        rows(x, error).assign(run=run) for x in errors for run, error in enumerate(errors[x])
    )
    scores = score(table, ["run"], "state", compare={"deep_cmrp": "deep_mrp"})
    summary = summary_table(scores, ["method"])
    assert list(summary["MAE"]) == ["5.00", "7.00", "6.00"]
    assert list(summary["MAE vs MRP"]) == ["-", "+40.0%", "+20.0%"]
    summary = summary_table(scores, ["method"], bases={"deep_cmrp": "deep_mrp"})
    assert list(summary["MAE vs base"]) == ["-", "-", "-14.3%"]


def test_a_study_writes_no_direct_estimate_for_under_five_respondents():
    table = pd.concat(rows(x, 0.01).assign(respondents=[1, 4, 5, 9]) for x in ("direct", "mrp"))
    scoring = Scoring(keys=["run"], area="state", compare={}, summary=[], notes=[])
    written = evaluate(table, scoring)["estimates"]
    withheld = written[["estimate", "sd", "lower", "upper"]].isna().sum(axis=1)
    assert list(withheld) == [4, 4, 0, 0, 0, 0, 0, 0]


def test_a_record_is_held_once_however_many_rows_repeat_it(tmp_path):
    paths = {x * 10_000: str(tmp_path / f"{x}.parquet") for x in "ab"}
    for record, path in paths.items():
        pd.DataFrame({"record": [record] * 100 + [None]}).to_parquet(path)
    read = TypeAdapter(Stored).validate_python(list(paths.values()))["record"]
    assert read.dropna().tolist() == sorted([*paths] * 100)
    assert read.memory_usage(deep=True) < 50_000


def test_a_national_swing_leaves_relative_estimates_certain():
    draws = np.array([[0.3], [0.7], [np.nan]]) + np.random.default_rng(0).normal(0, 0.1, 500)
    point, population = np.array([0.3, 0.7, np.nan]), np.array([3.0, 1.0, 5.0])
    relative = relative_to_nation(point, draws, population, [range(3)], 0.9)
    np.testing.assert_allclose(relative["relative"], [-0.1, 0.3, np.nan])
    np.testing.assert_allclose(relative["relative_sd"][:2], 0, atol=1e-12)
