"""The registry lists the public files. The Snakefile imports it, so it loads nothing heavy."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from poststrat.core.errors import ConfigError, listing
from poststrat.core.settings import Settings, SettingsFile, load
from poststrat.layout import CONFIG_DIR

REGISTRY_FILE = CONFIG_DIR / "sources.yaml"


class SourceFile(Settings):
    path: str
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class Source(Settings):
    description: str
    licence: str
    citation: str
    on_demand: bool = False  # fetched only for a table that needs it, never by the target `fetch`
    for_frames: bool = False  # so the Census API can stand in for it
    repository: Annotated[str, StringConstraints(pattern=r"^[\w.-]+/[\w.-]+$")]
    commit: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}$")]
    files: list[SourceFile] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({file.name for file in self.files}) < len(self.files):
            raise ValueError("two files have the same name, and would overwrite each other")
        return self

    def address(self, file: SourceFile) -> str:
        """Return owner/repo/commit/path, which is alike on the public host and on a mirror."""
        return f"{self.repository}/{self.commit}/{file.path}"


class Registry(SettingsFile):
    sources: dict[Annotated[str, StringConstraints(pattern=r"^\w+$")], Source]

    def source(self, name: str) -> Source:
        if name not in self.sources:
            known = listing(self.sources, most=len(self.sources))
            raise ConfigError(f"There is no source {name!r}. The sources are {known}.")
        return self.sources[name]

    def standard(self) -> dict[str, Source]:
        """Return the sources of the shipped targets, which are all but those on demand."""
        return {name: source for name, source in self.sources.items() if not source.on_demand}

    def local_paths(self, name: str) -> list[str]:
        """Return the paths of a source's files, relative to the folder of all sources."""
        return [f"{name}/{file.name}" for file in self.source(name).files]

    def checksums(self) -> dict[str, str]:
        """Return the checksum of every file, by its local path."""
        return {
            path: file.sha256
            for name, source in self.sources.items()
            for path, file in zip(self.local_paths(name), source.files, strict=True)
        }


def load_registry(path: Path = REGISTRY_FILE) -> Registry:
    return load(Registry, path)
