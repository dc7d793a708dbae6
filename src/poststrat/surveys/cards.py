"""Read fixed-width ASCII, in which each respondent has one or more lines ("cards")."""

import codecs
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from poststrat.core.errors import ConfigError, DataError, abridged, unreadable
from poststrat.core.limits import MOST_RESPONDENTS, refuse_over
from poststrat.io.archives import unpacked
from poststrat.io.bounds import check_loaded_size, count_lines
from poststrat.surveys.card_layout import Cards, Columns

ENDINGS = (".dat", ".asc", ".txt", "")
MOST_LINES = 50_000_000
MOST_FAULTS_SHOWN = 10
# A column is taken for the card number if it counts through the cards on nearly all of many lines.
LINES_AS_EVIDENCE = 40
SHARE_IN_STEP = 0.9


class Line(NamedTuple):
    number: int
    text: str


# A respondent is a list of cards in the layout's order, or a text on what is wrong with them.
Respondent = list[Line] | str


def read_cards(
    path: Path, layout: Cards, positions: Sequence[str], member: str | None = None
) -> tuple[pd.DataFrame, int]:
    """Return the punches at each position, and the number of respondents with faulty cards."""
    if faults := layout.faults(list(positions)):
        raise ConfigError("; ".join(faults))
    with unpacked(path, member, ENDINGS) as (file, name), unreadable(name, OSError):
        check_loaded_size(file.stat().st_size, name)
        most = min(MOST_RESPONDENTS * layout.per_respondent, MOST_LINES)
        refuse_over(count_lines(file, most), most, f"The start of {name}", "lines")
        lines = _lines(file, name, layout)
    found = list(_by_id(lines, layout) if layout.respondent_id else _in_order(lines, layout))
    whole = [cards for cards in found if not isinstance(cards, str)]
    faults = [fault for fault in found if isinstance(fault, str)]
    if faults and (layout.faulty == "stop" or not whole):
        raise DataError(_report(name, layout, faults))
    table, longest = {}, max(len(line.text) for line in lines)
    for position in positions:
        card, columns = layout.locate(position)
        if columns.last > longest:
            raise DataError(f"{name} has no position {position}: its lines end by {longest}.")
        fields = pd.Series([columns.of(cards[card].text) for cards in whole], dtype="str")
        table[position] = fields.map({field: _code(field) for field in fields.unique()})
    return pd.DataFrame(table, index=range(len(whole))), len(faults)


def _code(field: str) -> str | None:
    """Read a field. A blank after a punch shows as _, since "5 " may be 5, 50 or misplaced."""
    return field.lstrip().replace(" ", "_") or None


def _lines(path: Path, name: str, layout: Cards) -> list[Line]:
    # DOS ends a file with Ctrl-Z. In Latin-1, any byte is one column.
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n\x1a")
    lines = [Line(n, text.decode("latin-1")) for n, text in enumerate(content.splitlines(), 1)]
    if odd := next((line for line in lines if "\t" in line.text or "\0" in line.text), None):
        raise DataError(
            f"{name} is not fixed-width ASCII: line {odd.number} holds a tab or binary data."
        )
    # Where nothing else tells the cards apart, an empty line may be a card without punches.
    if layout.respondent_id or layout.card_number or layout.per_respondent == 1:
        lines = [line for line in lines if line.text.strip()]
    if not lines:
        raise DataError(f"{name} has no rows of data.")
    return lines


def _number(line: Line, columns: Columns) -> str:
    punches = columns.of(line.text).strip()
    return punches.lstrip("0") or punches[:1]


def _by_id(lines: list[Line], layout: Cards) -> Iterator[Respondent]:
    """Group lines by respondent's number. Without card numbers, each one's must be in order."""
    assert layout.respondent_id
    owned: dict[str, list[Line]] = {}
    for line in lines:
        owned.setdefault(_number(line, layout.respondent_id), []).append(line)
    for line in owned.pop("", []):
        yield f"line {line.number} has no respondent's number"
    for cards in owned.values():
        if layout.card_number:
            yield _numbered(cards, layout.card_number, layout)
        elif len(cards) != layout.per_respondent:
            fault = "missing" if len(cards) < layout.per_respondent else "doubled"
            yield f"{_where(cards)}: a card is {fault}, as this respondent has {len(cards)}"
        else:
            yield next(_repeats(cards), cards)


def _in_order(lines: list[Line], layout: Cards) -> Iterator[Respondent]:
    size = layout.per_respondent
    if columns := layout.card_number or _evident_card_number(lines, layout):
        ranks = {str(number): rank for rank, number in enumerate(layout.numbers)}
        # A respondent starts wherever the card number falls, or repeats when there is but one card.
        order = [ranks.get(_number(line, columns), size) for line in lines]
        starts = [True, *(size == 1 or after < before for before, after in pairwise(order))]
        for _, run in groupby(zip(accumulate(starts), lines, strict=True), key=lambda r: r[0]):
            yield _numbered([line for _, line in run], columns, layout)
        return
    if size > 1:
        yield from _repeats(lines)
    if spare := len(lines) % size:
        yield (
            f"line {lines[-spare].number}: the last respondent has {spare} of {size} cards, so "
            "one is missing or doubled at or before this line"
        )
    elif size > 1 and (empty := next((line for line in lines if not line.text), None)):
        yield f"line {empty.number} is empty: remove it, or put a space on it if it is a card"
    yield from (lines[start : start + size] for start in range(0, len(lines) - spare, size))


def _evident_card_number(lines: list[Line], layout: Cards) -> Columns | None:
    """Find the column that holds the card number, although the recipe does not name it."""
    numbers = list(map(str, layout.numbers))
    if len(numbers) == 1 or len(lines) < LINES_AS_EVIDENCE:
        return None
    steps = set(pairwise([*numbers, numbers[0]]))
    for index, punch in enumerate(lines[0].text):
        if punch in numbers and all(line.text[index : index + 1] in numbers for line in lines):
            in_step = sum(pair in steps for pair in pairwise(line.text[index] for line in lines))
            if in_step >= SHARE_IN_STEP * len(lines):
                return Columns(index + 1, index + 1)
    return None


def _numbered(cards: list[Line], columns: Columns, layout: Cards) -> Respondent:
    numbers = [_number(line, columns) for line in cards]
    expected = list(map(str, layout.numbers))
    if sorted(numbers) == sorted(expected):
        return [cards[numbers.index(number)] for number in expected]
    counts = Counter(numbers)
    faults = [f"card {number} is missing" for number in expected if not counts[number]]
    faults += [f"card {number} is doubled" for number in expected if counts[number] > 1]
    faults += [f"{number!r} is no card's number" for number in counts if number not in expected]
    return f"{_where(cards)}: {', '.join(faults[:3])}"


def _repeats(lines: list[Line]) -> Iterator[str]:
    for before, line in pairwise(lines):
        if line.text == before.text and line.text.strip():
            yield f"line {line.number} repeats the line before it, so a card is doubled"


def _where(cards: list[Line]) -> str:
    numbers = abridged([str(line.number) for line in cards], MOST_FAULTS_SHOWN)
    return f"line{'s' if len(cards) > 1 else ''} {numbers}"


def _report(name: str, layout: Cards, faults: list[str]) -> str:
    shown = abridged(faults, MOST_FAULTS_SHOWN, "\n  ")
    remedy = "set" if layout.respondent_id else "give respondent_id and card_number, and set"
    return (
        f"{name} does not have {layout.per_respondent} card(s) to each respondent:\n  {shown}\n"
        f"Check the layout against the codebook. Then mend the file, or {remedy} "
        "'faulty: drop' under cards to leave these respondents out."
    )
