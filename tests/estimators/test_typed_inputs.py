"""Dates, neighbours and names as people give them. The polls are synthetic."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import poststrat
from poststrat.analysis.tables.area_results import read_neighbours
from poststrat.cli import main
from poststrat.core.geography import Geography
from poststrat.multilevel.structures.neighbours import Neighbours
from poststrat.multilevel.structures.walks import times_of

AREAS = list("abcdef")
DAYS = pd.to_datetime(["2024-03-04", "2024-03-09", "2024-03-15", "2024-09-02"])
FRAME = pd.DataFrame({"area": np.repeat(AREAS, 2), "sex": ["f", "m"] * 6, "n": 100})
OPTIONS = {"demographics": "sex", "draws": 100}


@pytest.fixture(scope="module")
def survey():
    rng = np.random.default_rng(0)
    rows = FRAME[["area", "sex"]].sample(400, replace=True, random_state=rng, ignore_index=True)
    minutes = pd.to_timedelta(rng.integers(24 * 60, size=400), "min")
    return rows.assign(y=rng.integers(2, size=400), start=DAYS[rng.integers(4, size=400)] + minutes)


def typed(survey, form):
    return survey.assign(start=survey["start"].dt.strftime(form))


def by_day(survey, frame=FRAME, method="mrp"):
    return poststrat.estimate(survey, frame, "y", "area", method, time="start", **OPTIONS)


def from_files(tmp_path, survey, *options):
    survey.to_csv(tmp_path / "survey.csv", index=False)
    FRAME.to_csv(tmp_path / "frame.csv", index=False)
    words = ["estimate", tmp_path / "survey.csv", tmp_path / "frame.csv", *options]
    words += [
        "--outcome",
        "y",
        "--area",
        "area",
        "--method",
        "mrp",
        "--demographics",
        "sex",
        "--draws",
        "100",
    ]
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture(scope="module")
def daily(survey):
    return by_day(typed(survey, "%Y-%m-%d"))


@pytest.mark.parametrize(
    "form",
    [
        "%m/%d/%Y",
        "%d/%m/%y %H:%M",
        "%d.%m.%Y, %H:%M",
        "%B %d, %Y %I:%M %p",
        "%a, %d %b %Y %H:%M:%S -0500",
        "%d%b%Y:%H:%M:%S",
        "%Y-%m-%dT%H:%M:%S+09:00",
    ],
)
def test_a_typed_date_is_its_day(survey, daily, form):
    pd.testing.assert_frame_equal(by_day(typed(survey, form)), daily)


def test_dates_reach_the_command_line(survey, daily, tmp_path):
    table = from_files(tmp_path, typed(survey, "%m/%d/%Y %H:%M"), "--time", "start")
    assert table["start"].tolist() == daily["start"].tolist()
    assert table["estimate"].tolist() == pytest.approx(daily["estimate"].tolist(), abs=1e-5)


def test_a_frame_may_write_the_days_otherwise(survey, daily):
    zoned = survey.assign(start=survey["start"].dt.tz_localize("Asia/Tokyo"))
    frame = FRAME.merge(pd.DataFrame({"start": DAYS.strftime("%d.%m.%Y")}), how="cross")
    pd.testing.assert_frame_equal(by_day(zoned, frame), daily)


def test_a_spreadsheets_day_numbers_lose_their_time_of_day(survey, daily):
    numbers = (survey["start"] - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
    table = by_day(survey.assign(start=numbers))
    assert table["estimate"].tolist() == pytest.approx(daily["estimate"].tolist())


def test_only_dates_that_read_both_ways_are_refused(survey):
    early = typed(survey[survey["start"].dt.day < 13], "%m/%d/%Y")
    with pytest.raises(poststrat.DataError, match=r"column 'start' of the survey.*'03/04/2024'"):
        by_day(early)
    table = by_day(typed(survey, "%m/%d/%Y"), FRAME.assign(start="3/4/2024"))
    assert set(table["start"]) == {"2024-03-04"}
    with pytest.raises(poststrat.DataError, match="include 'soon'"):
        by_day(typed(survey, "%m/%d/%Y").replace("03/04/2024", "soon"))
    assert set(by_day(typed(survey, "wave %m"), method="direct")["start"]) == {"wave 03", "wave 09"}


def test_a_walk_of_a_formula_reads_dates_too(survey):
    def walked(form):
        model = poststrat.fit("y ~ rw(start)", typed(survey, form), draws=100)
        days = pd.DataFrame({"start": DAYS.strftime(form), "n": 1})
        return model.poststratify(days, "start").assign(row=model.predict(days)["estimate"])

    pd.testing.assert_frame_equal(walked("%m/%d/%Y %H:%M"), walked("%Y-%m-%d"))
    assert np.diff(times_of(["20240331", "20240401"], "day")) == 1


def neighbour_tables(areas):
    touching = np.zeros((6, 6))
    touching[[0, 1, 1, 2, 3, 4], [1, 0, 2, 1, 4, 3]] = [1, 0.5, 0.5, 1, 1, 1]
    matrix = pd.DataFrame(touching, areas, areas)
    weights = matrix.rename_axis(index="focal", columns="neighbor").stack().rename("weight")
    return {
        "weights": weights,
        "weighted pairs": weights.reset_index().set_axis(["area", "neighbour", "weight"], axis=1),
        "index": matrix,
        "first column": matrix.rename_axis("area").reset_index(),
        "header": matrix.reset_index(drop=True),
        "other order": matrix.iloc[:, ::-1] > 0,
        "unnamed columns": matrix.set_axis([f"V{k}" for k in range(6)], axis=1),
    }


@pytest.mark.parametrize("areas", [AREAS, [f"0100{k}" for k in range(6)], list(range(1, 7))])
@pytest.mark.parametrize("form", neighbour_tables(AREAS))
def test_neighbours_come_as_weights_or_a_matrix(form, areas, tmp_path):
    table, path = neighbour_tables(areas)[form], tmp_path / "touching.csv"
    table.to_csv(path, index=not table.index.equals(pd.RangeIndex(len(table))))
    for given in (table, read_neighbours(path, Geography(pd.DataFrame({"area": areas})), None)):
        assert Neighbours.read(given, [*map(str, areas)]).pairs.tolist() == [[0, 1], [1, 2], [3, 4]]


def test_a_matrix_reaches_the_command_line(survey, tmp_path):
    neighbour_tables(AREAS)["index"].to_csv(tmp_path / "matrix.csv")
    table = from_files(tmp_path, survey, "--neighbours", tmp_path / "matrix.csv")
    pairs = pd.DataFrame({"one": list("abd"), "other": list("bce")})
    wanted = poststrat.estimate(survey, FRAME, "y", "area", "mrp", neighbours=pairs, **OPTIONS)
    assert table["estimate"].tolist() == pytest.approx(wanted["estimate"].tolist(), abs=1e-5)


def test_faulty_neighbours_are_named():
    matrix = neighbour_tables(AREAS)["index"]
    for table, fault in [
        (matrix.rename(columns={"f": "g"}), "different areas: 'f', 'g'"),
        (matrix[:4], "square matrix"),
        (pd.DataFrame({"area": AREAS, "weight": 1}), "where neighbours should be"),
        (-matrix, "negative value"),
    ]:
        with pytest.raises(poststrat.DataError, match=fault):
            Neighbours.read(table, AREAS)


def test_a_level_with_a_slash_reaches_netcdf(survey, tmp_path):
    arviz = pytest.importorskip("arviz")
    rows = survey.rename(columns={"area": "a/b"}).replace({"sex": {"m": "m/other"}})
    model = poststrat.fit("y ~ sex + (1 | `a/b`)", rows, draws=100)
    model.to_arviz(log_likelihood=True).to_netcdf(tmp_path / "model.nc")
    saved = arviz.from_netcdf(tmp_path / "model.nc").posterior
    (slope,) = (name for name in saved if "m\N{DIVISION SLASH}other" in name)
    assert float(saved[slope].mean()) == pytest.approx(model.fixed.iloc[1], abs=0.05)
