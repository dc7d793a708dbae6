"""Define the command `poststrat inspect`. Heavy libraries load only when it runs."""

from pathlib import Path

import click

from poststrat.io.flags import reading_flags, take_reading


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--search", "-s", multiple=True, help="List variables whose name or labels say this.")
@click.option("--codes", "-c", multiple=True, help="Count the codes of this variable.")
@click.option(
    "--draft",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a recipe here, for you to confirm.",
)
@click.option("--question", "-q", multiple=True, help="A variable to draft as a question.")
@click.option("--member", multiple=True, help="The file to read inside a zip.")
@reading_flags()
@click.option("--cards", type=int, help="For fixed-width ASCII: the cards to a respondent.")
@click.option("--respondent-id", help="With --cards: the columns of the respondent's number.")
@click.option("--card-number", help="With --cards: the column of the card's number.")
def inspect(
    file: Path,
    search: tuple[str, ...],
    codes: tuple[str, ...],
    draft: Path | None,
    question: tuple[str, ...],
    member: tuple[str, ...],
    cards: int | None,
    **options: str | None,
) -> None:
    """List or search the variables of a raw poll FILE, count codes, or draft a recipe."""
    from poststrat.core.settings import validate
    from poststrat.surveys.card_layout import Cards
    from poststrat.surveys.drafting import write_draft
    from poststrat.surveys.inspection import code_counts, variable_list
    from poststrat.surveys.raw import RawFiles

    if question and not draft:
        raise click.UsageError("--question needs --draft. To count a variable's codes use --codes.")
    reading, layout = take_reading(options), None
    if cards is not None or any(options.values()):
        layout = validate(Cards, {"per_respondent": cards, **options}, "The card layout")
    files = RawFiles([file], member, reading, layout)
    if search or not (codes or draft):
        click.echo(variable_list(files, search))
    if codes:
        click.echo(code_counts(files, codes))
    if draft:
        write_draft(files, question, draft)
        click.echo(f"Wrote {draft}. Check it against the codebook, then delete its 'draft' line.")
