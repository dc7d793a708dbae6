"""One run in one folder: claiming the folder, and saying how the run ended."""

import atexit
import shlex
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from snakemake.jobs import GroupJob
from snakemake.logging import logger

from poststrat.errors import ConfigError
from poststrat.pipeline.integrity import RECORDS
from poststrat.pipeline.job import FAILED, FINISHED, STARTED, plain_errors
from poststrat.storage import SCRATCH_PATTERN

# Snakemake trusts a result when it has no record of the job behind it, as once .snakemake/ is
# deleted, so a changed setting would go unnoticed. Every rule reads this file, whose date is always
# new and whose content never is: a job reruns unless it has a record with that checksum.
STAMP = RECORDS / "stamp"


class Run:
    @plain_errors()
    def __init__(self, workflow: Any) -> None:
        self.started = time.time()
        self.workflow = workflow
        self.is_module = not workflow.modifier.is_main_snakefile()
        if self.is_module and workflow.modifier.modify_path("results") != "results":
            raise ConfigError(
                "The poststrat module takes no prefix, since recipes and settings name files from "
                "the working directory. Remove prefix or replace_prefix."
            )
        RECORDS.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(RECORDS / "lock", blocking=False)
        if workflow.is_main_process:
            self._enter(briefly=self.is_module or workflow.output_settings.dryrun)
        if sys.platform != "win32" and shlex.quote(sys.executable) != sys.executable:
            _name_python_plainly()

    def makes(self, path: str | Path) -> bool:
        """Whether a rule writes this file: one of ours, or of the workflow that we are part of."""
        return any(rule.is_producer(str(path)) for rule in self.workflow.rules)

    def _enter(self, briefly: bool) -> None:
        """Unlike Snakemake's lock, ours ends with its process, however that ends."""
        try:
            self._lock.acquire()
        except Timeout:
            if briefly:
                return
            raise ConfigError(
                f"Another run is at work in {Path.cwd()}. Wait for it to end, or stop it."
            ) from None
        STAMP.touch()
        if briefly:
            self._lock.release()
            return
        running = RECORDS / "running"
        if running.exists():
            # The last run was killed, and Snakemake would take its lock for a live one.
            shutil.rmtree(".snakemake/locks", ignore_errors=True)
        running.touch()
        atexit.register(running.resolve().unlink, missing_ok=True)

    def start(self) -> None:
        GroupJob.log_error = _log_group_error
        # Jobs that were killed leave half-written files.
        for folder in ("resources", "results"):
            for path in filter(Path.is_file, Path(folder).rglob(SCRATCH_PATTERN)):
                path.unlink()

    def print_summaries(self) -> None:
        for path in self._new("results", "summary.txt"):
            print("\n" + path.read_text(encoding="utf-8"))

    def print_causes(self) -> None:
        """Say why jobs failed, where they could not: those on other nodes, and those killed."""
        for path in self._new("logs", "*.log"):
            text = path.read_text(encoding="utf-8", errors="replace")
            if FAILED in text and self.workflow.non_local_exec:
                print(f"\n{text[text.index(FAILED) :].strip()}\n({path})", file=sys.stderr)
            elif STARTED in text and FAILED not in text and FINISHED not in text:
                print(
                    f"\nThe job of {path} was cut short, perhaps for want of memory, time or disk "
                    "space. What finished is kept, so a rerun goes on from there.",
                    file=sys.stderr,
                )

    def _new(self, folder: str, pattern: str) -> list[Path]:
        return sorted(x for x in Path(folder).rglob(pattern) if x.stat().st_mtime >= self.started)


def _log_group_error(group: Any, msg: str = "", aux_logs: Sequence[str] = (), **_: Any) -> None:
    """Snakemake 9.27's own method drops the message, which says why a scheduler failed the job."""
    reason = (msg or "").partition("\n    sbatch call")[0]
    logger.error(f"A submission of the group {group.groupid} failed. {reason}")
    for path in filter(None, aux_logs or ()):
        logger.error(f"The scheduler's log is {path}")


def _name_python_plainly() -> None:
    """Snakemake puts Python's path in shell commands unquoted, so a space in it breaks each job."""
    link, python = RECORDS / "python", Path(sys.executable)
    if link.resolve() != python.parents[1].resolve():
        link.unlink(missing_ok=True)
        link.symlink_to(python.parents[1])
    sys.executable = str(link / python.parent.name / python.name)
