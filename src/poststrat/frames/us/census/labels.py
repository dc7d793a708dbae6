"""The label of a published cell says who is in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from poststrat.core.errors import DataError
from poststrat.frames.us.census.choices import OWN_CHOICES, LabelPatterns

OLDEST = 120
SEPARATOR = " >> "

_AGE = re.compile(
    r"(?P<under>under |less than )?(?P<first>\d+)(?:(?: to |-| and )(?P<last>\d+))?"
    r"(?: years?(?: of age| old)?)?(?P<open>\+| (?:and|or) (?:over|older|more))?(?: years)?"
)


@dataclass(frozen=True)
class Cell:
    """None stands for everyone. Ages run from `youngest` to just under `until`."""

    race: str | None = None
    sex: str | None = None
    educ: str | None = None
    youngest: int = 0
    until: int = OLDEST


def tidy(label: str) -> str:
    """Give the labels of NHGIS and of the API one spelling. A grand total becomes empty."""
    parts = (part.strip(" :") for part in re.split(r">>|!!", label.lower()))
    return SEPARATOR.join(part for part in parts if part not in ("", "estimate", "total"))


def leaves(labels: Iterable[str]) -> list[str]:
    """Return the tidy labels that are not totals of others."""
    labels = list(labels)
    return [
        label
        for label in labels
        if (label or len(labels) == 1)
        and not any(other.startswith((label + SEPARATOR, label + ": ")) for other in labels)
    ]


def read_label(label: str, wording: LabelPatterns, table: str) -> Cell:
    cell = Cell()
    for part in filter(None, label.split(SEPARATOR)):
        rest = part
        while rest:
            if educ := _level(rest, wording.educ.items()):
                cell = replace(cell, educ=educ)
                break
            head, _, rest = rest.partition(": ")
            if sex := _level(head, wording.sex.items()):
                cell = replace(cell, sex=sex)
            elif race := _level(head, wording.race.items()):
                cell = replace(cell, race=race)
            elif age := _AGE.fullmatch(head):
                cell = _within(cell, age)
            elif not _level(part.partition(": ")[0], [("other", wording.race["other"])]):
                # Only the groups within another race, such as "Asian: Korean", need no reading.
                raise DataError(
                    f"Cannot tell who is in the cell {label!r} of {table}: {part!r} is no known "
                    f"race, sex, age or schooling. Add it under `wording` in {OWN_CHOICES}."
                )
    return cell


def _level(text: str, patterns: Iterable[tuple[str, str]]) -> str | None:
    return next((level for level, pattern in patterns if re.fullmatch(pattern, text)), None)


def _within(cell: Cell, age: re.Match[str]) -> Cell:
    first = int(age["first"])
    if age["under"]:
        youngest, until = 0, first
    else:
        youngest, until = first, OLDEST if age["open"] else int(age["last"] or first) + 1
    return replace(cell, youngest=max(cell.youngest, youngest), until=min(cell.until, until))
