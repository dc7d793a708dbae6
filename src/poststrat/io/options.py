"""Say how to read a file, where the file leaves that open. The Snakefile imports this."""

from typing import Literal

from pydantic import Field, field_validator

from poststrat.core.settings import Settings
from poststrat.io.flags import HELP


class Reading(Settings):
    """These are keys of a recipe or a user's frame, and options of `inspect` and `estimate`."""

    sheet: str | None = Field(default=None, description=HELP["sheet"])
    encoding: str | None = Field(default=None, description=HELP["encoding"])
    skip: int | None = Field(default=None, ge=0, le=10_000, description=HELP["skip"])
    header_rows: int | None = Field(default=None, ge=1, le=20, description=HELP["header_rows"])
    decimal: Literal[".", ","] | None = Field(default=None, description=HELP["decimal"])

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("name an encoding, such as utf-8, cp1252 or mac_roman") from None
        return name
