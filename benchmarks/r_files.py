"""CPU time and memory of reading the mirror's largest R tables, with our parser and rdata's own.

    POSTSTRAT_MIRROR=... python benchmarks/r_files.py

Both feed the same conversion to pandas, so the gap is what extending rdata's private class gains.
"""

import os
import resource
import time
from pathlib import Path

import rdata
from recode import alone

from poststrat.io import rfiles

FILES = ["cces.rda", "nationscape.rds", "acsagetable.rda", "timeseries_2016.rda", "*.cdp.rda"]


def measure(pattern: str, is_plain: bool) -> str:
    if is_plain:
        rfiles.parse = lambda path, _name: rdata.parser.parse_file(path)
    start = time.process_time()
    rows = sum(
        len(rfiles.read_r_table(x)) for x in Path(os.environ["POSTSTRAT_MIRROR"]).rglob(pattern)
    )
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{rows:,} rows, {time.process_time() - start:.1f} s, {megabytes:,.0f} MB"


if __name__ == "__main__":
    print("| Files | Ours | rdata's |\n|---|---|---|")
    for pattern in FILES:
        print(f"| {pattern} | {alone(measure, pattern, False)} | {alone(measure, pattern, True)} |")
