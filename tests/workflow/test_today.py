"""Today's polls, from their raw files to estimates, in an empty folder."""

import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

ANALYSES = """
draws: 100
estimates:
  state: &ces
    survey: ces_2024
    questions: reported_vote
    history: {reported_vote: elections}
    context: dem_vote  # The study of the defaults builds the measures of opinion.
  district: {<<: *ces, area: district}
  county: {<<: *ces, area: county}
frames: {public: null}
"""


def test_ces_2024_gives_states_districts_and_counties(run, configure, mirror, tmp_path):
    configure(tmp_path, ANALYSES)
    run(tmp_path, "estimates", "frames", mirror=mirror)
    for level, count in {"state": 51, "district": 436, "county": 3144}.items():
        table = pd.read_parquet(tmp_path / f"results/estimates/{level}/estimates.parquet")
        results = pd.read_parquet(tmp_path / f"resources/areas/results_{level}_2024.parquet")
        both = table.merge(results.query("year == 2024"), on=level)
        assert table[level].nunique() == len(table) == count
        assert len(both) > 0.98 * count
        assert both["estimate"].corr(both["value"]) > 0.95
    with duckdb.connect(tmp_path / "results/frames.duckdb", read_only=True) as database:
        query = (
            "SELECT frame_level, sum(n) FROM frames WHERE frame_population = 'voters' GROUP BY 1"
        )
        voters = dict(database.execute(query).fetchall())
    assert voters == pytest.approx(
        dict.fromkeys(["state", "district", "county"], 155.2e6), rel=0.01
    )


def zip_code_poll(mirror, size=3000):
    """A synthetic national poll, in which Black respondents and the young are more in favour."""
    rng = np.random.default_rng(0)
    codes = pd.read_csv(next(mirror.rglob("DS01_Z.csv"))).dropna()
    in_georgia = codes["ZCTA"].between(30000, 31999)
    chance = codes["ageOv18"] * np.where(in_georgia, 50, 1)
    homes = codes.sample(size, weights=chance, replace=True, random_state=rng)
    is_black, age = rng.random(size) < homes["blackP"] / 100, rng.integers(18, 90, size)
    return pd.DataFrame(
        {
            "zip": homes["ZCTA"],
            "race": np.where(is_black, "black", rng.choice(["white", "hispanic", "other"], size)),
            "sex": rng.choice(["male", "female"], size),
            "age": age,
            "educ": rng.choice(["no_hs", "hs", "some_college", "college"], size),
            "support": rng.binomial(1, 0.2 + 0.5 * is_black + 0.2 * (age < 45)),
        }
    )


def test_the_guide_s_poll_of_zip_codes_gives_a_state_s_senate_districts(
    run, installed, mirror, tmp_path
):
    guide = (Path(__file__).parents[2] / "docs/places.md").read_text()
    config, markets = re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL)
    assert len(config.splitlines()) < 10
    for name in ("config", "data"):
        (tmp_path / name).mkdir()
    (tmp_path / "config/config.yaml").write_text(config + markets)
    (poll := zip_code_poll(mirror)).to_csv(tmp_path / "data/poll.csv", index=False)
    (tmp_path / "data/markets.csv").write_text(
        "county,market\n13121,Atlanta\n13089,Atlanta\n13215,Columbus\n01113,Columbus\n"
    )
    run(tmp_path, "estimates", mirror=mirror, **installed)

    folder = tmp_path / "results/estimates"
    table = pd.read_csv(folder / "senate/estimates.csv").set_index("state_senate")
    assert set(table.index) == {f"GA-S-{number}" for number in range(1, 57)}
    assert table["respondents"].sum() == pytest.approx(
        poll["zip"].between(30000, 31999).sum(), 0.01
    )
    assert table.loc["GA-S-10", "estimate"] > table.loc["GA-S-51", "estimate"] + 0.15
    assert "carried forward to 2026" in (folder / "senate/summary.txt").read_text()
    assert re.search(r'"kind": ?"dots"', (folder / "senate/about.json").read_text())
    markets = pd.read_csv(folder / "markets/estimates.csv")["market"]
    assert set(markets) == {"Atlanta", "Columbus", "AL-rest", "GA-rest"}
    for path in (tmp_path / "results").rglob("*.parquet"):
        assert "zip" not in pd.read_parquet(path)
