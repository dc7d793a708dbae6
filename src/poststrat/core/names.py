"""Names in the config are checked here, since they become parts of paths."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from poststrat.core.errors import listing


def words(text: str) -> list[str]:
    """Split text of any script into lower-case words, which may have hyphens inside them."""
    # Python's \w leaves out the marks with which many scripts write their vowels.
    signs = unicodedata.normalize("NFKC", text).lower()
    kept = "".join(x if x == "-" or unicodedata.category(x)[0] in "LMN" else " " for x in signs)
    return re.findall(r"[^ -]+(?:-[^ -]+)*", kept)


def as_seen(text: str) -> str:
    """Normalise accents, spaces and apostrophes, which programs store in different ways."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u2019", "'").split())


def repeated(names: list[str]) -> list[str]:
    return sorted({name for name in names if names.count(name) > 1})


def _no_repeats(names: list[str]) -> list[str]:
    if twice := repeated(names):
        raise ValueError(f"{listing(twice)} is listed twice")
    return names


# One name or path stands for a list of one.
OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str | Path) else given)
Unique = AfterValidator(_no_repeats)
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]
Names = Annotated[list[Name], Field(min_length=1), Unique, OneOrMore]
Columns = Annotated[list[str], Unique, OneOrMore]

# These are the parts that a column can play, besides the outcome and the area.
SINGLE_ROLES = (
    "time",
    "stratum",
    "cluster",
    "recalled",
    "party",
    "turnout",
    "treatment",
    "weights",
)
ROLES = (
    "demographics",
    "context",
    "region",
    "time",
    "stratum",
    "cluster",
    "coordinates",
    "recalled",
    "party",
    "treatment",
    "turnout",
    "weights",
    "nuisance",
)
