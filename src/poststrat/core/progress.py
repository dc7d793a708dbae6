"""Long loops show a progress bar, which scripts, logs and quick calls never see."""

import sys
from collections.abc import Iterable, Iterator, Sized
from threading import Lock
from typing import TypeVar

QUIET_SECONDS = 2.0
_SHOWING = Lock()

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items. Of nested loops, the outermost that has several items gets the bar."""
    total = len(items) if total is None and isinstance(items, Sized) else total
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if total == 1 or not is_watched or not _SHOWING.acquire(blocking=False):
        yield from items
        return
    from tqdm import tqdm

    try:
        yield from tqdm(items, label, total, leave=False, delay=QUIET_SECONDS)
    finally:
        _SHOWING.release()
