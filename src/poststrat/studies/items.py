"""An item is one question of a large survey, whose state means are the truth for subsamples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import pandas as pd

from poststrat.analysis.tables.context import with_context
from poststrat.analysis.tables.tiles import mapped, with_tiles
from poststrat.core.columns import require
from poststrat.core.errors import ConfigError
from poststrat.core.geography import Geography
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.fitting import subsamples
from poststrat.studies.study import LargeSurvey
from poststrat.surveys.recoded import Recoded


@dataclass(frozen=True)
class Item:
    """An item holds those who answered, their own cells, and the state means."""

    question: str
    year: int | None
    people: pd.DataFrame
    frame: pd.DataFrame
    truth: pd.DataFrame

    def samples(
        self, sizes: Sequence[int], repeats: int, seed: int
    ) -> Iterator[tuple[int, int, Recoded]]:
        if (most := max(sizes)) >= len(self.people):
            raise ConfigError(
                f"Cannot take {most:,} of {len(self.people):,} answers to {self.question!r}."
            )
        wanted, key = dict.fromkeys(sizes, repeats), crc32(self.question.encode())
        for size, repeat, sample in subsamples(self.people, wanted, seed, key):
            yield size, repeat, Recoded(sample, self.year)


def read_item(
    survey: Recoded,
    question: str,
    settings: LargeSurvey,
    context_file: str | None,
    also: Sequence[str] = (),
) -> Item:
    """Read one item. Its respondents stand for the population, so their weights play no part."""
    cell = ["state", *survey.rows.columns.intersection(["region"]), *settings.demographics]
    columns = [*cell, question, *also]
    require(survey.rows, columns, "survey")
    people = fifty_states(survey.rows)[columns].dropna().sort_values(columns)
    frame = people.groupby(cell).size().rename("n").reset_index()
    frame = with_context(frame, "state", context_file, settings.context, survey.year)
    frame = with_tiles(frame, mapped(Geography.of_frame(frame, ["state"])))
    truth = people.groupby("state")[question].agg(truth="mean", truth_se="sem").reset_index()
    return Item(question, survey.year, people, frame, truth)
