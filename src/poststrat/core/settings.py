"""YAML files are read into validated models here."""

from collections.abc import Hashable
from copy import deepcopy
from functools import lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from poststrat.core.errors import ConfigError
from poststrat.layout import CONFIG_DIR, PACKAGE_DIR

MOST_BYTES = 1_000_000
MOST_VALUES = 100_000
MOST_DEPTH = 20
FILES_READ: set[Path] = set()  # so that a job can tell whether one was edited under it
_TOO_LARGE = f"it is over {MOST_DEPTH} levels deep, {MOST_VALUES:,} values or {MOST_BYTES:,} bytes"


class Settings(BaseModel):
    """A block of settings is immutable, and an unknown key in it is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class SettingsFile(Settings):
    """This is the top level of a file that users keep."""

    format_version: Literal[1] = Field(description="The version of the file's format.")


Model = TypeVar("Model", bound=BaseModel)


class StrictLoader(yaml.SafeLoader):
    """This loader refuses a document that is too large, or that has a key twice."""

    def construct_document(self, node: yaml.Node) -> Any:
        # Through aliases, a few lines can hold themselves or stand for billions of values.
        level, values, letters = [node], 0, 0
        for _ in range(MOST_DEPTH):
            level = list(islice((c for each in level for c in _children(each)), MOST_VALUES + 1))
            values += len(level)
            letters += sum(len(each.value) for each in level if isinstance(each, yaml.ScalarNode))
        if level or values > MOST_VALUES or letters > MOST_BYTES:
            raise yaml.YAMLError(_TOO_LARGE)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # PyYAML keeps the last of two equal keys, which would drop a mapping unnoticed.
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} appears twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


# LibYAML is ten times as fast, but deep nesting would crash it, so it reads only our own files.
_SHIPPED_LOADER: Any = getattr(yaml, "CSafeLoader", StrictLoader)


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [child for pair in node.value for child in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def read_yaml(path: Path, loader: type[StrictLoader] = StrictLoader) -> dict[str, Any]:
    """Return the mapping that a YAML file holds."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise yaml.YAMLError(_TOO_LARGE)
        FILES_READ.add(path)
        is_shipped = path.parent == CONFIG_DIR or PACKAGE_DIR in path.parents
        if loader is StrictLoader and is_shipped:
            loader = _SHIPPED_LOADER
        content = deepcopy(_parsed(path.read_bytes(), str(path), cast(Hashable, loader)))
    except RecursionError:
        raise ConfigError(f"Cannot read {path}: {_TOO_LARGE}") from None
    except yaml.MarkedYAMLError as error:
        pasted = "\u00a0".encode() in path.read_bytes()
        advice = "\nThe file has no-break spaces, as pasted text may. Retype them." * pasted
        raise ConfigError(f"Cannot read {path}: {error}{advice}") from None
    # For a value such as the date 1980-02-30, PyYAML lets any of Python's own errors through.
    except Exception as error:
        raise ConfigError(f"Cannot read {path}: {error}") from None
    if not isinstance(content, dict):
        raise ConfigError(f"{path} must hold 'key: value' lines.")
    return content


@lru_cache
def _parsed(text: bytes, name: str, loader: Any) -> Any:
    """Parse YAML with a cache, since planning a run reads the same few files a hundred times."""
    file = BytesIO(text)
    file.name = name  # for PyYAML's messages
    return yaml.load(file, loader)


def merge(base: dict[str, Any], changes: dict[str, Any], whole: str = "") -> dict[str, Any]:
    """Lay changes over settings key by key. Null removes a key; the key `whole` is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and key != whole and isinstance(base.get(key), dict):
            merged[key] = merge(base[key], value, whole)
        else:
            merged[key] = value
    return merged


def validate(model: type[Model], content: object, origin: str | Path) -> Model:
    """Check content against a model, reporting every problem at once."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"])) or "top level"
            message = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
            value = problem["input"]
            found = "" if isinstance(value, dict) else f" (found {value!r:.200})"
            lines.append(f"  {key}: {message.removeprefix('Value error, ')}{found}")
        raise ConfigError("\n".join([f"{origin} is not valid:", *lines])) from None


def load(model: type[Model], path: Path) -> Model:
    """Read and validate one YAML file."""
    return validate(model, read_yaml(path), path)


def load_layers(model: type[Model], shipped: Path, folder: Path) -> Model:
    """Load a shipped config file, overlaid by the study folder's own of that name if it has one.

    An entry replaces its namesake, and null removes it.
    """
    own = folder / "config" / shipped.name
    if not own.is_file():
        return load(model, shipped)
    return validate(model, merge(read_yaml(shipped), read_yaml(own)), own)
