"""Offer the settings of `Reading` on the command line. This loads nothing heavy."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from poststrat.io.options import Reading

Command = Callable[..., None]
HELP = {
    "sheet": "The sheet of a workbook, or the table of an R file.",
    "encoding": "The encoding of text, such as cp1251.",
    "skip": "The number of rows above the header.",
    "header_rows": "The number of rows of the header. The first has the names.",
    "decimal": "The decimal mark, a point or a comma.",
}


def reading_flags(part: str = "") -> Callable[[Command], Command]:
    """Add `--skip` and the rest; or, for the `part` "frame", `--frame-skip`."""

    def decorate(command: Command) -> Command:
        for name, text in reversed(HELP.items()):
            flag = name.replace("_", "-")
            names = f"--{part}-{flag}" if part else f"--{flag}"
            shown = f"As --{flag}, for the {part}." if part else text
            command = click.option(names, help=shown)(command)
        return command

    return decorate


def take_reading(options: dict[str, Any], part: str = "") -> "Reading":
    """Remove those options from a command's, and check them."""
    from poststrat.core.settings import validate
    from poststrat.io.options import Reading

    given = {name: options.pop(f"{part}_{name}".lstrip("_"), None) for name in HELP}
    return validate(Reading, given, f"How to read the {part or 'file'}")
