"""A new study folder is written here."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.analysis.starter import synthetic_poll, synthetic_today
from poststrat.core.errors import ConfigError, listing
from poststrat.io.storage import write_text
from poststrat.surveys.catalogue import OWN_RECIPES
from poststrat.surveys.drafting import write_draft
from poststrat.surveys.raw import RawFiles

SEED = 1980
OWN_RECIPE = OWN_RECIPES / "my_poll.yaml"


def write_study(folder: Path, example: str = "gallup") -> list[Path]:
    """Write a template and its synthetic data, or nothing if any of those files is there."""
    data = _DATA[example](np.random.default_rng(SEED))
    texts = _template(example) | {Path("data", name): text for name, text in data.items()}
    _refuse_taken(folder / path for path in texts)
    return _written(folder, texts)


def write_own_study(
    folder: Path, files: RawFiles, questions: Sequence[str], year: int | None
) -> list[Path]:
    """Write a config and a drafted recipe for a user's poll, which stays where it is."""
    texts = _template("own")
    _refuse_taken(folder / path for path in [*texts, OWN_RECIPE])
    write_draft(files, questions, folder / OWN_RECIPE, year)
    return [*_written(folder, texts), folder / OWN_RECIPE]


def _template(name: str) -> dict[Path, str]:
    root = Path(__file__).parent / name
    return {x.relative_to(root): x.read_text(encoding="utf-8") for x in sorted(root.rglob("*.*"))}


def _refuse_taken(paths: Iterable[Path]) -> None:
    if taken := [path for path in paths if os.path.lexists(path)]:
        raise ConfigError(f"Nothing was written, as {listing(taken)} exists. Name a new folder.")


def _written(folder: Path, texts: dict[Path, str]) -> list[Path]:
    for path, text in texts.items():
        write_text(text, folder / path)
    return [folder / path for path in texts]


def _csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, lineterminator="\n")


def _gallup(rng: np.random.Generator) -> dict[str, str]:
    cells = synthetic_poll.population(rng)
    return {
        "synthetic_frame.csv": _csv(cells[["state", "region", *synthetic_poll.LEVELS, "n"]]),
        "synthetic_context.csv": _csv(cells[["state", "church"]].drop_duplicates()),
        "synthetic_poll.dat": synthetic_poll.punched_cards(cells, rng),
    }


def _today(rng: np.random.Generator) -> dict[str, str]:
    cells = synthetic_today.population(rng)
    return {
        "synthetic_frame.csv": _csv(cells.drop(columns=["lean", "support"])),
        "synthetic_context.csv": _csv(cells[["district", "lean"]].drop_duplicates()),
        "synthetic_poll.csv": _csv(synthetic_today.online_poll(cells, rng)),
    }


_DATA: dict[str, Callable[[np.random.Generator], dict[str, str]]] = {
    "gallup": _gallup,
    "today": _today,
}
