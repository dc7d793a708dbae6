"""The measures of opinion in `load_context`."""

import numpy as np
import pandas as pd
import pytest

import poststrat
from poststrat.estimators.context import loading
from poststrat.estimators.context.polls import area_means
from poststrat.estimators.context.request import OpinionRequest, shipped_recipe
from poststrat.frames.us import products
from poststrat.sources.cache import edition

MEASURES = ["economic_liberalism", "liberalism", "liberalism_net", "party_id", "social_liberalism"]


@pytest.mark.parametrize("year", [1960, 2006, 2007, 2016, 2017, 2020, 2021, 2022, 2028])
def test_every_source_is_older_than_the_year(year):
    request = OpinionRequest(year=year, level="county")
    assert max(x for years in (request.polls | request.published).values() for x in years) < year
    assert ("liberalism" in request.measures) == (year > 2006)
    assert ("nationscape_2020" in request.polls) == (year > shipped_recipe("nationscape_2020").year)


def test_a_study_builds_the_context_again_when_its_groups_of_counties_change(tmp_path, monkeypatch):
    def build(request, sources, path, **_):
        pd.read_csv(request.groups).to_parquet(path)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("poststrat.frames.us.products.build", build)
    monkeypatch.setattr(loading, "measured", lambda *_: None)
    monkeypatch.setattr(loading, "with_measures", lambda context, _: context)
    monkeypatch.setattr(loading, "write_parquet", lambda table, _: written.append(table))
    choices, written = {"year": 2024, "level": "metro", "groups": "g.csv", "named": "market"}, []
    (products.TIDY / edition()).mkdir(parents=True)
    for market in "ab":
        (tmp_path / "g.csv").write_text(f"county,market\n01001,{market}\n")
        loading.write_table(choices, tmp_path, tmp_path / "context.parquet")
    assert [table["market"].item() for table in written] == ["a", "b"]


def test_area_means_undo_a_synthetic_sample_with_too_many_graduates():
    rng = np.random.default_rng(0)
    areas = pd.DataFrame(
        rng.random((40, 4)), columns=["college_share", "dem_vote", "relig", "rural"]
    )
    areas["state"], effect = [f"s{x}" for x in range(40)], rng.normal(0, 0.3, 40)
    home, degree = rng.integers(40, size=20_000), rng.random(20_000) < 0.8
    scores = pd.DataFrame({"state": areas["state"].to_numpy()[home], "college_share": 1.0 * degree})
    scores["y"] = effect[home] + degree + rng.normal(0, 0.5, 20_000)
    means, slopes = area_means(scores, "y", areas, ["state"])
    assert np.abs(means - effect - areas["college_share"]).max() < 0.08
    assert slopes["college_share"] == pytest.approx(1, abs=0.03)


@pytest.mark.usefixtures("public_tables")
def test_the_measures_agree_across_levels_and_with_what_is_known():
    states = poststrat.load_context(2024).set_index("state")
    assert states.attrs["level"] == "state"
    fifty = states.drop("DC")[MEASURES]
    assert np.allclose(fifty.mean(), 0)
    assert np.allclose(fifty.std(), 1)
    assert (fifty.loc["MA"] > 1).all()
    assert (fifty.loc["UT"] < -1).all()
    # Mississippi has more Democrats than its views suggest, and its Black people add liberals.
    assert fifty.loc["MS", "party_id"] > fifty.loc["MS", "social_liberalism"] + 1
    assert fifty.loc["MS", "liberalism_net"] < fifty.loc["MS", "liberalism"]

    districts = poststrat.load_context(2024, "district").set_index("district")
    assert districts.notna().all(axis=None)
    means = districts.groupby("state")[MEASURES].mean()
    assert (means - states[MEASURES]).abs().mean(axis=None) < 0.1
    # These are Atlanta and the north-west of Georgia, and then San Francisco and Provo.
    for liberal, conservative in [("GA-05", "GA-14"), ("CA-11", "UT-03")]:
        assert (districts.loc[liberal, MEASURES] > districts.loc[conservative, MEASURES] + 1).all()


@pytest.mark.usefixtures("public_tables")
def test_the_earliest_year_has_no_gaps_and_names_what_it_filled():
    table = poststrat.load_context(1960)
    assert table.notna().all(axis=None)
    assert "liberalism" not in table
    assert sorted(table.attrs["filled"]["social_liberalism"]) == ["AK", "DC", "HI"]


@pytest.mark.usefixtures("public_tables")
def test_what_is_known_only_of_a_state_is_one_value_in_all_its_districts():
    districts = poststrat.load_context(2016, "district", states="GA")
    assert districts[["relig", "social_liberalism"]].nunique().tolist() == [1, 1]
