"""A run of an analysis refits just those questions whose inputs have changed.

A job for each question would leave that to Snakemake, but starting one costs more than its fits.
"""

import json
import shutil
import sys
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd

from poststrat.analysis.planning.plan import plan_analysis
from poststrat.analysis.planning.public_tables import file_of
from poststrat.analysis.planning.specs import specs_of
from poststrat.analysis.running.findings import gather
from poststrat.analysis.running.questions import draws_file
from poststrat.analysis.running.run import Analysis
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import Estimation
from poststrat.core.errors import ConfigError, listing
from poststrat.core.vocabulary import demographic_levels
from poststrat.io.storage import checksum, digest, write_parquet, write_text
from poststrat.pipeline.code import fingerprint
from poststrat.pipeline.integrity import FITTED, forget_checksums, record_checksums, refuse_edited
from poststrat.report.estimates import write_analysis
from poststrat.surveys.catalogue import recipe_for_job

# A change to any other setting, be it a new one, refits every question.
_OF_SOME_QUESTIONS = {"questions", "history", "recalled", "standing"}


class _Kept:
    """One question's files are no rule's output, so that Snakemake leaves them be."""

    def __init__(self, folder: Path, question: str, made_from: object, draws: list[Path]) -> None:
        self.files = [folder / part / f"{question}.parquet" for part in ("fits", "samples")]
        self.files += draws
        self._draws = folder / "draws" / question
        self._record, self._made_from = FITTED / folder.name / question, made_from

    def _digest(self) -> str:
        return digest(json.dumps(self._made_from), *map(checksum, self.files))

    def is_current(self) -> bool:
        is_there = all(map(Path.is_file, [self._record, *self.files]))
        return is_there and self._record.read_bytes() == self._digest().encode()

    def discard(self) -> None:
        forget_checksums([*self.files, self._draws])
        shutil.rmtree(self._draws, ignore_errors=True)
        for file in self.files:
            file.unlink(missing_ok=True)

    def store(self, *tables: pd.DataFrame) -> None:
        for table, file in zip(tables, self.files[:2], strict=True):
            write_parquet(table, file)
        try:
            refuse_edited()
        except ConfigError:
            self.discard()
            raise
        record_checksums(self.files)
        write_text(self._digest(), self._record)


def estimate(
    name: str,
    settings: Estimation,
    sampling: Sampling,
    raw: dict[str, list[str]],
    area_tables: list[str],
    page: Path,
    threads: int,
) -> None:
    plan = plan_analysis(name, settings, recipe_for_job, sampling)
    content, kept = cache(lambda file: checksum(Path(file))), {}
    shared = [
        fingerprint("analysis"),
        sampling.model_dump(mode="json"),
        settings.model_dump(mode="json", exclude=_OF_SOME_QUESTIONS),
        [plan.years, plan.population, plan.lines, demographic_levels()],
        [content(x) for files in (*raw.values(), area_tables, plan.frames.values()) for x in files],
    ]
    draws_in = page.parent / "draws" if settings.keep_draws else None
    for question in plan.questions:
        specs = [x.model_dump(mode="json") for x in specs_of(plan, question, sampling).values()]
        own = [specs, plan.recoding(question)]
        parts = product(settings.methods, plan.groupings)
        draws = [
            draws_file(draws_in, question, *part, settings.draws_format)
            for part in parts
            if draws_in
        ]
        tables = [content(file_of(table)) for table in plan.tables(question)]
        kept[question] = _Kept(page.parent, question, [shared, own, tables], draws)

    stale = [question for question, files in kept.items() if not files.is_current()]
    # One write keeps the line whole, as Snakemake and other jobs share this stream.
    sys.stderr.write(f"{name}: fitting {listing(stale, 5) or 'nothing, as no fit has changed'}.\n")
    for question in stale:
        kept[question].discard()
    analysis = Analysis(plan, raw, sampling)
    for question, estimates, sample in analysis.fit(stale, threads, draws_in):
        kept[question].store(estimates, sample)
    fits, samples = ([pd.read_parquet(x.files[part]) for x in kept.values()] for part in (0, 1))
    write_analysis(*gather(analysis, fits), page.parent, samples)
