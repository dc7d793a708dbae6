import pandas as pd
import pytest

from poststrat.studies.registry import STUDIES, STUDIES_DIR
from poststrat.studies.replication.claims import ClaimTester, Dataset, Statistic, load_claims
from poststrat.studies.results import Results, read_results


def test_every_claim_names_known_data_and_has_a_test():
    wanted = load_claims()
    assert {x.study for x in wanted.datasets.values()} == {
        x for x in STUDIES if (STUDIES_DIR / x / "claims.yaml").is_file()
    }
    for claim in [*wanted.claims, *wanted.targets]:
        assert set(claim.data) <= set(wanted.datasets)
        assert claim.model_fields_set & {"above", "below"}
        for changes in [{}, *claim.beside.values()]:
            measure = Statistic(**claim.measure.model_dump() | changes)
            assert not measure.against or set(measure.against) == set(measure.ours)


def test_a_year_counts_once_and_a_substitute_is_an_analogue(report):
    row = pd.read_csv(report / "claims.csv").set_index("stated").loc["2.1% less"]
    assert row["value"] == pytest.approx(-0.2)
    assert (row["units"], row["verdict"], row["analogue"]) == (3, "held", True)


def test_the_papers_own_data_come_first(report):
    evidence = ClaimTester(
        {"elections": read_results(report / "elections")}, {"anes_1980": "gallup"}
    )
    row = evidence.claims(load_claims()).set_index("stated").loc["2.1% less"]
    assert (row["units"], row["verdict"], row["analogue"]) == (1, "inconclusive", False)


def test_a_claim_without_its_study_is_not_testable(report):
    claims = pd.read_csv(report / "claims.csv").query("paper.str.startswith('Ornstein')")
    assert set(claims["verdict"]) == {"not testable here"}
    assert claims["value"].isna().all()


def test_coverage_is_split_by_data_and_by_sampling(report):
    rows = pd.read_csv(report / "auto_targets.csv").dropna(subset="value")
    assert rows[["claim", "data", "value", "units"]].to_numpy().tolist() == [
        ["90% intervals in sampled states", "development", 1, 3],
        ["90% intervals in sampled states", "held_out", 1, 1],
        ["90% intervals in unsampled states", "development", 0, 3],
        ["90% intervals in unsampled states", "held_out", 0, 1],
    ]


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ({}, 8 / 10 - 1),
        ({"statistic": "wins"}, 0.5),
        ({"statistic": "wins", "column": "correlation"}, 0.25),
        ({"statistic": "difference"}, -0.5),
        ({"highest_of": ["theta"]}, 4 / 3 - 1),
        ({"lowest_of": ["theta"]}, 4 / 7 - 1),
        ({"statistic": "minimum"}, 1),
    ],
)
def test_statistics_of_a_small_table_in_any_order(measure, expected):
    fits = pd.DataFrame({"rho": 0.4, "theta": [0, 0, 5, 5], "run": [1, 2, 1, 2], "rmse": 1})
    errors = {"srp": [1, 3, 2, 2], "mrp": [1, 2, 3, 4]}
    scores = pd.concat(fits.assign(method=k, mae=x, correlation=x) for k, x in errors.items())
    study = Results("stacking", scores.sample(frac=1, random_state=0), pd.DataFrame())
    found = ClaimTester({"stacking": study}, {}).find(
        Statistic(ours={"method": "srp"}, against={"method": "mrp"}, **measure),
        Dataset(study="stacking", text=""),
    )
    assert found.interval.value == pytest.approx(expected)
