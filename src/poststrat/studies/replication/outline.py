"""The outline holds what the report and the database say of all studies, and in what order."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from poststrat.core.settings import SettingsFile, load
from poststrat.studies.registry import STUDIES


class Outline(SettingsFile):
    papers: list[str]
    studies: list[str]
    claims: list[str]
    terms: dict[str, str]
    tables: dict[str, str]
    columns: dict[str, str]


def place_in(order: list[str]) -> Callable[[str], int]:
    """Make a key for sorting, under which whatever is not listed comes last."""
    return lambda name: order.index(name) if name in order else len(order)


@cache
def outline() -> Outline:
    """Load report.yaml, with each study's own part."""
    shared = load(Outline, Path(__file__).with_name("report.yaml"))
    for entry in STUDIES.values():
        shared.tables.update(entry.tables)
        shared.columns.update(entry.columns)
    return shared.model_copy(update={"studies": sorted(STUDIES, key=place_in(shared.studies))})
