"""The R package in r/ makes every call through `call`, so that it needs no logic of its own.

Only lists, text and bytes cross. reticulate's own conversions turn a missing text into "NA", and
fail on any pandas or NumPy that is newer than itself. Anything else is a dict with a `KIND`.
"""

import json
import warnings
from dataclasses import dataclass, replace
from inspect import isroutine, signature
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import poststrat
from poststrat.core.columns import level_name
from poststrat.core.errors import PoststratError
from poststrat.estimators.value_labels import labelled_tables
from poststrat.io.request import Contents, ReadRequest
from poststrat.io.rfiles import read_r

KIND, ROW_NAMES = ".kind", ".row"


@dataclass(frozen=True)
class Held:
    """R holds an object in this wrapper, which reticulate does not try to convert."""

    value: Any

    def members(self) -> list[str]:
        return [name for name in dir(self.value) if not name.startswith("_")]

    def shown(self) -> str:
        return repr(self.value)


def call(owner: Held | None, name: str, positional: Any = None, named: Any = None) -> Any:
    """Get a member of an object, or of the package, and call it if R gave a list of arguments.

    The answer has any `warnings`, and the `value` or else the `error` and its `classes`.
    """
    answer: dict[str, Any]
    with warnings.catch_warnings(record=True) as warned:
        try:
            value = getattr(owner.value if owner else poststrat, name)
            if positional is not None:
                value = _called(value, positional, dict(named))
            answer = {"value": _for_r(value)}
        except (PoststratError, OSError, TypeError, AttributeError) as error:
            answer = {"error": str(error), "classes": [x.__name__ for x in type(error).__mro__]}
    return answer | {"warnings": [str(each.message) for each in warned]}


def _called(function: Any, positional: list[Any], named: dict[str, Any]) -> Any:
    files: dict[str, Contents] = {}
    names = [*signature(function).parameters, *map(str, range(len(positional)))]
    options = dict(zip(names, positional, strict=False)) | named

    def converted(value: Any, place: str, tables: dict[str, pd.DataFrame] | None) -> Any:
        if isinstance(value, list):
            return [converted(x, f"{place}/{k}", tables) for k, x in enumerate(value)]
        if not isinstance(value, dict):
            return value.value if isinstance(value, Held) else value
        if KIND not in value:
            return {key: converted(x, f"{place}/{key}", tables) for key, x in value.items()}
        if tables is None:
            files[place] = _read(value["file"], value["about"])
            return None
        return tables[place]

    # Whether labels serve as levels depends on all the tables, so those are read first.
    tables = labelled_tables(files, {x: converted(y, x, None) for x, y in options.items()})
    return function(
        *(converted(y, x, tables) for x, y in zip(names, positional, strict=False)),
        **{x: converted(y, x, tables) for x, y in named.items()},
    )


def _read(file: str, about: Any) -> Contents:
    contents = read_r(ReadRequest(Path(file), "A data frame"))
    table = contents.table.set_index(ROW_NAMES).rename_axis(None)
    table.attrs = dict(about or {})
    return replace(contents, table=table)


def _for_r(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        table = value.reset_index() if any(value.index.names) else value
        columns = [_vector(column) for _, column in table.items()]
        names = list(map(str, table))
        return {KIND: "table", "columns": columns, "names": names, "about": _about(value)}
    if isinstance(value, pd.Series):
        names = list(map(str, value.index)) if value.index.dtype.kind == "O" else []
        return _vector(value) | {"names": names or None, "about": _about(value)}
    if isinstance(value, np.ndarray):
        shape = list(value.shape) if value.ndim > 1 else None
        return _vector(pd.Series(value.ravel("F"))) | {"dim": shape}
    if isinstance(value, dict):
        return {str(key): _for_r(each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return list(map(_for_r, value))
    if isinstance(value, np.generic):
        return _for_r(value.item())
    if isinstance(value, str | int | float | None):
        # reticulate would wrap a large integer around.
        return float(value) if type(value) is int else value
    return {KIND: "method"} if isroutine(value) else {KIND: "object", "held": Held(value)}


def _about(value: pd.DataFrame | pd.Series) -> str | None:
    """Send `attrs` as JSON, as reticulate would not tell a list of one value from that value."""
    return json.dumps(value.attrs, default=str) if value.attrs else None


def _vector(column: pd.Series) -> dict[str, Any]:
    """Describe a column by the bytes of its numbers, or of its places among some `levels`."""
    column, levels, mode = column.infer_objects(), None, "double"
    if column.dtype.kind == "b":
        mode = "logical"
    elif column.dtype.kind in "iu":
        mode = "integer" if (column.abs() < 2**31).all() else mode
    elif column.dtype.kind != "f":
        mode = "factor" if isinstance(column.dtype, pd.CategoricalDtype) else "character"
        column = column.astype("category")
        levels = list(map(level_name, column.cat.categories))
        mode = "ordered" if column.cat.ordered else mode
        column = column.cat.codes.where(column.notna()) + 1.0
    numbers = bytearray(column.to_numpy(np.float64, na_value=np.nan).tobytes())
    return {KIND: "vector", "bytes": numbers, "levels": levels, "mode": mode}
