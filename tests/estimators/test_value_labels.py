"""Labelled files give what the same synthetic tables give in words."""

from io import StringIO

import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner
from pandas.testing import assert_frame_equal

from poststrat.cli import main
from poststrat.core.vocabulary import us_states

RACES = {1: "white", 2: "black", 3: "other"}
ANSWERS = {1: "low", 2: "middle", 3: "high"}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def coded(table, **labels):
    return table.assign(
        **{x: table[x].map({v: k for k, v in y.items()}) for x, y in labels.items()}
    )


def saved(table, name, **labels):
    if name.endswith(".csv"):
        table.to_csv(name, index=False)
    else:
        write = pyreadstat.write_dta if name.endswith(".dta") else pyreadstat.write_sav
        write(table, name, variable_value_labels=labels)
    return name


def run(words):
    result = CliRunner().invoke(main, f"{words} --draws 100")
    return result.stderr if result.exit_code else pd.read_csv(StringIO(result.stdout))


def by_race(survey, frame, more=""):
    options = "--outcome y --area state --method direct --demographics race --by race"
    return run(f"estimate {survey} {frame} {options} {more}")


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_labels_match_words_and_other_codes(poll, ending):
    survey, frame = poll
    expected = by_race(saved(survey, "a.csv"), saved(frame, "b.csv"))
    name = saved(coded(survey, race=RACES), f"a.{ending}", race=RACES, y={0: "no!", 1: "yes!"})
    assert_frame_equal(by_race(name, "b.csv"), expected)
    others = {1: "black", 2: "other", 3: "white"}
    other_codes = saved(coded(frame, race=others), "b.dta", race=others)
    assert_frame_equal(by_race(name, other_codes), expected)


def test_codes_serve_where_labels_cannot(poll):
    survey, frame = (coded(table, race=RACES) for table in poll)
    expected = by_race(saved(survey, "a.csv"), saved(frame, "b.csv"))
    name = saved(survey, "a.dta", race=RACES)
    assert_frame_equal(by_race(name, "b.csv"), expected)
    assert_frame_equal(
        by_race(name, saved(frame, "b.dta", race={1: "W", 2: "B", 3: "O"})), expected
    )
    alike = {1: "white", 2: "not white", 3: "not white"}
    found = by_race(saved(survey, "a.dta", race=alike), saved(frame, "b.dta", race=alike))
    assert_frame_equal(found, expected)
    crossed = saved(frame, "b.dta", race={1: "black", 2: "W", 3: "O"})
    assert "'white'" in by_race(saved(survey, "a.dta", race=RACES), crossed)


def test_ordered_answers_follow_their_codes(poll):
    survey = poll[0].assign(y=1 + poll[0].index % 3)
    files = saved(survey, "a.dta", y=ANSWERS), saved(poll[1], "b.csv")
    for more, expected in [
        ("", ["low", "middle", "high"]),
        ("--categories high,middle,low", ["high", "middle", "low"]),
        ("--categories 3,2,1", [3, 2, 1]),
    ]:
        assert by_race(*files, f"--family ordinal {more}")["category"][:3].tolist() == expected
    assert by_race(*files, "--family scale")["estimate"].between(1.8, 2.2).all()
    saved(survey, "a.dta", y=ANSWERS | {3: "Don't know"})
    assert "3: Don't know" in by_race(*files, "--family ordinal")


def test_a_formula_takes_a_number_with_a_few_labels_as_a_number(poll):
    survey = coded(poll[0], race=RACES).assign(age=18 + poll[0].index % 72)
    name = saved(survey, "a.dta", race=RACES, age={89: "89 or older"})
    terms = " ".join(run(f"fit 'y ~ age + race' {name}")["term"])
    assert "white" in terms
    assert terms.count("age") == 1


def test_frames_and_weights_go_by_labels_too(poll):
    def tables(survey, frame):
        commands = [
            f"frame {frame} sexes.csv --survey {survey} --area state",
            f"weights {survey} {frame} --demographics race",
        ]
        return [pd.read_csv(StringIO(CliRunner().invoke(main, x).stdout)) for x in commands]

    races, sexes = (
        poll[1].groupby(["state", x], as_index=False)["n"].sum() for x in ("race", "sex")
    )
    saved(sexes, "sexes.csv")
    expected = tables(saved(poll[0], "a.csv"), saved(races, "b.csv"))
    others = {1: "black", 2: "other", 3: "white"}
    frame, weighted = tables(
        saved(coded(poll[0], race=RACES), "a.dta", race=RACES),
        saved(coded(races, race=others), "b.dta", race=others),
    )
    assert_frame_equal(frame, expected[0])
    assert weighted["raked_weight"].tolist() == pytest.approx(expected[1]["raked_weight"].tolist())


def test_a_regression_finds_labelled_areas(poll):
    areas = poll[1].groupby("state", as_index=False)["p"].mean()
    states = dict(enumerate(areas["state"][::-1]))
    rest = (
        f"{saved(poll[0], 'a.csv')} {saved(poll[1], 'b.csv')} --outcome y --area state --method mrp"
    )
    names = saved(areas, "c.csv"), saved(coded(areas, state=states), "c.dta", state=states)
    assert_frame_equal(*(run(f"regress 'p ~ estimate' {name} {rest}") for name in names))


def test_codes_are_refused_where_labels_show_that_they_differ(poll):
    states = sorted(set(poll[1]["state"]))
    survey, frame = (coded(x, state=dict(enumerate(states, 1))) for x in poll)
    history = frame.groupby("state", as_index=False)["p"].mean().rename(columns={"p": "value"})
    history = history.assign(year=2020)

    def with_history(frame_labels, history_labels):
        files = saved(survey, "a.csv"), saved(frame, "b.dta", state=frame_labels)
        saved(history, "c.sav", state=history_labels)
        options = "--outcome y --area state --method mrp --history c.sav --year 2024"
        return run(f"estimate {' '.join(files)} {options}")

    def encoded(texts):
        """Stata's `encode` numbers texts in alphabetical order."""
        return dict(enumerate(sorted(texts), 1))

    numbers = encoded(map(str, range(1, 13)))
    assert "but 2 is '10' in the history" in with_history({}, numbers)
    first = us_states().head(12)
    postal, names = encoded(first["state"]), encoded(first["name"])
    assert "2 is 'Alaska' in the history, but 1 is 'AK'" in with_history(postal, names)
    alike = {code: first.set_index("state")["name"][x] for code, x in postal.items()}
    assert_frame_equal(with_history(postal, alike), with_history({}, {}))
