import traceback

import pandas as pd
import pytest
import requests

from poststrat.core.errors import ConfigError, DataError, SourceError
from poststrat.frames.build import build_frame
from poststrat.frames.us.census.census_api import harmonise_census_api
from poststrat.sources.census_api import CensusApi

pytestmark = pytest.mark.filterwarnings("ignore:States left out")
CELLS = ["state", "stratum", "race", "sex", "age", "educ"]
SIZES = dict.fromkeys(["fringe", "town", "village", "country"], "rest")


def places(year, folder):
    harmonise_census_api(year, folder / "places.parquet", folder)
    return folder / "places.parquet"


@pytest.mark.parametrize(
    ("year", "scheme", "strata"), [(2000, "gallup", {}), (2022, "size", SIZES)]
)
def test_the_true_frame_is_recovered(year, scheme, strata, country, tmp_path):
    frame = build_frame(places(year, tmp_path), scheme)
    errors = [country.misplaced(frame, year, CELLS[:kept], strata) for kept in (1, 2, 5, 6)]
    print(year, [f"{error:.2%}" for error in errors])
    assert all(e < most for e, most in zip(errors, [1e-8, 0.002, 0.02, 0.05], strict=True))
    assert ("hispanic" in set(frame["race"])) == (year > 2000)
    assert country.misplaced(frame, year, ["state", "race"]) < 0.001


def test_the_acs_supports_sizes_but_not_urban_status(country, tmp_path, server, monkeypatch):
    path = places(2022, tmp_path)
    assert country.misplaced(build_frame(path, "none"), 2022, ["state", "sex", "age"]) < 1e-7
    with pytest.raises(ConfigError, match="urban"):
        build_frame(path, "three")

    before, asked = path.read_bytes(), len(server.seen)
    monkeypatch.delenv("CENSUS_API_KEY")
    assert (places(2022, tmp_path).read_bytes(), len(server.seen)) == (before, asked)


def test_urban_counts_that_are_all_zero_below_the_state_are_refused(tmp_path):
    labels = {"urbanized": "urbanized", "other_urban": "cluster", "rural": "rural"}
    status = {part: {"table": "dec/sf1/P002", "label": label} for part, label in labels.items()}
    (tmp_path / "config").mkdir()
    (tmp_path / "config/census_tables.yaml").write_text(
        f"census_api: {{2000: {{status: {status}}}}}"
    )
    with pytest.raises(DataError, match="dec/sf1/P002 has no urban or rural people"):
        places(2000, tmp_path)


def test_missing_values_are_not_counts(country, tmp_path, server):
    def spoil(rows):
        if "place" in rows:
            hidden = [name for name in rows if name.startswith(("B01001_", "B15001", "B01001B"))]
            rows.loc[rows["place"] == "0060", hidden] = "-666666666"
            rows.loc[rows["place"] == "0030", rows.columns == "B01003_001E"] = "-999999999"
            rows.loc[rows["place"] == "0070", hidden[:3]] = None
        return rows

    server.spoil = spoil
    table = pd.read_parquet(places(2022, tmp_path))
    town = table[table["place"] == "0060-all"]
    truth = country.truth(2022).query("place == '0060'")
    assert set(table.query("place == '0030-all'")["population"]) == {80_000, 88_000}
    assert set(town["method"]) == {"modelled"}
    assert town["n"].sum() == pytest.approx(truth["n"].sum(), rel=0.04)
    assert country.misplaced(table, 2022, ["state"]) < 1e-8


def test_a_state_without_places_is_all_remainder(country, tmp_path, server):
    server.trouble += [("state%3A39", 204, b"")] * 50 + [("state%3A42", 429, b"")]
    with pytest.warns(UserWarning, match="no places in the state with code 39"):
        table = pd.read_parquet(places(2022, tmp_path))
    assert set(table.query("state == 'OH'")["method"]) == {"remainder"}
    assert country.misplaced(table, 2022, ["state"]) < 1e-8


def test_half_an_answer_is_an_error_that_a_second_run_mends(country, tmp_path, server):
    server.trouble.append(("state%3A39", 204, b""))
    with pytest.raises(SourceError, match="only part"):
        places(2022, tmp_path)
    assert country.misplaced(pd.read_parquet(places(2022, tmp_path)), 2022, ["state"]) < 1e-8


@pytest.mark.parametrize(
    ("key", "trouble", "message"),
    [
        ("", [], "CENSUS_API_KEY is not set. Get a free key"),
        ("wrongsecret", [], "does not know the key"),
        ("wrongsecret", [("GET", 404, b"")], "may not be published yet"),
        ("wrongsecret", [("GET", 400, b"unknown variable, wrongsecret")], "unknown variable"),
        ("wrongsecret", [("GET", 503, b"")] * 5, "503"),
    ],
)
def test_a_refusal_never_shows_the_key(key, trouble, message, tmp_path, server, monkeypatch):
    monkeypatch.setenv("CENSUS_API_KEY", key)
    server.trouble += trouble
    with pytest.raises(SourceError, match=message) as caught:
        places(2022, tmp_path)
    assert "secret" not in "".join(traceback.format_exception(caught.value))
    assert not (tmp_path / "places.parquet").exists()


def ohio(folder, variables=("P001001",)):
    with requests.Session() as session:
        return CensusApi(2000, folder, session).rows("dec/sf1", list(variables), "39")


def test_a_broken_transfer_is_tried_again(tmp_path, server):
    server.cuts.append(("GET", "stated"))
    assert ohio(tmp_path).loc[("39", "0010"), "P001001"] == 1_320_000
    assert len(server.seen) == 2


@pytest.mark.parametrize("body", [None, b"<html>Log in</html>", b'{"error": "busy"}', b"[]", b""])
def test_a_reply_that_is_no_whole_table_is_not_kept(body, tmp_path, server):
    server.cuts += [("GET", "unstated")] * (body is None)
    server.trouble += [("GET", 200, body)] * (body is not None)
    with pytest.raises(SourceError, match="cut short, or was a web page"):
        ohio(tmp_path)
    assert not list(tmp_path.iterdir())
    assert len(ohio(tmp_path)) == 8


def test_replies_that_list_different_places_are_asked_for_again(tmp_path, server):
    variables = [f"P012{race}{cell:03}" for race in ("", "B") for cell in range(1, 41)]
    server.spoil = lambda rows: rows[1:] if "P012001" in rows else rows
    with pytest.raises(SourceError, match="only part"):
        ohio(tmp_path, variables)
    server.spoil = lambda rows: rows
    assert ohio(tmp_path, variables).dropna().shape == (8, 80)


def test_a_spoiled_copy_of_a_reply_never_changes_a_count(tmp_path):
    expected = ohio(tmp_path)
    (kept,) = tmp_path.iterdir()
    sound = kept.read_bytes()
    for at in range(0, len(sound), 9):
        for spoiled in (sound[:at], sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]):
            kept.write_bytes(spoiled)
            pd.testing.assert_frame_equal(ohio(tmp_path), expected)


def test_a_year_without_tables_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="has no 1990"):
        places(1990, tmp_path)


def test_a_real_reply_is_read(mirror, tmp_path, server):
    (reply,) = mirror.rglob("sf1_p002_2000.json")
    server.trouble.append(("GET", 200, reply.read_bytes()))
    with requests.Session() as session:
        rows = CensusApi(2000, tmp_path, session).rows("dec/sf1", ["P002001"])
    assert rows.drop("72", level="state")["P002001"].sum() == 281_421_906
