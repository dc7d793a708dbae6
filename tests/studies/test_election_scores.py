import pandas as pd
import pytest

from poststrat import DataError
from poststrat.analysis.tables.context import with_context
from poststrat.analysis.tables.state_tables import democratic_shares, state_tables
from poststrat.core.vocabulary import fifty_states
from poststrat.frames.us.registry import us_level
from poststrat.sources.download import fetch_source
from poststrat.studies.elections.run import baselines

SYNTHETIC = pd.DataFrame(
    [
        ("A", 1960, 30, 70, 100),
        ("B", 1960, 150, 150, 300),
        ("A", 1964, 0, 60, 100),
        ("B", 1964, 180, 120, 300),
        ("A", 1968, 20, 60, 100),
        ("B", 1968, 160, 80, 300),
        ("DC", 1968, 900, 100, 1000),
    ],
    columns=["state", "year", "democratic", "republican", "total"],
)


@pytest.mark.parametrize(
    ("share", "truth", "nation"), [("two_party", 0.25, 180 / 320), ("all", 0.2, 180 / 400)]
)
def test_truth_is_net_of_the_vote_weighted_nation_without_dc(share, truth, nation):
    row = democratic_shares(SYNTHETIC, share).query("state == 'A' and year == 1968").iloc[0]
    assert (row["truth"], row["relative_truth"]) == pytest.approx((truth, truth - nation))


def test_baselines_use_earlier_contested_elections_alone():
    table = baselines(fifty_states(democratic_shares(SYNTHETIC, "two_party")), 1968)
    leans = table.set_index(["method", "state"])["relative"]
    assert leans["national"].tolist() == [0, 0]
    assert leans["previous_election"].tolist() == pytest.approx([-0.15, 0.1])
    assert leans["three_previous"].tolist() == pytest.approx([-0.15, 0.075])


def test_the_real_tables_match_published_figures(mirror, tmp_path):
    for name in us_level("state").sources["covariates"]:
        fetch_source(name, tmp_path)
    results, context = state_tables(tmp_path).values()
    totals = results.groupby("year")["total"].sum()
    assert (totals[1968], totals[1980]) == (73_199_999, 86_509_678)
    utah = context.query("state == 'UT'").set_index("year")
    assert utah.loc[1980, "relig"] == pytest.approx(0.69, abs=0.005)
    # Ford won 62% of Utah in 1976 and Reagan 73% in 1980, which 1980 itself must not see.
    assert utah.loc[[1980, 1981], "rep_vote"].tolist() == pytest.approx([0.62, 0.73], abs=0.005)


def test_context_must_cover_each_state_once(tmp_path):
    frame, path = pd.DataFrame({"state": ["B", "A", "B"]}), tmp_path / "context.csv"
    path.write_text("State;Year;X\nA;1980;1\nB;1980;2\nA;1984;3\nA;1988;1\nA;1988;2\n")
    assert with_context(frame, "state", path, ["x"], 1980)["x"].tolist() == [2, 1, 2]
    for year, message in [(1984, "no value of 'x' for state 'B'"), (1988, "more than one row")]:
        with pytest.raises(DataError, match=message):
            with_context(frame, "state", path, ["x"], year)
