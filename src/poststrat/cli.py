"""This module defines the `poststrat` command. Heavy libraries load only where they are used."""

import json
import shlex
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import click

from poststrat.commands import COMMANDS, FILE, OUTPUT, output_option, write_table
from poststrat.core.errors import PoststratError
from poststrat.core.imports import loading_libraries
from poststrat.core.names import SINGLE_ROLES
from poststrat.estimators.spec import ESTIMATE_OPTIONS, FIT_OPTIONS, FRAME_OPTIONS, TABLES, Spec
from poststrat.io.flags import Command, reading_flags, take_reading
from poststrat.surveys.inspect_command import inspect

if TYPE_CHECKING:
    from poststrat.estimators.results.estimates import Estimates

_save_draws = click.option(
    "--save-draws", type=OUTPUT, help="A .csv, .dta or .parquet file for the joint draws."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: click.echo(f"Warning: {text}", err=True)
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise  # Click ends quietly when the reader has gone, as `head` does.
            except (PoststratError, OSError) as error:
                raise click.ClickException(str(error)) from None
            except MemoryError:
                raise click.ClickException("There is not enough memory for this input.") from None


def _names(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _spec_options(*names: str, **meanings: str) -> Callable[[Command], Command]:
    """Add an option for some fields of `Spec`, each of the kind that it calls for."""
    special: dict[str, tuple[str, dict[str, Any]]] = {
        "terms": ("--term", {"multiple": True}),
        "priors": ("--prior", {"nargs": 2, "multiple": True, "metavar": "TERM PRIOR"}),
    }

    def decorate(command: Command) -> Command:
        for name in reversed([x for x in names if x != "variants"]):
            field = Spec.model_fields[name]
            flag, kind = special.get(name) or (
                f"--{name.replace('_', '-')}",
                _kind(name, field.annotation),
            )
            about = meanings.get(name, field.description or "").replace("`", "")
            option = click.option(flag, name, help=about, required=field.is_required(), **kind)
            command = option(command)
        return command

    return decorate


def _kind(name: str, annotation: Any) -> dict[str, Any]:
    kinds = [annotation, *get_args(annotation)]
    if name in TABLES:
        return {"type": FILE}
    if annotation is bool:
        return {"is_flag": True}
    if choices := next((get_args(x) for x in kinds if get_origin(x) is Literal), None):
        return {"type": click.Choice(choices)}
    if name in (*SINGLE_ROLES, "counts", "zip"):
        return {}
    if annotation is Any or any("list" in str(x) for x in kinds):
        return {"callback": _names, "metavar": "A,B"}
    return {"type": next(x for x in (int, float, str) if x in kinds)}


@click.group(cls=_Commands)
@click.version_option(package_name="poststrat")
def main() -> None:
    """Opinion estimates for states, districts and counties from national polls."""


for each in (inspect, *COMMANDS):
    main.add_command(each)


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
@_spec_options("outcome", "area", "method", *ESTIMATE_OPTIONS)
@output_option
@_save_draws
@click.option(
    "--save-effects", type=OUTPUT, help="With --treatment, a file for each arm's effects."
)
@click.option("--control", help="The arm that they are measured from; by default, control.")
@reading_flags()
@reading_flags("frame")
def estimate(
    survey: Path,
    frame: Path,
    output: Path | None,
    save_draws: Path | None,
    save_effects: Path | None,
    control: str | None,
    **options: Any,
) -> None:
    """Estimate one question from a clean SURVEY file and a FRAME file."""
    from poststrat.estimators.files import check_output, effects, estimate_from_files

    if (save_effects and not options["treatment"]) or (control and not save_effects):
        raise click.UsageError("--control needs --save-effects, which needs --treatment.")
    inputs = [survey, frame, *(options[name] for name in TABLES)]
    check_output(output, inputs)
    check_output(save_draws, [*inputs, output])
    check_output(save_effects, [*inputs, output, save_draws])
    result = estimate_from_files(survey, frame, **_given(options))
    _tell(result)
    if save_effects:
        write_table(effects(result, control or "control"), save_effects)
    if save_draws:
        result.save_draws(save_draws)
    write_table(result.table, output)


@main.command()
@click.argument("formula")
@click.argument("areas", type=FILE)
@click.argument("survey", type=FILE)
@click.argument("frame", type=FILE)
@_spec_options("outcome", "area", "method", *ESTIMATE_OPTIONS)
@click.option("--linear", is_flag=True, help="Fit no logit, even to 0 and 1.")
@output_option
@reading_flags()
@reading_flags("frame")
@reading_flags("areas")
def regress(output: Path | None, **options: Any) -> None:
    """Fit a FORMULA, as in 'policy ~ estimate + income', to a file of AREAS.

    Its term `estimate` is true opinion, which a SURVEY and FRAME measure as in that command.
    """
    from poststrat.estimators.files import check_output
    from poststrat.estimators.regression.files import regress_from_files

    check_output(output, [options[name] for name in ("areas", "survey", "frame", *TABLES)])
    result, table = regress_from_files(**_given(options))
    _tell(result, {"estimates": result.table.attrs, "regression": table.attrs})
    write_table(table, output)


@main.command()
@click.argument("formula")
@click.argument("survey", type=FILE)
@click.argument("frame", type=FILE, required=False)
@_spec_options(
    *FIT_OPTIONS,
    *FRAME_OPTIONS,
    by="The frame's groups to estimate. By default it is estimated as a whole.",
    nuisance="Columns of the formula, such as the firm, whose effects are house effects.",
    cluster="The formula's column of sampling clusters, whose effects are averaged over.",
)
@click.option("--partial", is_flag=True, help="The frame may cover only part of the survey.")
@output_option
@_save_draws
@click.option("--save-model", type=OUTPUT, help="A file for the model, which holds the answers.")
@reading_flags()
@reading_flags("frame")
def fit(
    formula: str,
    survey: Path,
    frame: Path | None,
    output: Path | None,
    save_draws: Path | None,
    save_model: Path | None,
    **options: Any,
) -> None:
    """Fit a FORMULA, as in 'y ~ x + (1 | state)', to a clean SURVEY file.

    The table and draws are of the model's terms. With a FRAME file, they are of its groups.
    """
    from poststrat.estimators.files import check_output, fit_from_files

    if not frame and (needless := [x for x in (*FRAME_OPTIONS, "partial") if options[x]]):
        raise click.UsageError(f"--{needless[0]} is for poststratifying, so it needs a FRAME.")
    inputs = [survey, frame, options["neighbours"]]
    check_output(output, inputs)
    check_output(save_draws, [*inputs, output])
    check_output(save_model, [*inputs, output, save_draws], endings=())
    model, result = fit_from_files(formula, survey, frame, **_given(options))
    if result:
        click.echo(f"{model}\n", err=True)
        _tell(result)
    if save_model:
        model.save(save_model)
    if save_draws:
        (result or model).save_draws(save_draws)
    write_table(result.table if result else model.summary(), output)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    return given | {"priors": dict(options["priors"])}


def _tell(result: "Estimates", record: dict[Any, Any] | None = None) -> None:
    from poststrat.estimators.files import notes_on

    click.echo(json.dumps(record or result.table.attrs, ensure_ascii=False), err=True)
    for note in notes_on(result.record):
        click.echo(f"Note: {note}", err=True)
