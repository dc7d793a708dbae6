"""A result's record says how it was made. Users read it as `table.attrs`."""

from dataclasses import dataclass, field, fields
from typing import Any

from poststrat.estimators.spec import DEFAULT_LEVEL, checked_level
from poststrat.multilevel.families import Family
from poststrat.multilevel.outcomes.response import Response


@dataclass(frozen=True)
class Inputs:
    """`Inputs` holds what the checks found in a survey and frame."""

    left_out: dict[str, int] = field(default_factory=dict)  # respondents who lack each column
    unsampled: dict[str, list[str]] = field(default_factory=dict)  # levels with no respondent
    unweighted_polls: list[str] | None = None


@dataclass(frozen=True)
class Record:
    """A record describes a result. A field that is None does not apply, and is not in `attrs`."""

    family: Family
    level: float = DEFAULT_LEVEL
    categories: list[Any] | None = None
    scores: list[float] | None = None  # of the categories, where they are ordered
    method: str | None = None
    seed: int | None = None
    roles: dict[str, list[str]] = field(default_factory=dict)
    places: list[str] | None = None  # the levels and groups of areas, whether recorded or not
    inputs: Inputs = field(default_factory=Inputs)
    modelled_interactions: list[str] | None = None
    formula: str | None = None
    details: dict[str, Any] = field(default_factory=dict)  # the method's own, such as its sampler
    intervals: str | None = None  # which errors they allow for
    projected_from: str | None = None  # the level that the survey records, if it is coarser
    every: str | None = None  # the period that dates were grouped by
    states: list[str] | None = None  # of the United States, if they fall short of the nation
    contradicted: list[str] | None = None  # areas whose own respondents do not bear them out
    sentences: list[str] | None = None  # from the components, for a methods paragraph
    calibrated_to: str | None = None
    carry: float | dict[str, float] | None = None

    @classmethod
    def of(cls, response: Response, level: float) -> "Record":
        checked_level(level)
        if not response.family.has_categories:
            return cls(response.family, level)
        scores = response.scores.tolist() if response.family.is_ordered else None
        return cls(response.family, level, response.categories, scores)

    @property
    def width(self) -> int:
        """Each group has this many rows."""
        return len(self.categories or [None])

    @property
    def copies(self) -> list[str]:
        """Each level of these columns has a nation of its own."""
        return [*self.roles.get("time", []), *self.roles.get("treatment", [])]

    def as_attrs(self) -> dict[Any, Any]:
        flat: dict[str, Any] = {}
        for name in (each.name for each in fields(self)):
            value = getattr(self, name)
            if isinstance(value, Inputs):
                flat |= vars(value)
            else:
                flat |= value if name == "details" else {name: value}
        flat["family"] = self.family.name
        return {name: value for name, value in flat.items() if value is not None}
