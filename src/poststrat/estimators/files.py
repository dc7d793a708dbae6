"""This module runs `estimate` and `fit` on files, and checks where their results may go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from poststrat.core.columns import level_name
from poststrat.core.errors import ConfigError, DataError, MissingColumnError, listing, naming_files
from poststrat.core.limits import MOST_RESPONDENTS
from poststrat.core.names import ROLES
from poststrat.core.polls import POLL_COLUMNS
from poststrat.estimators.estimate import estimate_draws, fit
from poststrat.estimators.models.model import Model
from poststrat.estimators.problem.unsampled import unsampled_note
from poststrat.estimators.results.estimates import CATEGORY, Estimates
from poststrat.estimators.results.record import Record
from poststrat.estimators.spec import FRAME_OPTIONS, TABLES, as_list
from poststrat.estimators.value_labels import labelled_tables
from poststrat.io.flags import HELP, take_reading
from poststrat.io.options import Reading
from poststrat.io.reading import read_labelled
from poststrat.io.request import ROW_NAMES, Contents, plain
from poststrat.io.storage import TABLE_WRITERS, write_csv, write_table
from poststrat.multilevel.formula.parsing import parse
from poststrat.multilevel.formula.terms import PLAIN_NAME


def estimate_from_files(
    survey: Path, frame: Path, outcome: str, area: str, **options: Any
) -> Estimates:
    """Read just the survey's named columns, in any letter case, and estimate.

    `options` are those of `estimate`, and the command line's for reading the survey and frame.
    """
    reading, frame_reading = take_reading(options), take_reading(options, "frame")
    named = as_list([name for role in [*ROLES, "by", "zip"] for name in as_list(options.get(role))])
    named += [name for term in options.get("terms", []) for name in PLAIN_NAME.findall(term)]
    paths = {name: options.pop(name) for name in TABLES if name in options}
    requests: dict[str, dict[str, Any]] = {
        "history": {"columns": [area, "year", "value"], "optional": [CATEGORY]},
        "standing": {"columns": [area, CATEGORY]},
        "known": {"optional": [area, outcome, CATEGORY, *as_list(options.get("time"))]},
        "neighbours": {"optional": [ROW_NAMES]},
    }
    files = {name: read_labelled(path, **requests.get(name, {})) for name, path in paths.items()}
    asked = list(files["known"].table.columns) if "known" in files else []
    weights = options.get("weights")
    # Commas part the items of a scale, unless they are in a column's own name.
    items = [name.strip() for name in outcome.split(",") if name.strip()] if "," in outcome else []
    wanted = [area, *named, *asked, *items, outcome]
    files["survey"] = _read_survey(survey, reading, [] if items else [outcome], wanted, weights)
    outcomes = outcome if outcome in files["survey"].table else items
    files["frame"] = _read_frame(frame, frame_reading, [area, options.get("count", "n"), *named])
    with naming_files({"survey": survey, "frame": frame} | _described(paths)):
        tables = labelled_tables(files, options | {"outcome": outcomes, "area": area})
        try:
            return estimate_draws(outcome=outcomes, area=area, **tables, **options)
        except MissingColumnError as error:
            if error.table == "survey":
                # Just a few columns were read, but the reader's own error names the file's.
                read_labelled(survey, [error.column], reading=reading)
            raise


def fit_from_files(
    formula: str, survey: Path, frame: Path | None, **options: Any
) -> tuple[Model, Estimates | None]:
    """Fit a formula to a survey's file, and poststratify it if there is a frame.

    `options` are those of `fit` and `Model.poststratify`, and the command line's for reading.
    """
    reading, frame_reading = take_reading(options), take_reading(options, "frame")
    grouping = {name: options.pop(name) for name in (*FRAME_OPTIONS, "partial") if name in options}
    paths = {name: options.pop(name) for name in TABLES if name in options}
    columns, by = parse(formula).columns, grouping.get("by", [])
    required = [*columns, *(options[x] for x in ("weights", "counts") if x in options)]
    files = {name: read_labelled(path, optional=[ROW_NAMES]) for name, path in paths.items()}
    files["survey"] = _read_survey(survey, reading, required, by, options.get("weights"))
    if frame:
        files["frame"] = _read_frame(frame, frame_reading, ["n", *columns, *by])
    with naming_files({"survey": survey, "frame": frame} | _described(paths)):
        tables = labelled_tables(files, options | {"formula": formula})
        cells = tables.pop("frame", None)
        model = fit(formula, **tables, **options)
        return model, None if cells is None else model.poststratify_draws(cells, **grouping)


def _described(paths: dict[str, Path]) -> dict[str, Path]:
    words = {"known": "known table", "neighbours": "table of neighbours"}
    return {words.get(name, name): path for name, path in paths.items()}


def _read_frame(path: Path, reading: Reading, named: list[str]) -> Contents:
    """Read all of a frame, since any of its columns may be what tells two cells apart."""
    with _as_flags("frame-"):
        return read_labelled(path, optional=named, reading=reading)


@contextmanager
def _as_flags(prefix: str) -> Iterator[None]:
    """Have an error name the option that stands for a setting."""
    try:
        yield
    except DataError as error:
        named = [f"--{prefix}{x.replace('_', '-')}" for x in HELP if f"`{x}`" in str(error)]
        raise DataError(f"{error}{''.join(f' Here that is {x}.' for x in named)}") from None


def _read_survey(
    path: Path, reading: Reading, required: list[str], named: list[str], weights: str | None
) -> Contents:
    """Read the survey, with the columns that tell polls apart. Dates are slow and may be
    unreadable, so they are read only if weights are lacking."""
    asked = set(map(plain, [*required, *named]))
    polls = [name for name in POLL_COLUMNS if name not in asked]
    read = partial(read_labelled, path, required, most_rows=MOST_RESPONDENTS, reading=reading)
    found = read(optional=[*named, *(name for name in polls if name != "date")])
    lacks_weights = weights in found.table.columns and found.table[weights].isna().any()
    return read(optional=[*named, *polls]) if lacks_weights else found


def effects(result: Estimates, control: str) -> pd.DataFrame:
    """Return each other arm's contrast with the control arm."""
    (name,) = result.record.roles["treatment"]
    arms = {level_name(x): x for x in result.keys[name].unique()}
    if control not in arms:
        raise ConfigError(f"--control must name one of the arms, which are {listing(arms)}.")
    base = {name: arms.pop(control)}
    tables = [result.contrast({name: x}, base).assign(**{name: x}) for x in arms.values()]
    return pd.concat(tables, ignore_index=True)[[name, *tables[0].columns.drop(name)]]


def notes_on(record: Record) -> Iterator[str]:
    """Yield the notes that a reader of the estimates should see."""
    inputs = record.inputs
    if areas := record.contradicted:
        yield f"The respondents of {listing(areas)} contradict the estimate."
    if unsampled := inputs.unsampled:
        yield unsampled_note(unsampled)
    if polls := inputs.unweighted_polls:
        yield f"Everyone has a weight of one in {listing(polls)}, which had none."


def check_output(
    output: Path | None, inputs: list[Path | None], endings: Sequence[str] = tuple(TABLE_WRITERS)
) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if output is None:
        return
    if endings and output.suffix.lower() not in endings:
        raise ConfigError(f"The output {output} must end in {' or '.join(endings)}.")
    given = [path for path in inputs if path]
    is_linked = output.exists() and any(x.exists() and output.samefile(x) for x in given)
    if is_linked or output.resolve() in map(Path.resolve, given):
        raise ConfigError(f"The output {output} is one of the inputs. Choose another name.")


def write_estimates(table: pd.DataFrame, output: Path | TextIO) -> None:
    if isinstance(output, Path):
        write_table(table, output)
    else:
        write_csv(table, output)
