"""An analysis matches a user's synthetic files as the command line does."""

from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import yaml
from pandas.testing import assert_frame_equal

from poststrat.analysis.folder import open_folder
from poststrat.analysis.running.run import Analysis
from poststrat.core.errors import DataError
from poststrat.studies.config import WorkflowConfig


@pytest.fixture
def tables(poll, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()
    names = {"state": "seat", "race": "group"}
    survey, frame = (x.rename(columns=names) for x in poll)
    return survey[["seat", "group", "sex", "y"]], frame.groupby(
        ["seat", "group", "sex"], as_index=False
    )["n"].sum()


def saved(table, name, turn=0, labelled=("seat", "group", "sex"), with_labels=True):
    """Stata's and SPSS's files number their levels in order, starting from the `turn`th."""
    if name.endswith(".csv") and with_labels:
        table.to_csv(name, index=False)
        return name
    labels = {}
    for column in table.columns.intersection(labelled):
        levels = sorted(set(table[column]))
        labels[column] = dict(enumerate(levels[turn:] + levels[:turn], 1))
        table = table.assign(
            **{column: table[column].map({y: x for x, y in labels[column].items()})}
        )
    if not with_labels:
        return saved(table, name)
    write = pyreadstat.write_dta if name.endswith(".dta") else pyreadstat.write_sav
    write(table, name, variable_value_labels=labels)
    return name


def analysis(survey, frame, **more):
    settings = {
        "survey": survey,
        "frame": {"file": frame} if isinstance(frame, str) else frame,
        "year": 2024,
        "area": "seat",
        "demographics": ["group", "sex"],
        "questions": ["y"],
        "methods": ["mrp"],
    }
    config = {"format_version": 1, "draws": 100, "estimates": {"mine": settings | more}}
    Path("config/config.yaml").write_text(yaml.safe_dump(config))
    folder = open_folder(WorkflowConfig, None, ())
    plan = folder.plan("mine")
    return Analysis(plan, {x: folder.raw_files(x) for x in plan.paths}, folder.config)


def estimates(*files, **more):
    return analysis(*files, **more).question("y").estimates("mrp")[0]


def test_files_that_code_a_level_differently_are_matched_by_label(tables):
    survey, frame = tables
    expected = estimates(saved(survey, "a.csv"), saved(frame, "b.csv"))
    for poll, cells in [("a.sav", "b.dta"), ("a.csv", "b.dta"), ("a.dta", "b.csv")]:
        assert_frame_equal(estimates(saved(survey, poll), saved(frame, cells, 1)), expected)


def test_codes_serve_where_one_file_has_no_labels(tables):
    survey, frame = tables
    poll, cells = (
        saved(survey, "a.csv", with_labels=False),
        saved(frame, "b.csv", with_labels=False),
    )
    expected = estimates(poll, cells)
    assert_frame_equal(estimates(saved(survey, "a.dta"), cells), expected)
    assert_frame_equal(estimates(poll, saved(frame, "b.dta")), expected)


def test_pooled_polls_margins_and_covariates_go_by_label_too(tables):
    survey, frame = tables
    margins = [frame.groupby(["seat", x], as_index=False)["n"].sum() for x in ("group", "sex")]
    context = frame[["seat"]].drop_duplicates().assign(x=lambda table: range(len(table)))

    def read(ending):
        found = analysis(
            [saved(survey[x::2], f"a{x}.{ending}", x) for x in (0, 1)],
            {"margins": [saved(y, f"b{x}.{ending}", x) for x, y in enumerate(margins)]},
            context_file=saved(context, f"c.{ending}", 3),
            context=["x"],
        )
        return found.frame, found.pooled(["y"]).rows[survey.columns]

    for found, expected in zip(read("dta"), read("csv"), strict=True):
        assert_frame_equal(found, expected)


def test_arms_and_parties_are_named_by_their_labels(tables):
    survey, frame = tables
    survey = survey.assign(arm=["control", "ad"] * 300, pid=["left", "right", "none"] * 200)
    poll = saved(survey, "a.dta", labelled=["arm", "pid"])
    found = analysis(poll, saved(frame, "b.csv"), treatment="arm", party="pid")
    rows = found.pooled(["y", "pid"]).as_demographics(["pid"]).rows
    assert pd.crosstab(rows["arm"], rows["pid"]).equals(pd.crosstab(survey["arm"], survey["pid"]))


def test_a_regressions_labelled_control_is_a_factor(tables):
    areas = tables[1][["seat"]].drop_duplicates().assign(law=range(12), kind=list("abc") * 4)
    asked = {
        "formulas": "law ~ estimate + kind",
        "areas": saved(areas, "c.dta", 1, ["seat", "kind"]),
    }
    found = analysis(*map(saved, tables, ["a.csv", "b.csv"]), regress=asked).question("y")
    assert found.regressions.areas.to_dict("list") == areas.to_dict("list")


def test_an_experiment_is_regressed_on_its_control_arm(tables):
    survey, frame = tables
    areas = frame[["seat"]].drop_duplicates().assign(law=range(12))
    asked = {"formulas": "law ~ estimate", "areas": saved(areas, "c.csv")}
    poll = saved(survey.assign(arm=["control", "ad"] * 300), "a.csv")
    table = estimates(poll, saved(frame, "b.csv"), treatment="arm", regress=asked)
    assert "'rows': 12" in str(table.attrs) + str(table.to_dict()).replace('"', "'")


def test_a_raked_poll_is_not_said_to_go_without_weights(tables):
    files = list(map(saved, tables, ["a.csv", "b.csv"]))
    assert "go without" in str(analysis(*files).notes)
    assert "go without" not in str(analysis(*files, rake=["sex"]).notes)


@pytest.mark.parametrize("area", ["district", "county"])
def test_other_countries_have_districts_and_counties(tables, area):
    survey, frame = tables
    expected = estimates(saved(survey, "a.csv"), saved(frame, "b.csv"))
    survey, frame = (x.rename(columns={"seat": area}) for x in tables)
    found = estimates(saved(survey, "a.csv"), saved(frame, "b.csv"), area=area)
    assert found["estimate"].tolist() == pytest.approx(expected["estimate"].tolist())


@pytest.mark.parametrize(("ending", "read"), [("csv", pd.read_csv), ("dta", pd.read_stata)])
def test_draws_are_kept_in_the_format_that_is_asked_for(tables, ending, read):
    found = analysis(*map(saved, tables, ["a.csv", "b.csv"]), keep_draws=ending)
    table = found.question("y").estimates("mrp", Path("draws"))[0]
    means = read(f"draws/y/mrp.seat.{ending}").groupby("seat")["value"].mean()
    assert means.tolist() == pytest.approx(table["estimate"].tolist(), abs=0.01)


def test_bare_codes_are_refused_beside_files_that_label_them_differently(tables):
    survey, frame = tables
    context = frame[["seat"]].drop_duplicates().assign(x=lambda table: range(len(table)))
    bare = saved(survey, "a.csv", with_labels=False), saved(frame, "b.dta")
    found = analysis(*bare, context_file=saved(context, "c.dta"), context=["x"]).frame
    assert (found["seat"].astype(int) == found["x"] + 1).all()
    with pytest.raises(DataError, match=r"1 is 's00' in the table b\.dta, but 10 is 's00'"):
        analysis(*bare, context_file=saved(context, "d.sav", 3), context=["x"])
    history = saved(context.assign(year=2020, value=0.5), "e.dta", 3)
    with pytest.raises(DataError, match=r"e\.dta"):
        analysis(*bare, history={"y": history})
