"""These are the largest inputs that are supported. docs/reference/limits.md lists them."""

from poststrat.core.errors import DataError

MOST_RESPONDENTS = 5_000_000
MOST_CELLS = 20_000_000
MOST_LEVELS = 100_000  # of one column; the United States has about 85,000 census tracts


def refuse_over(count: int, most: int, subject: str, unit: str, advice: str = "") -> None:
    """Stop past a limit: "<subject> has <count> <unit>, more than the limit of <most>."."""
    if count > most:
        message = f"{subject} has {count:,} {unit}, more than the limit of {most:,}. {advice}"
        raise DataError(message.rstrip())


# Files that are made for sharing hold no raw figure for fewer respondents.
SMALLEST_GROUP = 5
