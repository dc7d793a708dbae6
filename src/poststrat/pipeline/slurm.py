"""This module shows SLURM's reasons for a failed submission, which Snakemake drops for groups."""

import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from poststrat.pipeline.integrity import RECORDS

SLURM_LOGS = ".snakemake/slurm_logs"
_REFUSALS = RECORDS / "sbatch.log"


def record_refusals() -> None:
    """Put an `sbatch` on the path that calls the real one, and keeps what it says is wrong."""
    _REFUSALS.write_text("")
    if real := shutil.which("sbatch"):
        script = (RECORDS / "bin/sbatch").absolute()
        script.parent.mkdir(exist_ok=True)
        log = shlex.quote(str(_REFUSALS.absolute()))
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(real)} "$@" 2>>{log}\n', encoding="utf-8")
        script.chmod(0o755)
        os.environ["PATH"] = f"{script.parent}{os.pathsep}{os.environ['PATH']}"


def failures(logs: Iterable[Path]) -> Iterator[str]:
    """Yield SLURM's reasons for refusing submissions, and for ending those of the `logs`."""
    yield from dict.fromkeys(_REFUSALS.read_text(errors="replace").splitlines())
    for path in logs:
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
        yield from (line for line in lines if line.startswith(("slurmstepd", "srun: error")))
        yield f"SLURM's log of a failed submission is {path}"
