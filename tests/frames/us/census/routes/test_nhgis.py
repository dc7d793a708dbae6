import os
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from poststrat.core.errors import ConfigError, DataError, SourceError
from poststrat.frames.build import build_frame
from poststrat.frames.us.census.nhgis import harmonise_nhgis
from poststrat.sources import nhgis
from poststrat.sources.nhgis_files import is_sound, read_zip

pytestmark = pytest.mark.filterwarnings("ignore:States left out")
CELLS = ["state", "stratum", "race", "sex", "age", "educ"]
REQUEST = {"1990_STF1": {"data_tables": ["NP1"], "geog_levels": ["state"]}}


def gallup(year, folder):
    harmonise_nhgis(year, folder / "places.parquet", folder)
    return build_frame(folder / "places.parquet", "gallup")


def fetch(folder, request=REQUEST):
    pytest.importorskip("ipumspy")
    return nhgis.fetch_extract(request, folder, "Or do it by hand.")


@pytest.mark.parametrize("year", [1970, 1980, 1990, 2000])
def test_the_true_frame_is_recovered(year, country, tmp_path):
    pytest.importorskip("ipumspy")
    frame = gallup(year, tmp_path)
    errors = [country.misplaced(frame, year, CELLS[:kept]) for kept in (1, 2, 5, 6)]
    print(year, [f"{error:.2%}" for error in errors])
    assert frame["stratum"].nunique() == 7
    assert (np.array(errors[:3]) < [1e-8, 0.002, 0.02]).all()
    assert country.misplaced(frame, year, ["state", "stratum", "educ"]) < 0.05
    if year > 1970:  # No table of 1970 gives education by age: see docs/reference/census.md.
        assert errors[3] < 0.05
    outcomes = {check["name"]: check["outcome"] for check in frame.attrs["checks"]}
    assert (outcomes["adults by state"], outcomes["states left out"]) == ("passed", "noted")
    if year == 2000:
        assert country.misplaced(frame, year, ["state", "race", "sex", "age"]) < 1e-7


def test_a_zip_downloaded_by_hand_needs_no_key_and_is_left_alone(
    country, tmp_path, server, monkeypatch
):
    monkeypatch.delenv("IPUMS_API_KEY")
    path = country.save(country.files(1980), tmp_path / "plain")
    before = path.read_bytes(), path.stat().st_mtime_ns
    plain = gallup(1980, tmp_path / "plain")
    assert before == (path.read_bytes(), path.stat().st_mtime_ns)
    assert not server.seen

    # The other header, places split by county, rows in another order, and several zips.
    files = country.files(1980, descriptive=True, split=True)
    for name, file in files.items():
        file.rows = file.rows[::-1]
        country.save({name: file}, tmp_path / "other", f"{name}.zip")
    assert_frame_equal(gallup(1980, tmp_path / "other"), plain)


def test_adults_too_young_for_any_table_of_schooling_take_after_the_next_age(country, tmp_path):
    country.save(country.files(1970), tmp_path)
    people = gallup(1970, tmp_path).pivot_table("n", "age", "educ", "sum")
    shares = people.div(people.sum(axis=1), axis=0)
    np.testing.assert_allclose(shares.loc["18-29"], shares.loc["30-44"], atol=0.005)


def test_a_place_partly_inside_an_urbanized_area_is_divided(country, tmp_path):
    country.save(country.files(1990), tmp_path)
    gallup(1990, tmp_path)
    places = pd.read_parquet(tmp_path / "places.parquet").query("state == 'PA'")
    parts = places[places["name"] == "Cañon 0050"].groupby(["population", "urbanized"])["n"].sum()
    assert parts[8000, True] / parts[8000, False] == pytest.approx(5 / 3)


@pytest.mark.parametrize(
    ("year", "file", "tables", "values", "flag"),
    [
        (1970, "1970_Cnt1_place", ("X2Z", "X3Z"), [-1, np.nan], None),
        (1980, "1980_STF1_place", ("X0Z", "X1Z"), [0, 0], "SUPFLG01"),
    ],
)
def test_a_suppressed_place_keeps_its_people(year, file, tables, values, flag, country, tmp_path):
    files = country.files(year)
    rows = files[file].rows
    hidden = rows["PLACEA"] == "0070"
    for column in [column for column in rows if column.startswith(tables)]:
        rows[column] = rows[column].mask(hidden, values[not column.endswith("001")])
    if flag:
        rows[flag] = np.where(hidden, "1", "")
    country.save(files, tmp_path)
    frame = gallup(year, tmp_path)
    places = pd.read_parquet(tmp_path / "places.parquet").query("name == 'Cañon 0070'")
    truth = country.truth(year).query("place == '0070'")
    assert set(places["method"]) == {"modelled"}
    assert places["n"].sum() == pytest.approx(truth["n"].sum(), rel=0.04)
    assert places.query("race == 'black'")["n"].sum() < 0.04 * places["n"].sum()
    assert country.misplaced(frame, year, ["state"]) < 1e-8


def test_a_flagged_zero_for_one_race_is_not_a_zero(country, tmp_path):
    files = country.files(1980)
    rows = files["1980_STF1_place"].rows
    hidden = rows["PLACEA"] == "0010"
    rows.loc[hidden, ["X1Z007", "X1Z008"]] = 0  # Black adults in NT12B
    rows["SUPFLG03"] = np.where(hidden, "1", "0")
    country.save(files, tmp_path)
    frame = gallup(1980, tmp_path)
    assert country.misplaced(frame, 1980, CELLS[:3]) < 0.015


def double_the_places(files):
    rows = files["1990_STF1_place"].rows
    copy = rows.assign(GISJOIN=rows["GISJOIN"] + "1", PLACEA="1" + rows["PLACEA"])
    files["1990_STF1_place"].rows = pd.concat([rows, copy])


def reword(files):
    for file in files.values():
        file.codebook = file.codebook.replace("Female", "Women")


def drop_ohio_places(files):
    files["1990_STF1_place"].rows = files["1990_STF1_place"].rows.query("STATEA != '39'")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda files: files.pop("1990_STF3_place"), r"lacks '1990_STF3/NP6 by place'"),
        (double_the_places, "places of DC hold 1,200,000 people, and the state only 600,000"),
        (reword, "of 1990_STF1/NP12: 'women' is no known"),
        (drop_ohio_places, "places of the states with the codes '39'"),
        (lambda files: files["1990_STF1_state"].rows.pop("X0Z001"), "lacks the column X0Z001"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_faulty_extract_is_one_clear_error(spoil, message, country, tmp_path):
    files = country.files(1990)
    spoil(files)
    country.save(files, tmp_path)
    with pytest.raises(DataError, match=message):
        gallup(1990, tmp_path)


def test_a_study_can_add_wording_and_do_without_an_optional_table(country, tmp_path):
    files = country.files(1990)
    reword(files)
    del files["1990_STF4b_state"]
    country.save(files, tmp_path)
    (tmp_path / "config").mkdir()
    (tmp_path / "config/census_tables.yaml").write_text("wording: {sex: {female: women}}")
    with pytest.warns(UserWarning, match="Optional tables left out: '1990_STF4b/NPB45'"):
        frame = gallup(1990, tmp_path)
    assert country.misplaced(frame, 1990, ["state", "sex"]) < 1e-7


def test_a_table_of_other_people_than_assumed_is_refused(country, tmp_path):
    country.save(country.files(1990), tmp_path)
    (tmp_path / "config").mkdir()
    (tmp_path / "config/census_tables.yaml").write_text(
        "nhgis: {1990: {schooling: {1990_STF3/NP60: {universe: 25 years and over}}}}"
    )
    with pytest.raises(DataError, match=r"1990_STF3/NP60 counts .* Correct its `universe`"):
        gallup(1990, tmp_path)


def test_a_missing_key_or_census_says_what_to_do(tmp_path, monkeypatch, server):
    monkeypatch.delenv("IPUMS_API_KEY")
    with pytest.raises(SourceError, match=r"IPUMS_API_KEY is not set.*data/nhgis/.*NT10B"):
        gallup(1980, tmp_path)
    with pytest.raises(ConfigError, match="no 1960, only '1970'"):
        gallup(1960, tmp_path)
    assert not server.seen


def test_a_missing_client_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipumspy", None)
    with pytest.raises(SourceError, match=r"pip install .ipumspy"):
        gallup(1980, tmp_path)


def test_an_interrupted_wait_goes_on_with_the_same_extract(tmp_path, server, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(nhgis, "PATIENCE_SECONDS", 0)
        with pytest.raises(SourceError, match="extract 1 is still queued"):
            fetch(tmp_path)
    path = fetch(tmp_path)
    assert "NHGIS extract 1: produced" in capsys.readouterr().err
    asked = len(server.seen)
    monkeypatch.delenv("IPUMS_API_KEY")
    assert (fetch(tmp_path), len(server.seen), len(server.extracts)) == (path, asked, 1)


def test_an_order_whose_reply_was_lost_is_found_again(tmp_path, server):
    server.lose_reply = True
    with pytest.raises(SourceError, match="504"):
        fetch(tmp_path)
    assert fetch(tmp_path).is_file()
    assert len(server.extracts) == 1


@pytest.mark.parametrize("end", ["failed", "canceled", "expired"])
def test_a_dead_extract_is_ordered_anew(end, tmp_path, server):
    server.course = ["queued", end]
    with pytest.raises(SourceError, match=f"extract 1 ended as '{end}'"):
        fetch(tmp_path)
    server.course = ["completed"]
    assert fetch(tmp_path).is_file()
    assert len(server.extracts) == 2


def test_a_changed_request_is_ordered_anew(tmp_path, server):
    other = {"1990_STF1": {"data_tables": ["NP10"], "geog_levels": ["state"]}}
    assert fetch(tmp_path).read_bytes() != fetch(tmp_path, other).read_bytes()
    assert len(server.extracts) == 2


def test_rate_limits_and_outages_are_waited_out(tmp_path, server):
    server.trouble += [("POST", 429, b""), ("/extracts/1", 429, b""), (".zip", 502, b"<html>")]
    assert fetch(tmp_path).is_file()
    assert (server.trouble, len(server.extracts)) == ([], 1)


@pytest.mark.parametrize("where", ["GET /extracts?", "POST", "/extracts/1", ".zip"])
@pytest.mark.parametrize("fault", ["page", "unstated"])
def test_a_web_page_or_half_a_reply_is_an_error_that_a_second_run_mends(
    where, fault, tmp_path, server
):
    server.trouble += [(where, 200, b"<html>Log in</html>")] * (fault == "page")
    server.cuts += [(where, fault)] * (fault != "page")
    with pytest.raises(SourceError, match=r"sound zip|whole JSON"):
        fetch(tmp_path)
    assert not list(tmp_path.iterdir())
    assert is_sound(fetch(tmp_path))
    assert len(server.extracts) == 1


def test_a_broken_transfer_is_tried_again(tmp_path, server):
    server.cuts += [("/extracts/1", "stated"), (".zip", "stated")]
    assert is_sound(fetch(tmp_path))
    assert (server.cuts, len(server.extracts)) == ([], 1)


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-30], lambda data: data.replace(b"600000", b"900000")]
)
def test_a_spoiled_extract_is_downloaded_again_but_not_ordered_again(spoil, tmp_path, server):
    path = fetch(tmp_path)
    path.write_bytes(spoil(path.read_bytes()))
    (file,) = read_zip(fetch(tmp_path), lambda _: True)
    assert file.rows.set_index("STATEA")["X0Z001"]["11"] == 600_000
    assert [line.count(".zip") for line in server.seen].count(1) == 2
    assert len(server.extracts) == 1


def test_a_spoiled_zip_of_the_users_is_named_and_left_alone(country, tmp_path, server):
    path = country.save(country.files(1990), tmp_path)
    spoiled = path.read_bytes().replace(b"600000", b"900000")
    path.write_bytes(spoiled)
    with pytest.raises(DataError, match=r"nhgis0001_csv\.zip is not a sound zip"):
        gallup(1990, tmp_path)
    assert (path.read_bytes(), server.seen) == (spoiled, [])


@pytest.mark.parametrize(
    ("key", "detail", "message"),
    [
        ("wrongsecret", None, "refused the key in IPUMS_API_KEY"),
        ("wrong\nsecret", None, "marks that no key has"),
        ("wrongsecret", ["No table NP1 for wrongsecret"], "No table NP1"),
        ("wrongsecret", "No such level", "No such level"),
    ],
)
def test_a_refusal_never_shows_the_key(key, detail, message, tmp_path, server, monkeypatch):
    monkeypatch.setenv("IPUMS_API_KEY", key)
    server.trouble += [("/extracts", 400, {"detail": detail})] * bool(detail)
    with pytest.raises(SourceError, match=message) as caught:
        fetch(tmp_path)
    assert "secret" not in "".join(traceback.format_exception(caught.value))


def test_both_routes_run_through_snakemake_and_store_no_key(country, tmp_path, server):
    pytest.importorskip("ipumspy")
    server.course = ["queued", "completed"]
    targets = [
        "results/frames/nhgis/1980_gallup.parquet",
        "resources/places/census_api/2022.parquet",
    ]
    result = subprocess.run(
        [Path(sys.executable).with_name("poststrat"), "run", *targets, "--cores", "1"],
        cwd=tmp_path,
        env=os.environ | {"POSTSTRAT_MIRROR": str(tmp_path / "nowhere")},
        capture_output=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr.decode()
    assert country.misplaced(pd.read_parquet(tmp_path / targets[0]), 1980, CELLS[:2]) < 0.002
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(server.key.encode() in text for text in [result.stdout, result.stderr, *written])
