"""Look into a raw poll before writing its recipe."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from poststrat.surveys.codes import BLANK, Code, as_code, code_order, show
from poststrat.surveys.raw import Raw, RawFiles, value_labels

MOST_CODES_SHOWN = 120
MOST_LABELS_SHOWN = 3


def variable_list(files: RawFiles, searches: Sequence[str]) -> str:
    """List the variables whose name, title or labels hold any of the texts, or else all."""
    contents = files.describe()
    sought = [" ".join(text.casefold().split()) for text in searches]

    def matches(text: str) -> bool:
        return any(each in text.casefold() for each in sought)

    lines, found = [], 0
    width = max(map(len, contents.titles), default=0)
    for name, title in contents.titles.items():
        heading = f"{name:{width}}  {' '.join(title.split())}".rstrip()
        labels = value_labels(contents, name) if sought and name in contents.labels else {}
        hits = [f"{'':{width}}    {show(c)}  {text}" for c, text in labels.items() if matches(text)]
        if hits or not sought or matches(heading):
            lines += [heading, *hits[:MOST_LABELS_SHOWN]]
            found += 1
    return "\n".join([*lines, f"{found:,} of {len(contents.titles):,} variables"])


def code_counts(files: RawFiles, variables: Sequence[str]) -> str:
    """Tabulate each variable's codes, with their rows and labels."""
    variables = list(dict.fromkeys(variables))
    raw = files.read(variables)
    return "\n\n".join("\n".join([name, *count_lines(raw, name)]) for name in variables)


def counts(raw: Raw, variable: str) -> dict[Code, int]:
    """Count the rows of each code that occurs, in the order of the codes."""
    tally: Counter[Code] = Counter()
    for stored, rows in raw.rows[variable].value_counts(dropna=False).items():
        tally[BLANK if pd.isna(stored) else as_code(stored)] += rows
    return {code: tally[code] for code in sorted(tally, key=code_order) if tally[code]}


def count_lines(raw: Raw, variable: str, most: int = MOST_CODES_SHOWN) -> list[str]:
    labels = raw.labels[0][variable]
    lines = [
        f"{show(code):>8} {rows:>8,}  {labels.get(code, '')}".rstrip()
        for code, rows in counts(raw, variable).items()
    ]
    if len(lines) > most:
        # Missing codes are mostly the lowest or the highest.
        lines[most // 2 : -most // 2] = [f"{'':>8} and {len(lines) - most:,} more codes"]
    return [f"{'code':>8} {'rows':>8}  label", *lines]
