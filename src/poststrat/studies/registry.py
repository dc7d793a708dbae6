"""Each folder here that has a study.yaml is a shipped study. This module loads no pandas."""

from importlib import import_module
from pathlib import Path
from typing import Any

from poststrat.core.settings import SettingsFile, read_yaml, validate
from poststrat.studies.study import Study

STUDIES_DIR = Path(__file__).parent


class Entry(SettingsFile):
    """An entry holds one study.yaml."""

    name: str  # of its folder, its section of the config and its folder of results
    target: str
    place: int  # among the targets
    settings: str  # the class in its __init__.py
    title: str
    text: str
    over: list[str]  # fits that share these count as one `unit` in an interval
    unit: str
    synthetic: bool = False
    chooser: str | None = None  # the key by which readers choose among a question's fits
    tables: dict[str, str] = {}  # further CSV files for the database, and what each holds
    columns: dict[str, str] = {}  # and what its own columns mean
    defaults: dict[str, Any]
    small: dict[str, Any] = {}  # the small preset's changes

    @property
    def model(self) -> type[Study]:
        model: type[Study] = getattr(import_module(f"{__package__}.{self.name}"), self.settings)
        return model


def _entries() -> list[Entry]:
    files = STUDIES_DIR.glob("*/study.yaml")
    entries = [validate(Entry, read_yaml(x) | {"name": x.parent.name}, x) for x in files]
    return sorted(entries, key=lambda entry: (entry.place, entry.name))


STUDIES = {entry.name: entry for entry in _entries()}
