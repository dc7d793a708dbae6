"""Provenance says where the results came from, with nothing that is private to one machine."""

import platform
import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import yaml

from poststrat.io.storage import checksum
from poststrat.sources.registry import load_registry
from poststrat.studies.results import Results
from poststrat.surveys.recipe import Recipe

LIBRARIES = [
    *("poststrat", "snakemake", "numpy", "scipy", "pandas", "duckdb"),
    *("scikit-learn", "lightgbm", "vl-convert-python"),
]
_FOLDERS = re.compile(r"""(?<![^\s'"(\[])(?:/|[A-Za-z]:\\)(?:[^/\\\n,;:]+[/\\])+""")


def without_folders(text: str) -> str:
    """Make paths in the study folder relative, and cut other absolute ones to the file's name."""
    return _FOLDERS.sub(".../", text.replace(f"{Path.cwd()}/", ""))


def versions() -> str:
    libraries = (f"{name} {version(name)}" for name in LIBRARIES)
    return ", ".join([f"Python {platform.python_version()}", *libraries])


def sources(recipes: Mapping[str, Recipe]) -> pd.DataFrame:
    """List every pinned public file, and the files that the user supplied for these surveys."""
    rows = [
        [name, file.name, file.sha256, source.citation, source.licence]
        for name, source in load_registry().standard().items()
        for file in source.files
    ]
    for name, recipe in recipes.items():
        for path in filter(Path.is_file, recipe.files):
            digest = checksum(path)
            rows.append([name, path.name, digest, recipe.title or name, "Supplied by the user"])
    return pd.DataFrame(rows, columns=["source", "file", "sha256", "citation", "licence"])


def study_table(studies: Mapping[str, Results]) -> pd.DataFrame:
    rows = [
        [name, x.about.title, yaml.safe_load(x.config)["seed"], without_folders(x.config)]
        for name, x in studies.items()
    ]
    return pd.DataFrame(rows, columns=["study", "title", "seed", "config"])
