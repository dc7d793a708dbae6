"""A study folder's settings are defined here. docs/reference/config.md is their manual."""

import re
from collections.abc import Iterable, Iterator
from filecmp import cmp
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field

from poststrat.analysis.planning.frames import FrameSets
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import Estimation
from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import Name
from poststrat.core.settings import SettingsFile, merge, read_yaml, validate
from poststrat.layout import CONFIG_DIR

CONFIG_FILE = CONFIG_DIR / "config.yaml"
OWN_CONFIG = Path("config/config.yaml")
_CHANGEABLE = ("config.yaml", "strata.yaml", "vocabulary.yaml", "census_tables.yaml")


class Config(SettingsFile, Sampling):
    """The config holds what analyses need. `studies.config` adds the shipped studies' sections."""

    preset: Literal["full", "small"] = Field(
        default="full",
        description="`small` cuts each study down to a quick check, whose figures mean nothing.",
    )
    estimates: dict[Name, Estimation] = Field(default={}, description="Your analyses, by name.")
    frames: FrameSets = Field(description="What the target `frames` builds, by source.")

    @classmethod
    def defaults(cls, preset: object = None) -> dict[str, Any]:
        return read_yaml(CONFIG_FILE)

    @classmethod
    def content(
        cls, overrides: dict[str, Any] | None = None, folder: Path | None = Path()
    ) -> dict[str, Any]:
        """Merge the defaults, then any study folder's own config, then Snakemake's command line."""
        own, overrides = folder and folder / OWN_CONFIG, overrides or {}
        changes = read_yaml(own) if own and own.is_file() else {}
        return merge(merge(cls.defaults((changes | overrides).get("preset")), changes), overrides)

    @classmethod
    def load(cls, overrides: dict[str, Any] | None = None, folder: Path | None = Path()) -> Self:
        origin = f"{OWN_CONFIG}, with the options given," if overrides else OWN_CONFIG
        content = cls.content(overrides, folder)
        return validate(cls, content, origin if folder else "The poststrat module's config")

    @classmethod
    def refuse_stray_files(cls, given: Iterable[str | Path] = ()) -> None:
        """Stop at a file that is meant as settings but would not be read. `given` ones are read."""
        read = [path for path in (OWN_CONFIG, *map(Path, given)) if path.is_file()]
        nearby = _configs_nearby(cls.model_fields)
        if stray := [path for path in nearby if not any(map(path.samefile, read))]:
            raise ConfigError(
                f"{listing(stray)} would be ignored: a study's settings are read from "
                f"{OWN_CONFIG}, here {OWN_CONFIG.resolve()}. Move them there, or run from the "
                "folder that holds config/."
            )
        for own in cls.edited_copies():
            raise ConfigError(
                f"{own} would be ignored: in config/, a study can have its own recipes and "
                f"{listing(_CHANGEABLE)}. Methods and the studies' settings go in "
                "config.yaml, and regions in a frame of your own."
            )

    @classmethod
    def edited_copies(cls) -> Iterator[Path]:
        """Yield the folder's own versions of files that are read from the package alone."""
        for shipped in chain(*map(CONFIG_DIR.glob, ("*.yaml", "*.csv"))):
            own = Path("config", shipped.name)
            if own.name not in _CHANGEABLE and own.is_file() and not cmp(own, shipped, False):
                yield own

    @property
    def analyses(self) -> dict[str, Estimation]:
        """These are all the analyses that can be run, by name."""
        return self.estimates

    def sampling_for(self, methods: Iterable[str], draws: int | None = None) -> Sampling:
        variants = self.variants_behind(methods)
        return Sampling(seed=self.seed, draws=draws or self.draws, variants=variants)

    def snapshot(self, section: str, methods: Iterable[str]) -> str:
        """Return the settings behind one section's results, as the text of a config file."""
        keys = {"format_version", section, *Sampling.model_fields}
        used = self.model_copy(update={"variants": self.variants_behind(methods)})
        content = _with_removals(used.model_dump(mode="json", include=keys), self.defaults())
        return yaml.safe_dump(
            {key: x for key, x in content.items() if key in keys}, sort_keys=False
        )

    def analysis_snapshot(self, name: str) -> str:
        alone = self.model_copy(update={"estimates": {name: self.estimates[name]}})
        return alone.snapshot("estimates", self.estimates[name].methods)


def _with_removals(content: Any, defaults: Any) -> Any:
    """Mark with null each default that the content lacks, so that it is not merged back in."""
    if not (isinstance(content, dict) and isinstance(defaults, dict)):
        return content
    return {key: _with_removals(content.get(key), defaults.get(key)) for key in content | defaults}


def _configs_nearby(keys: Iterable[str]) -> Iterator[Path]:
    """Yield files named like a config that hold one of its keys, and so are no other program's."""
    key = re.compile(rf"^\W*({'|'.join(keys)})\s*:".encode(), re.MULTILINE)
    for path in sorted([*Path().glob("*.*"), *Path().glob("[cC]onfig*/*.*")]):
        named = re.fullmatch(r"config(\.ya?ml|\.txt)+", path.name, re.IGNORECASE)
        if named and path.is_file() and key.search(path.read_bytes()):
            yield path
