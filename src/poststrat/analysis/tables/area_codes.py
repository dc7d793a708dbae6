"""An analysis reads its files one by one, so their labels of the areas are compared here."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from poststrat.analysis.planning.plan import Plan
from poststrat.core.errors import PoststratError
from poststrat.estimators.value_labels import refuse_crossed_codes
from poststrat.io.reading import read_labelled
from poststrat.io.request import Contents
from poststrat.io.value_labels import LabelledColumn, goes_by_labels
from poststrat.surveys.clean import names_a_file
from poststrat.surveys.recoded import Recoded


def refuse_crossed_areas(plan: Plan, surveys: Mapping[str, Recoded]) -> None:
    """Refuse areas that go by their codes, if two of the user's files give those other meanings."""
    frame, levels = plan.settings.frame, [plan.area, *plan.enclosing]
    tables = [x for x in plan.tables(*plan.questions) if isinstance(x, Path)]
    files = _read([x for x in tables if x not in frame.files], levels)
    if not any(file.labels_of(name) for file in files.values() for name in levels):
        return
    polls = _read([Path(x) for x in surveys if names_a_file(x)], levels)
    polls |= {
        f"survey {x}": Contents(y.rows, {}) for x, y in surveys.items() if not names_a_file(x)
    }
    files = polls | {f"table {x}": frame.read_levels(x) for x in frame.files} | files
    for name in levels:
        columns = {
            what: LabelledColumn.of(file.table[name], file.labels_of(name))
            for what, file in files.items()
            if name in file.table
        }
        if columns:
            refuse_crossed_codes(name, [*columns.items()], goes_by_labels([*columns.values()]))


def _read(paths: list[Path], levels: list[str]) -> dict[str, Contents]:
    """A file's faults are told when its own turn comes."""
    found = {}
    for path in paths:
        with suppress(PoststratError, OSError):
            found[f"table {path}"] = read_labelled(path, [], optional=levels)
    return found
