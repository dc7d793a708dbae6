"""Compare raw codes, and read the sets of them that recipes write."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Annotated

from pydantic import PlainValidator

from poststrat.core.names import as_seen

Code = Decimal | str
BLANK = "blank"
# A question gets this code in any of a poll's several files that lacks it.
ABSENT = "absent"

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?"
_CODE_NUMBER = re.compile(rf"(?!-0+$){_NUMBER}")
_RANGE = re.compile(rf"({_NUMBER})?\s*\.\.\s*({_NUMBER})?")


def as_code(value: object) -> Code:
    """Normalise a code, so that 010, 10 and 10.0 are one code, as are M and m."""
    text = as_seen(str(value)).casefold()
    # On a card, -0 is the punches - and 0, and no zero.
    return Decimal(text) if _CODE_NUMBER.fullmatch(text) else text or BLANK


def label_words(code: Code, label: str) -> list[str]:
    """List the words that can name a code: its label, and "male" if that is "1. Male"."""
    if not label:
        return []
    number, _, rest = label.partition(". ")
    forms = map(as_code, [label, rest] if as_code(number) == code else [label])
    return [form for form in forms if isinstance(form, str) and form not in (BLANK, ABSENT)]


def present(code: Code) -> Code | None:
    return None if code == BLANK else code


def positive(code: Code) -> Code | None:
    return code if isinstance(code, Decimal) and code > 0 else None


def not_negative(code: Code) -> Code | None:
    return code if code == 0 else positive(code)


def code_order(code: Code) -> tuple[bool, Code]:
    return isinstance(code, str), code


def show(code: Code) -> str:
    """Write a code as a recipe would."""
    return f"{code.normalize():f}" if isinstance(code, Decimal) else code


@dataclass(frozen=True)
class Span:
    """A span holds the numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal

    def __str__(self) -> str:
        ends = [show(end) if end.is_finite() else "" for end in (self.low, self.high)]
        return ends[0] if self.low == self.high else "..".join(ends)


@dataclass(frozen=True)
class CodeSet:
    """A set of codes holds numbers, ranges of numbers and words."""

    spans: tuple[Span, ...] = ()
    words: tuple[str, ...] = ()

    def __contains__(self, code: Code) -> bool:
        if isinstance(code, str):
            return code in self.words
        return any(span.low <= code <= span.high for span in self.spans)

    def subtracted_from(self, number: int) -> CodeSet:
        spans = (Span(number - span.high, number - span.low) for span in self.spans)
        return CodeSet(tuple(spans), self.words)

    def __str__(self) -> str:
        return ", ".join(map(str, [*self.spans, *self.words]))


def parse_codes(written: object) -> CodeSet:
    """Read one code, one range such as 18..29 or 65.., or a list of these."""
    spans, words = [], []
    for item in written if isinstance(written, list) else [written]:
        if not isinstance(item, str) or not item.strip():
            raise ValueError("fill in a code, a range such as 1..4, or a list such as [1, 3..5]")
        code = as_code(item)
        if isinstance(code, Decimal):
            spans.append(Span(code, code))
        elif (ends := _RANGE.fullmatch(code)) and any(ends.groups()):
            spans.append(Span(Decimal(ends[1] or "-inf"), Decimal(ends[2] or "inf")))
            if spans[-1].low > spans[-1].high:
                raise ValueError(f"the range {item} runs backwards")
        else:
            words.append(code)
    return CodeSet(tuple(spans), tuple(words))


Codes = Annotated[CodeSet, PlainValidator(parse_codes)]


def clashes(meanings: Iterable[tuple[str, CodeSet]]) -> list[str]:
    """Describe each code that is written more than once."""
    meanings = list(meanings)
    spans = [(name, span) for name, codes in meanings for span in codes.spans]
    words = [(name, word) for name, codes in meanings for word in codes.words]
    twice = []
    spans.sort(key=lambda named: named[1].low)
    # In this order, if any two spans meet then so do two neighbours.
    for (first, one), (second, two) in pairwise(spans):
        if two.low <= one.high:
            twice.append((str(Span(two.low, min(one.high, two.high))), first, second))
    words.sort(key=lambda named: named[1])
    twice += [(one, first, second) for (first, one), (second, two) in pairwise(words) if one == two]
    return [f"code {code} is mapped twice, to {one!r} and {two!r}" for code, one, two in twice]
