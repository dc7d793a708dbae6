import numpy as np
import pandas as pd
import pytest

from poststrat.frames.build import build_frame
from poststrat.frames.plain_tables import harmonise_plain_tables
from poststrat.studies.demo.country import generate_country, write_country

CELL = ["state", "region", "stratum", "race", "sex", "age", "educ"]


@pytest.fixture(scope="module")
def country():
    return generate_country(seed=1)


@pytest.fixture(scope="module")
def frame(country, tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthetic")
    write_country(country, folder)
    paths = [folder / name for name in ("areas.csv", "places.csv", "places.parquet")]
    harmonise_plain_tables(*paths, source="synthetic", year=2020)
    return build_frame(paths[2], "three")


def test_the_frame_is_the_true_population(country, frame):
    size = country.people["population"]
    stratum = np.select([size >= 50_000, size >= 2_500], ["city", "town"], "rural")
    truth = country.people.assign(stratum=stratum).groupby(CELL)["n"].sum()
    pd.testing.assert_series_equal(frame.set_index(CELL)["n"].sort_index(), truth.astype(float))


def test_areas_are_unequal_and_cities_stand_out(country, frame):
    assert len(country.areas.drop_duplicates(["tile_row", "tile_column"])) == 40
    sizes = frame.groupby("state")["n"].sum()
    assert len(sizes) == 40
    assert sizes.max() > 10 * sizes.min()
    assert 10 < frame.query("stratum == 'city'")["state"].nunique() < 35
    for variable, level in [("race", "black"), ("age", "18-29"), ("educ", "college")]:
        counts = frame.pivot_table("n", "stratum", variable, "sum")
        share = counts[level] / counts.sum(axis="columns")
        assert share["city"] > share["rural"] + 0.05


def test_the_seed_decides_the_country(country):
    pd.testing.assert_frame_equal(generate_country(seed=1).people, country.people)
    assert generate_country(seed=2).people["n"].sum() != country.people["n"].sum()
