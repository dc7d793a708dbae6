"""Each pinned source is parsed into a tidy table when it is first wanted."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import pandas as pd

from poststrat.core.errors import ConfigError, listing
from poststrat.frames.us.assumptions import SOURCES, load_assumptions
from poststrat.frames.us.decennial.inputs import DecennialInputs, inputs_from
from poststrat.frames.us.parsing import acs, areas, decennial
from poststrat.io.storage import write_parquet
from poststrat.sources.cache import kept
from poststrat.sources.registry import load_registry

_PARSERS = acs.PARSERS | areas.PARSERS | decennial.PARSERS


class SourceTables:
    """Only the sources in `names` can be read, so that a request's list of them is complete."""

    def __init__(self, names: Collection[str], sources_folder: Path, tidy_folder: Path) -> None:
        self._names, self.folder, self._tidy = names, sources_folder, tidy_folder
        self._read: dict[str, pd.DataFrame] = {}
        self.assumptions = load_assumptions()

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._names:
            raise KeyError(f"{name!r} is not among the request's sources")
        if name not in self._read:
            path = self._tidy / f"{name}.parquet"
            self._read[name] = kept(path, partial(parse_source, name, self.folder), pd.read_parquet)
        return self._read[name]

    def census_inputs(self) -> DecennialInputs:
        """Gather what the censuses of 1960 to 2000 are fitted from."""
        return inputs_from({name: self[name] for name in SOURCES})


def parse_source(name: str, sources_folder: str | Path, output: str | Path) -> None:
    """Write the tidy table of a source that `fetch_source` has put in `sources_folder`."""
    if name not in _PARSERS:
        raise ConfigError(f"Frames use no source {name!r}. They use {listing(_PARSERS)}.")
    paths = [Path(sources_folder) / path for path in load_registry().local_paths(name)]
    write_parquet(_PARSERS[name](*paths), output)
