"""A job's own process makes the one call that `analysis.jobs` describes."""

import json
import os
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import validate_call

from poststrat.core.errors import PoststratError
from poststrat.core.imports import loading_libraries
from poststrat.core.settings import FILES_READ
from poststrat.io.storage import write_csv, write_parquet, write_text
from poststrat.pipeline.integrity import forget_checksums, record_checksums, refuse_edited

STARTED, FAILED, FINISHED = "Started.\n", "Error: ", "Finished in "
OUT_OF_MEMORY = "The job ran out of memory. Run fewer at once with --cores, or give it more."
_WRITERS: dict[str, Any] = {".parquet": write_parquet, ".csv": write_csv, ".txt": write_text}


def call(snakemake: Any) -> None:
    """Call the function that the rule's parameter names, and store what it returns."""
    wanted = json.loads(snakemake.params[0])
    FILES_READ.update(map(Path, wanted["own_files"]))
    # A job with several threads runs as many processes, each of which must keep to one.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    with loading_libraries():
        function = resolve_name("poststrat.{}:{}".format(*wanted["function"].rsplit(".", 1)))

    outputs, parameters = dict(snakemake.output.items()), signature(function).parameters
    offered = outputs | {"threads": snakemake.threads}
    arguments = {name: x for name, x in offered.items() if name in parameters} | wanted["arguments"]
    with job(snakemake):
        returned = validate_call(function)(**arguments)
        if returned is not None:
            tables = returned if isinstance(returned, dict) else dict.fromkeys(outputs, returned)
            for name in filter(tables.__contains__, outputs):
                _WRITERS[Path(outputs[name]).suffix](tables[name], outputs[name])
        if wanted["snapshot"]:
            write_text(wanted["snapshot"], outputs["config"])


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send warnings and the cost to the rule's log, and a failure's cause to the terminal too."""

    def log(text: str, mode: str = "a") -> None:
        # On a full disk, the log must not hide the cause.
        with suppress(OSError), Path(snakemake.log[0]).open(mode, encoding="utf-8") as file:
            file.write(text)

    started = time.perf_counter()
    log(STARTED, "w")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: log(f"Warning: {message}\n")
        try:
            forget_checksums(snakemake.output)
            yield
            refuse_edited()
            record_checksums(snakemake.output)
        except (PoststratError, OSError, MemoryError) as error:
            cause = f"{FAILED}{OUT_OF_MEMORY if isinstance(error, MemoryError) else error}\n"
            log(cause)
            sys.exit(f"\n{cause}")
        except KeyboardInterrupt:
            log(f"{FAILED}Interrupted.\n")
            sys.exit(1)
        except Exception:
            log(f"{FAILED}{traceback.format_exc()}")
            raise
    log(f"{FINISHED}{time.perf_counter() - started:.2f} s{_peak_memory()}.\n")


def _peak_memory() -> str:
    if sys.platform != "linux":
        return ""
    from resource import RUSAGE_SELF, getrusage

    return f", with at most {getrusage(RUSAGE_SELF).ru_maxrss * 1024 // 10**6} MB"
