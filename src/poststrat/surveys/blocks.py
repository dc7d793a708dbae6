"""Each block of a recipe says what the codes of one raw variable mean."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from poststrat.core.errors import listing
from poststrat.core.names import repeated
from poststrat.core.settings import Settings
from poststrat.surveys.codes import Codes, CodeSet, as_code, clashes

CODINGS = ("name", "postal", "fips", "icpsr", "gallup")
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
# Names become columns, formula terms and parts of file names.
Name = Annotated[str, StringConstraints(pattern=r"^\p{L}\w*$")]


class Variable(Settings):
    """A block names a raw variable, none of whose codes may have two meanings."""

    variable: Text = Field(description="The raw column, or a card and its columns such as 2/38.")

    def meanings(self) -> list[tuple[str, CodeSet]]:
        """Pair each set of codes in the block with its level, or else with its key."""
        keyed = [(key, value) for key, value in self if isinstance(value, CodeSet)]
        return [*getattr(self, "codes", {}).items(), *keyed]

    @model_validator(mode="after")
    def _each_code_once(self) -> Self:
        if found := clashes(self.meanings()):
            raise ValueError("; ".join(found))
        return self


class Filter(Variable):
    keep: Codes = Field(description="The codes of the rows to keep.")
    drop: Codes = Field(description="All the other codes.")


class Join(Settings):
    """A second public file has more variables of the same respondents."""

    source: Text = Field(description="Its name in config/sources.yaml.")
    key: Text = Field(description="Its column that identifies respondents.")
    to: Text = Field(description="The same column's name in the recipe's own file.")
    variables: list[Text] = Field(min_length=1, description="The columns to take from it.")


class Measured(Variable):
    """This variable's values are used as they stand, apart from the missing ones."""

    missing: Codes = Field(default=CodeSet(), description="The codes that stand for no value.")


class Clusters(Measured):
    within: Measured | None = Field(
        None,
        description="A variable within which the clusters are numbered, such as the design's "
        "stratum. A respondent who lacks it is in no cluster.",
    )


class LocalAreas(Measured):
    """This variable holds US congressional districts or counties."""

    lines: int | None = Field(
        None, description="The year whose boundaries the codes follow, if not the poll's."
    )


class Dates(Measured):
    format: Text | None = Field(
        default=None, description="How the dates are written, such as '%m/%d/%Y'."
    )

    @field_validator("format")
    @classmethod
    def _reads_what_it_writes(cls, form: str | None) -> str | None:
        try:
            if form:
                datetime.strptime(f"{datetime(2000, 10, 10, tzinfo=UTC):{form}}", form)
        except (ValueError, re.error):
            raise ValueError("write a format for strptime, such as '%m/%d/%Y'") from None
        return form


class Coded(Measured):
    """This variable's codes stand for levels."""

    codes: dict[Text, Codes] = Field(min_length=1, description="Each level's raw codes.")


class Override(Variable):
    """A second variable replaces a level, as Hispanic origin may replace race."""

    codes: dict[Text, Codes] = Field(
        min_length=1, description="The raw codes that give each new level."
    )
    unchanged: Codes = Field(description="The codes that leave the level as it is.")
    unless: list[Text] = Field(default_factory=list, description="Levels that are never replaced.")
    only: list[Text] = Field(
        default_factory=list, description="If given, the only levels that are replaced."
    )


class Demographic(Coded):
    overrides: list[Override] = Field(
        default_factory=list, description="Further variables that replace a level, in order."
    )
    from_birth_year: bool = Field(
        default=False, description="The variable is a year of birth, and the codes are ages."
    )
    combines: dict[Text, list[Text]] = Field(
        default_factory=dict,
        description="Levels that each stand for several of the frame's, as in {no_degree: [no_hs, "
        "hs, some_college]}. An analysis adds up its frame and any other polls to match.",
    )

    @property
    def levels(self) -> list[str]:
        added = [level for override in self.overrides for level in override.codes]
        return list(dict.fromkeys([*self.codes, *added]))

    @property
    def frame_levels(self) -> list[str]:
        return [part for level in self.levels for part in self.combines.get(level, [level])]

    @model_validator(mode="after")
    def _exceptions_are_levels(self) -> Self:
        named = [level for each in self.overrides for level in (*each.unless, *each.only)]
        if unknown := [level for level in named if level not in self.levels]:
            raise ValueError(f"an override names {listing(unknown)}; use {listing(self.levels)}")
        return self

    @model_validator(mode="after")
    def _combined_levels_are_apart(self) -> Self:
        if unknown := [level for level in self.combines if level not in self.levels]:
            raise ValueError(f"combines names {listing(unknown)}; use {listing(self.levels)}")
        if twice := repeated(self.frame_levels):
            raise ValueError(f"{listing(twice)} would be counted in two levels")
        return self


class AreaVariable(Coded):
    """Areas of any country go by their labels or values, unless there are `codes` or a `table`."""

    codes: dict[Text, Codes] = Field(default_factory=dict, description="Each area's raw codes.")
    coding: Text | None = Field(None, description="The table's column that holds the raw codes.")
    table: Path | None = Field(None, description="A file with the areas' names and raw codes.")

    @model_validator(mode="after")
    def _one_way_to_find_them(self) -> Self:
        if (self.coding is None) != (self.table is None) or (self.codes and self.table):
            raise ValueError("give codes, or a table and its coding, or neither")
        return self


class States(AreaVariable):
    """States are found by a column of the table of areas, or by the study's own codes."""

    @model_validator(mode="after")
    def _one_way_to_find_them(self) -> Self:
        if (self.coding is None) == (not self.codes):
            raise ValueError("give either coding or codes")
        if self.table is None and self.coding not in (None, *CODINGS):
            raise ValueError("without a table, coding is fips, icpsr, gallup, postal or name")
        return self


class DontKnow(Settings):
    codes: Codes = Field(description="The codes for not knowing.")
    counts_as: Text = Field(alias="as", description="`missing`, or the answer that they count as.")


class QuestionVariable(Coded):
    type: Literal["binary", "ordinal", "categorical", "scale", "continuous"] = Field(
        description="ordinal and categorical give each category's share, with and without an "
        "order. scale gives the mean of a few numbered points, and continuous of any number."
    )
    text: str = Field(default="", description="The wording, for reports.")
    codes: dict[Text, Codes] = Field(
        default_factory=dict,
        description="Each answer's raw codes. Ordered answers go from lowest to highest.",
    )
    values: Codes = Field(
        default=CodeSet(),
        description="For a scale or continuous question, the numbers to keep as they stand.",
    )
    dont_know: DontKnow | None = Field(
        description="A rule such as `{codes: 8, as: missing}`, or `none`."
    )

    def meanings(self) -> list[tuple[str, CodeSet]]:
        unsure = [("dont_know", self.dont_know.codes)] if self.dont_know else []
        return [*super().meanings(), *unsure]

    @property
    def answers(self) -> list[str]:
        """List the answers that a code can count as, in order."""
        rule = self.dont_know.counts_as if self.dont_know else "missing"
        return list(dict.fromkeys([*self.codes, *([] if rule == "missing" else [rule])]))

    @property
    def is_numeric(self) -> bool:
        return self.type in ("scale", "continuous")

    @property
    def has_categories(self) -> bool:
        return self.type in ("ordinal", "categorical")

    def columns(self, name: str) -> list[str]:
        """Name the survey's column for this question, or one for each category."""
        return [f"{name}_{each}" for each in self.answers] if self.type == "categorical" else [name]

    @field_validator("dont_know", mode="before")
    @classmethod
    def _none_is_said_outright(cls, rule: object) -> object:
        if rule != "none" and not isinstance(rule, dict):
            raise ValueError("write a rule such as {codes: 8, as: missing}, or none")
        return None if rule == "none" else rule

    @model_validator(mode="after")
    def _answers_suit_the_type(self) -> Self:
        if "missing" in self.codes:
            raise ValueError("missing goes beside codes, not among them")
        if self.is_numeric:
            if self.values.words or any(not isinstance(as_code(a), Decimal) for a in self.answers):
                raise ValueError(f"the answers to a {self.type} question are numbers")
            if not (self.values.spans or self.codes):
                raise ValueError(f"a {self.type} question needs values or codes")
        elif self.values != CodeSet():
            raise ValueError("only a continuous question or a scale has values")
        elif self.type == "binary" and not set(self.codes) == set(self.answers) == {"yes", "no"}:
            raise ValueError("the answers to a binary question are yes and no")
        elif len(self.codes) < 2:
            raise ValueError("give two or more categories")
        elif self.type == "ordinal" and self.answers != list(self.codes):
            raise ValueError("dont_know has no place in the order: count it as missing or a code")
        return self
