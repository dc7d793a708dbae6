"""Tasks are spread over processes that share one large set of inputs."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_work: Callable[[Any], Any]


def in_processes(
    work: Callable[[Task], Result], tasks: Sequence[Task], processes: int
) -> Iterator[Result]:
    """Yield the results in the tasks' order. `work` and its data reach each process once."""
    processes = min(processes, len(tasks))
    if processes < 2:
        yield from map(work, tasks)
        return
    # A fork has the libraries and tables already, but is safe only on Linux.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (work,))
    try:
        yield from pool.map(_do, tasks)
    except BrokenProcessPool:
        raise MemoryError from None  # the usual reason for which a process is killed
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _do(task: object) -> Any:
    return _work(task)


def _end_with_parent() -> None:
    """Exit with the parent, or a pool's processes would wait for ever on one that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
