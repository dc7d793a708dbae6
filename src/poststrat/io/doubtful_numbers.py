"""Find cells that read as one number and may mean another, or none."""

import re

import pandas as pd

_LIST = re.compile(r"(0|[1-9]\d*)(,(0|[1-9]\d*))+")
# A tick-all question seldom has more boxes than this.
MOST_BOXES = 20
# Without any single answer, it takes this many different lists to rule out decimals.
FEWEST_LISTS = 6


def are_lists_of_codes(texts: "pd.Series[str]", decimal_comma_is_usual: bool) -> bool:
    """Say whether every cell with a comma could be a multiple-choice answer, such as "1,4"."""
    has_comma = texts.str.contains(",", regex=False)
    if not has_comma.any() or not all(map(_LIST.fullmatch, texts[has_comma])):
        return False
    if not texts[~has_comma].str.fullmatch(r"-?\d+").all():
        return False
    single = set(map(int, texts[~has_comma]))
    lists = [list(map(int, text.split(","))) for text in texts[has_comma]]
    if decimal_comma_is_usual:
        are_halves = all(codes[1:] in ([5], [25], [75]) for codes in lists)
        if are_halves or (not single and len(lists) < FEWEST_LISTS):
            return False
    return all(_could_be_ticks(codes, single, decimal_comma_is_usual) for codes in lists)


def _could_be_ticks(codes: list[int], single: set[int], in_order: bool) -> bool:
    unseen = set(codes) - single
    fits_boxes = all(1 <= code <= MOST_BOXES for code in unseen)
    is_ordered = codes == sorted(codes) or not unseen or not in_order
    return len(set(codes)) == len(codes) and fits_boxes and is_ordered


def has_dotted_thousands(texts: "pd.Series[str]") -> bool:
    """Say whether cells that could all be thousands, as 12.345 could, show signs of being so.

    No program writes 12.340 for one number and 950 for another, and numbers that are whole only
    when they are large are hardly of one kind.
    """
    is_dotted = texts.str.contains(".", regex=False)
    if not is_dotted.any():
        return False
    dotted, whole = texts[is_dotted].astype(float), texts[~is_dotted].astype(float).abs()
    whole = whole[whole != 0]
    if whole.empty:
        return False
    is_padded = texts[is_dotted].str.endswith("0").any() and whole.max() >= 100
    return bool(is_padded or whole.median() >= max(100, 10 * dotted.abs().median()))
