"""A rule asks a scheduler for memory and time through this module."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any


def needs(
    mem_mb: int, runtime: int | Callable[[Any], int], mem_per_input: int = 0
) -> dict[str, Any]:
    """Ask for a rule's MB for each thread, and its minutes. Each retry doubles both.

    `mem_per_input` adds that many times the size of the input, where users decide that size.
    """

    def memory(wildcards: object, input: Iterable[str], threads: int, attempt: int) -> int:
        # Snakemake's own size is unknown while another job of the group has yet to write an input.
        size = sum(path.stat().st_size for path in map(Path, input) if path.is_file())
        return threads * (mem_mb + mem_per_input * size // 10**6) << (attempt - 1)

    def minutes(wildcards: object, attempt: int) -> int:
        return (runtime(wildcards) if callable(runtime) else runtime) << (attempt - 1)

    # A profile limits the slots of one submission, and so how many grouped jobs run side by side.
    return {"mem_mb": memory, "runtime": minutes, "slots": 1}
