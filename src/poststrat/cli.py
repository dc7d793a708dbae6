"""The `poststrat` command. Heavy libraries load inside the commands that use them."""

import json
import shlex
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from poststrat.core.errors import PoststratError
from poststrat.core.imports import loading_libraries
from poststrat.core.roles import ROLES
from poststrat.io.flags import reading_flags, take_reading
from poststrat.surveys.inspect_command import inspect

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: click.echo(f"Warning: {text}", err=True)
            try:
                return super().invoke(ctx)
            except (PoststratError, OSError) as error:
                raise click.ClickException(str(error)) from None
            except MemoryError:
                raise click.ClickException("There is not enough memory for this input.") from None


def _names(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _role_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, role in reversed(ROLES.items()):
        kind: dict[str, Any] = {"callback": _names, "metavar": "A,B"} if role.takes_several else {}
        command = click.option(f"--{name}", help=role.meaning, **kind)(command)
    return command


@click.group(cls=_Commands)
@click.version_option(package_name="poststrat")
def main() -> None:
    """State-level opinion estimates from national polls."""


main.add_command(inspect)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[TARGET] [OPTIONS]...")
def run(arguments: tuple[str, ...]) -> None:
    """Build a workflow TARGET in this folder. Any options go to Snakemake.

    The target estimates runs your own study. The others include demo (the default), fetch, frames,
    paper, surveys, validate_elections and replicate. On a cluster, add --profile slurm.
    """
    with loading_libraries():
        from poststrat.launch import launch

    launch(arguments)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option(
    "--example",
    type=click.Choice(["gallup", "today"]),
    help="A synthetic poll: Gallup's cards of 1980 (the default), or a CSV of 2024 with districts.",
)
@click.option("--from", "file", type=FILE, help="Your own poll, to draft a recipe for.")
@click.option("--question", "-q", multiple=True, help="With --from: a variable to estimate.")
@click.option("--year", type=int, help="With --from: the year of the poll.")
@reading_flags()
def init(
    folder: Path,
    example: str | None,
    file: Path | None,
    question: tuple[str, ...],
    year: int | None,
    **options: Any,
) -> None:
    """Write a study folder, on a synthetic poll or your own. Nothing is overwritten."""
    from poststrat.analysis.starter.folder import OWN_RECIPE, write_own_study, write_study
    from poststrat.surveys.raw import RawFiles

    if file and example:
        raise click.UsageError("Give --example or --from, and not both.")
    if file:
        files = RawFiles([file], (), take_reading(options), None)
        written = write_own_study(folder, files, question, year)
    elif question or year or any(value is not None for value in options.values()):
        raise click.UsageError("Those options describe your own poll, so they need --from.")
    else:
        written = write_study(folder, example or "gallup")
    for path in written:
        click.echo(path)
    first = f"check {folder / OWN_RECIPE} against the codebook, then " if file else ""
    click.echo(f"\nNext: {first}cd {shlex.quote(str(folder))} && poststrat run estimates")


@main.command()
def check() -> None:
    """Check this folder's config, recipes and levels, without fitting or downloading."""
    from poststrat.analysis.checking.study import check_study
    from poststrat.studies.config import WorkflowConfig

    found = check_study(WorkflowConfig)
    for note in dict.fromkeys(found.notes):
        click.echo(f"Note: {note}")
    for problem, where in found.problems.items():
        click.echo(f"Problem: {where}{problem}", err=True)
    if found.problems:
        sys.exit(1)
    click.echo("No problems found.")


@main.command()
@click.argument("survey", type=FILE)
@click.argument("frame", type=FILE)
@click.option("--outcome", required=True, help="The survey's column to estimate.")
@click.option("--area", required=True, help="The column of areas, such as state.")
@click.option("--method", required=True, help="Such as direct, mrp, cmrp, srp or auto.")
@_role_options
@click.option("--count", help="The frame's column of counts or person weights; by default n.")
@click.option("--add-up", is_flag=True, help="Add up frame rows that the model cannot tell apart.")
@click.option("--history", type=FILE, help="Earlier results: the area, year and value.")
@click.option("--known", type=FILE, help="True results: the area, and a question's column.")
@click.option("--learners", callback=_names, help="For srp: which learners to stack.")
@click.option("--year", type=int, help="The year of the survey.")
@click.option("--by", callback=_names, help="The groups to estimate; by default the areas.")
@click.option("--states", callback=_names, help="US postal codes, or all; by default those polled.")
@click.option("--family", help="binomial, gaussian, scale, ordinal or categorical.")
@click.option("--categories", callback=_names, help="Answers in words, from lowest to highest.")
@click.option("--term", "terms", multiple=True, help="A further term, such as '(0 + x | state)'.")
@click.option("--neighbours", type=FILE, help="Areas that touch: as pairs, or as a matrix.")
@click.option("--prior", "priors", nargs=2, multiple=True, help="Such as: x 'normal(0, 1)'.")
@click.option("--poll-error", type=float, help="A poll's own error, such as 0.02 or 0.")
@click.option("--level", type=float, help="Of the intervals; by default 0.9.")
@click.option("--inference", type=click.Choice(["posterior", "ml"]))
@click.option("--as-published", is_flag=True, help="Keep a paper's exact model, to replicate it.")
@click.option("--draws", type=int)
@click.option("--seed", type=int)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv or .parquet file; by default, CSV goes to the terminal.",
)
@click.option(
    "--save-draws",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .parquet file for the joint draws.",
)
@reading_flags()
@reading_flags("frame")
def estimate(
    survey: Path, frame: Path, output: Path | None, save_draws: Path | None, **options: Any
) -> None:
    """Estimate one question from a clean SURVEY file and a FRAME file."""
    from poststrat.estimators.files import (
        check_output,
        estimate_from_files,
        notes_on,
        write_estimates,
    )

    inputs = [survey, frame, options["history"], options["known"], options["neighbours"]]
    check_output(output, inputs)
    check_output(save_draws, [*inputs, output], [".parquet"])
    options["priors"] = dict(options["priors"])
    given = {name: value for name, value in options.items() if value is not None}
    result = estimate_from_files(survey, frame, **given)
    click.echo(json.dumps(result.table.attrs, ensure_ascii=False), err=True)
    for note in notes_on(result.record):
        click.echo(f"Note: {note}", err=True)
    if save_draws:
        result.save_draws(save_draws)
    write_estimates(result.table, output or sys.stdout)
