"""A job of the workflow is described here as data."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    """A job is one call of a function of the package. It reruns when a field or its code changes.

    The function gets `inputs` and `arguments` by name, converted to the types that it declares.
    It also gets each of the rule's outputs that it names, and returns the tables for the others.
    """

    function: str  # such as "frames.build.write_frame"
    inputs: dict[str, Any] = field(default_factory=dict)  # files, perhaps in lists and mappings
    arguments: dict[str, Any] = field(default_factory=dict)
    also_reads: Any = ()  # files that the function finds by itself
    also_follows: Any = None  # settings that it finds by itself
    snapshot: str | None = None  # the text of the output `config`

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(_paths([self.inputs, self.also_reads])))


def _paths(files: Any) -> Iterator[str]:
    if isinstance(files, str | Path):
        yield str(files)
    elif files:
        for each in files.values() if isinstance(files, dict) else files:
            yield from _paths(each)
