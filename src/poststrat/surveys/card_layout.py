"""Describe the cards of a fixed-width file, whose columns are counted from 1."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PlainValidator, model_validator

from poststrat.core.errors import listing
from poststrat.core.settings import Settings

MOST_CARDS = 999
_COLUMNS = re.compile(r"([0-9]{1,5})(?:\s*(?:-|\u2013|\.\.)\s*([0-9]{1,5}))?")


@dataclass(frozen=True)
class Columns:
    first: int
    last: int

    def of(self, line: str) -> str:
        """Return the punches in these columns. A trimmed line is blank beyond its end."""
        return line[self.first - 1 : self.last].ljust(self.last - self.first + 1)


def parse_columns(written: object) -> Columns:
    if found := _COLUMNS.fullmatch(str(written).strip()):
        first, last = int(found[1]), int(found[2] or found[1])
        if 1 <= first <= last:
            return Columns(first, last)
    raise ValueError("write a column such as 38, or the first and last such as 38-39, from 1")


ColumnRange = Annotated[Columns, PlainValidator(parse_columns)]


class Cards(Settings):
    per_respondent: int = Field(
        ge=1, le=MOST_CARDS, description="How many cards each respondent has."
    )
    respondent_id: ColumnRange | None = Field(
        default=None, description="The columns of the respondent's number, such as 1-4."
    )
    card_number: ColumnRange | None = Field(
        default=None, description="The column of the card's number."
    )
    numbered: list[NonNegativeInt] | None = Field(
        default=None, description="What the codebook calls each card, if not 1, 2 and on."
    )
    faulty: Literal["stop", "drop"] = Field(
        default="stop",
        description="What to do with a respondent who has a card missing or doubled.",
    )

    @property
    def numbers(self) -> list[int]:
        """List the codebook's number for each card, in the order of the file."""
        return self.numbered or list(range(1, self.per_respondent + 1))

    def locate(self, position: str) -> tuple[int, Columns]:
        """Return the card, counted from 0, and the columns that `2/38-39` stands for."""
        card, slash, columns = position.rpartition("/")
        if not slash and self.per_respondent == 1:
            return 0, parse_columns(columns)
        if not re.fullmatch("[0-9]{1,5}", card.strip()):
            raise ValueError("write the card and its columns, such as 2/38 or 2/38-39")
        if int(card) not in self.numbers:
            raise ValueError(f"the cards are {listing(self.numbers)}")
        return self.numbers.index(int(card)), parse_columns(columns)

    def faults(self, positions: list[str]) -> list[str]:
        """Say what is wrong with each position that cannot be located."""
        found = []
        for position in positions:
            try:
                self.locate(position)
            except ValueError as error:
                found.append(f"{position!r} is no position on the cards: {error}")
        return found

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if not len(self.numbers) == len(set(self.numbers)) == self.per_respondent:
            raise ValueError(f"numbered must list {self.per_respondent} different cards")
        if self.faulty == "drop" and not self.respondent_id:
            raise ValueError("to drop a respondent with faulty cards, give respondent_id")
        return self
