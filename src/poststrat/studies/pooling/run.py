"""Polls are split and pooled here, and each design is scored against its base."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.tables.context import with_context
from poststrat.core.errors import DataError
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.fitting import run_methods
from poststrat.studies.outputs import Stored, StoredSurvey, finished
from poststrat.studies.pooling import PoolingStudy
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import score, summary_table
from poststrat.studies.votes import true_shares, vote_questions
from poststrat.surveys.pooling import pool
from poststrat.surveys.recoded import Recoded

KEYS = PoolingStudy.run_keys
BASES = {"more_clusters": "base", "larger_clusters": "base", "gallup_plus_anes": "gallup"}
CLUSTER = ["state", "psu"]


def split_designs(people: pd.DataFrame, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Draw half the respondents of half the clusters, and double them in two ways.

    Clusters are paired by size and one of each pair is drawn, so both additions are about as large.
    """
    people = people.sort_values(list(people.columns))
    cluster = people.groupby(CLUSTER).ngroup().to_numpy()
    sizes = np.bincount(cluster)
    place = np.lexsort([rng.random(len(sizes)), sizes]).argsort()
    drawn = (place % 2 == rng.integers(2, size=len(sizes))[place // 2])[cluster]
    turn = pd.Series(rng.random(len(people))).groupby(cluster).rank().to_numpy()
    first_half = turn % 2 == rng.integers(2, size=len(sizes))[cluster]
    return {
        "base": people[drawn & first_half],
        "more_clusters": people[first_half],
        "larger_clusters": people[drawn],
    }


def _samples(
    name: str, surveys: Sequence[Recoded], question: str, settings: PoolingStudy, seed: int
) -> Iterator[tuple[int, dict[str, pd.DataFrame]]]:
    """Draw each repeat's designs, of the people who answered."""
    names = [name, *([settings.gallup[name].pooled_with] if name in settings.gallup else [])]
    answered = {}
    for each, survey in zip(names, surveys, strict=True):
        if question not in survey.rows:
            raise DataError(f"The survey {each!r} has no question {question!r} to pool.")
        # Other questions stay out, so that adding one to a recipe changes no draw.
        asked = {x for columns in survey.questions.values() for x in columns}
        rows = survey.rows.drop(columns=sorted(asked - {question}))
        answered[each] = survey.with_rows(fifty_states(rows).dropna(subset=question))
    if name in settings.gallup:
        yield 1, {"gallup": answered[name].rows, "gallup_plus_anes": pool(answered).rows}
        return
    if "psu" not in answered[name].rows:
        raise DataError(f"The survey {name!r} cannot be split by cluster: its recipe names none.")
    people = answered[name].rows.dropna(subset=CLUSTER)
    for repeat in range(1, settings.repeats + 1):
        rng = np.random.default_rng([seed, crc32(f"{name} {question}".encode()), repeat])
        yield repeat, split_designs(people, rng)


def pooling_estimates(
    name: str,
    surveys: list[StoredSurvey],
    frame: Stored,
    context_file: str | Path | None,
    settings: PoolingStudy,
    sampling: Sampling,
) -> pd.DataFrame:
    """Fit each design, from a poll to split, or from a Gallup poll and its partner."""
    year = surveys[0].year
    frame = with_context(fifty_states(frame), "state", context_file, settings.context, year)
    tables = []
    for question in vote_questions(name, surveys[0].rows, settings.questions, settings.share):
        for repeat, designs in _samples(name, surveys, question, settings, sampling.seed):
            for design, sample in designs.items():
                table = run_methods(
                    Recoded(sample, year),
                    frame,
                    question,
                    settings.methods_for(repeat),
                    sampling,
                    demographics=settings.poll(name).demographics,
                    context=settings.context,
                ).assign(sample_size=len(sample))
                tables.append(keyed(table, survey=name, year=year, design=design, repeat=repeat))
    return pd.concat(tables, ignore_index=True)


def score_pooling(
    estimates: pd.DataFrame, results: pd.DataFrame, share: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Add the truth to the estimates, and score each design against its base, method by method."""
    shares = true_shares(estimates, results, share).drop(columns="contested")
    table = estimates.merge(shares, on=["state", "year"])
    # Scoring compares what it finds under `method`, so the two columns trade names for a while.
    swap = {"design": "method", "method": "design"}
    scores = score(table.rename(columns=swap), KEYS, "state", compare=BASES)
    scores = scores.rename(columns=swap)
    sizes = table[[*KEYS, "sample_size"]].drop_duplicates()
    return table, scores.set_index([*KEYS, "method"]).reset_index().merge(sizes)


def evaluate(estimates: Stored, results: Stored, share: str, scoring: Scoring) -> dict[str, Any]:
    estimates, scores = score_pooling(estimates, results, share)
    table = summary_table(scores, ["method", "design"], bases=BASES)
    text = table.sort_values("method", kind="stable").to_string(index=False)
    title = f"Pooling: means over {', '.join(scores['survey'].unique())}"
    return finished(estimates, scores, scoring, [title, text])
