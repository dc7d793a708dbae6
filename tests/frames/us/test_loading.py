import os
import subprocess
import sys
from pathlib import Path

import pytest

import poststrat
from poststrat.frames.us import loading, products
from poststrat.sources import cache


@pytest.fixture
def builds(mirror, tmp_path, monkeypatch):
    """The requests that were built, with an empty cache."""
    monkeypatch.setenv("POSTSTRAT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    seen, build = [], products.build

    def counted(request, *arguments, **options):
        seen.append(request)
        build(request, *arguments, **options)

    monkeypatch.setattr(products, "build", counted)
    return seen


def test_a_second_call_needs_no_source(builds, tmp_path, monkeypatch):
    first = poststrat.load_results("district", lines=2024)
    monkeypatch.setenv("POSTSTRAT_MIRROR", str(tmp_path / "gone"))
    again = poststrat.load_results("district", lines=2024)
    assert (again.equals(first), again.attrs["lines"], len(builds)) == (True, 2024, 1)
    with pytest.raises(poststrat.SourceError, match="census_api"):
        poststrat.load_frame(2024)


def test_damage_or_new_code_builds_again(builds, tmp_path, monkeypatch):
    first = poststrat.load_results()
    for path in (tmp_path / "cache").rglob("*.*"):
        path.write_bytes(path.read_bytes()[:100])
    assert poststrat.load_results().equals(first)
    monkeypatch.setattr(loading, "edition", lambda: "another")
    assert poststrat.load_results().equals(first)
    assert len(builds) == 3


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("load", [poststrat.load_results, poststrat.load_neighbours])
def test_a_flipped_bit_in_any_cached_file_is_mended(builds, tmp_path, load):
    first = load()
    files = [x for x in (tmp_path / "cache").rglob("*.*") if x.is_file() and x.suffix != ".sha256"]
    sound = [path.read_bytes() for path in files]
    for path in files:
        flip_a_bit(path)
    assert load().equals(first)
    assert [path.read_bytes() for path in files] == sound


@pytest.mark.parametrize("harm", ["flipped bit", "no checksum", "spoiled checksum"])
def test_a_kept_file_is_trusted_only_with_its_checksum(tmp_path, harm):
    path, writes = tmp_path / "shapes.json", []

    def read():
        return cache.kept(path, lambda x: writes.append(x.write_text("[1234]")), Path.read_text)

    assert (read(), read(), len(writes)) == ("[1234]", "[1234]", 1)
    record = tmp_path / "shapes.json.sha256"
    if harm == "flipped bit":
        flip_a_bit(path)
    elif harm == "no checksum":
        record.unlink()
    else:
        record.write_bytes(b"\xff")
    assert (read(), read(), len(writes)) == ("[1234]", "[1234]", 2)


@pytest.mark.parametrize("changed", ["sources.yaml", "frames/us/acs/states.py", "frames/sql/a.sql"])
def test_the_edition_follows_pins_and_code(tmp_path, monkeypatch, changed):
    monkeypatch.setattr(cache, "PACKAGE_DIR", tmp_path)
    monkeypatch.setattr(cache, "CONFIG_DIR", tmp_path)
    path, editions = tmp_path / changed, set()
    path.parent.mkdir(parents=True, exist_ok=True)
    for text in "aba":
        path.write_text(text)
        editions.add(cache.edition.__wrapped__())
    assert len(editions) == 2


def test_a_study_s_own_scheme_is_not_served_the_shipped_one(builds, tmp_path):
    assert poststrat.load_strata(2024, "metro")["stratum"].nunique() == 2
    (tmp_path / "config").mkdir()
    own = "{metro: [1], suburb: [2, 3], nonmetro: [4, 5, 6, 7, 8, 9]}"
    (tmp_path / "config/strata.yaml").write_text(
        f"format_version: 1\ncounty_schemes: {{metro: {own}}}"
    )
    assert poststrat.load_strata(2024, "metro")["stratum"].nunique() == 3


def test_caveats_are_given_from_the_cache_too(builds):
    for _ in range(2):
        with pytest.warns(UserWarning, match="'NC'.*no neighbours") as caught:
            poststrat.load_neighbours("district", 2020)
        assert len(caught) == 1


def test_two_processes_share_one_cache(builds, tmp_path):
    code = "import poststrat; print(len(poststrat.load_neighbours('state')))"
    runs = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=os.environ)
        for _ in range(2)
    ]
    assert [run.communicate()[0].strip() for run in runs] == [b"224", b"224"]
    assert not list(tmp_path.rglob("*poststrat-part*"))


def test_an_unusable_cache_names_the_variable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("POSTSTRAT_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(OSError, match="Set POSTSTRAT_CACHE"):
        poststrat.load_results()
