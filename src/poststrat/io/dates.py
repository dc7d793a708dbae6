"""Read dates as people type them, and put them in periods."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

import pandas as pd

from poststrat.core.columns import factorized, level_name, require, without_na
from poststrat.core.errors import DataError, listing

# A number that gives any other year is a code, such as 99, or a slip.
YEARS = range(1700, 2200)
# A spreadsheet counts days, with the time of day as a fraction. These are 1927 and 2173.
SPREADSHEET_DAYS = (10_000, 100_000)

# A typed date is matched without its time of day, weekday and ordinal ending, and with a space for
# each separator.
_BESIDE_THE_DAY = re.compile(
    r"(?<=\d)(t|,? (at )?|:(?=\d\d:\d\d:))\d\d?(:\d\d| ?[ap]\.?m).*|(?<=\d)(z|\+\d\d:?\d\d)$"
    r"|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b( of)?|(?<=\bsep)t\b"
)
_NAMED_MONTHS = ["%d %b %Y", "%b %d %Y", "%d%b%Y", "%Y %b %d", "%b %Y", "%d %b %y", "%b %d %y"]
_EVIDENT = ["%Y %m %d", *_NAMED_MONTHS, *(x.replace("%b", "%B") for x in _NAMED_MONTHS)]
_EVIDENT += ["%d%b%y", "%Y %m", "%m %Y", "%Y"]
# A column of numeric dates may keep to any of these orders. Each is named by an example.
_ORDERS = {"%m/%d/%Y": "%m %d %Y", "%d/%m/%Y": "%d %m %Y", "%y-%m-%d": "%y %m %d"}
# Opinion polls began in this year, which settles the century of a year of two digits.
_FIRST_POLL = 1935
# Each period has its name in pandas, and the ways to write a time that lies within one.
_DAYS, _MONTHS = r"\d{8}|\d{4}-\d\d-\d\d", r"\d{8}|\d{4}(-\d\d){1,2}"
_PERIODS = {
    "day": ("D", _DAYS),
    "week": ("W", _DAYS),
    "month": ("M", _MONTHS),
    "quarter": ("Q", _MONTHS),
    "year": ("Y", rf"{_MONTHS}|\d{{4}}"),
}


def typed_days(
    texts: Iterable[str], where: str, advice: str, beside: Iterable[str] = ()
) -> dict[str, datetime]:
    """Return the day of each text that is a date, as written and whatever its time zone.

    Day and month come in the order that reads the most `texts`, and then the most of those `beside`
    them. It is an error if two orders do as well and give different days.
    """
    own, others = ({x: _readings(_day_part(x)) for x in each} for each in (texts, beside))
    days = {x: {text: found[x] for text, found in own.items() if x in found} for x in _ORDERS}
    merit = {x: (len(days[x]), sum(x in found for found in others.values())) for x in _ORDERS}
    rivals = [order for order in _ORDERS if merit[order] == max(merit.values())]
    doubtful = [x for x in own if len({days[order].get(x) for order in rivals}) > 1]
    day_first = days["%d/%m/%Y"]
    if "%d/%m/%Y" in rivals and all("." in _day_part(x) and x in day_first for x in doubtful):
        # Those who write dates with dots put the day first.
        return day_first
    if doubtful:
        raise DataError(
            f"The dates in {where}, such as {min(doubtful)!r}, could be written as any of "
            f"{listing(rivals)}. {advice}"
        )
    return days[rivals[0]]


def _day_part(text: str) -> str:
    return _BESIDE_THE_DAY.sub("", " ".join(text.lower().split()))


@lru_cache(maxsize=100_000)
def _readings(written: str) -> dict[str, datetime]:
    """Return the day that a text means in each order that can read it."""
    words = " ".join(re.findall(r"[^\s,./-]+", written))
    if re.fullmatch(r"\d\d? \d\d? \d\d(\d\d)?", words):
        orders = list(_ORDERS)[: 3 if re.fullmatch(r"\d\d-\d\d-\d\d", written) else 2]
        year = "%Y" if words[-4:].isdigit() else "%y"
        days = {x: day_in(_ORDERS[x].replace("%Y", year), words) for x in orders}
        return {order: day for order, day in days.items() if day}
    day = next(filter(None, (day_in(form, words) for form in _EVIDENT)), None)
    return dict.fromkeys(_ORDERS, day) if day else {}


def day_in(form: str, text: str) -> datetime | None:
    """Read a text in a format of `strptime`, if it is a date in one of the YEARS."""
    try:
        day = datetime.strptime(text, form).replace(tzinfo=None)
    except ValueError:
        return None
    if "%y" in form:
        day = day.replace(year=_FIRST_POLL + (day.year - _FIRST_POLL) % 100)
    return day if day.year in YEARS else None


def as_days(column: "pd.Series", what: str, beside: Iterable[object] = ()) -> "pd.Series":
    """Return a column of times with no time of day, and with typed dates as 2024-03-15.

    Other numbers, ISO months and a column with no date in it stay as they are.
    """
    if column.dtype.kind == "M":
        return pd.Series(column.dt.tz_localize(None).dt.normalize())
    if column.dtype.kind == "f" and column.dropna().between(*SPREADSHEET_DAYS).all():
        return column // 1
    if column.dtype.kind != "O":
        return column
    column = without_na(column, what)
    codes, values = factorized(column, what)
    texts = [level_name(value) for value in values]
    if all(re.fullmatch(r"\d*\.?\d+|\d{4}-\d\d(-\d\d)?", text) for text in texts):
        return column
    where, advice = f"column {column.name!r} of the {what}", "Write them as 2024-03-15."
    if not (days := typed_days(texts, where, advice, map(str, beside))):
        return column
    if strangers := sorted({*texts} - {*days}):
        raise DataError(
            f"The dates in {where} include {listing(strangers, 5)}, which cannot be read as the "
            f"others are, such as {min(days)!r}. {advice}"
        )
    iso = pd.array([days[text].date().isoformat() for text in texts], "str")
    return pd.Series(iso.take(codes, allow_fill=True), column.index, name=column.name)


def with_days(
    table: pd.DataFrame, times: list[str], what: str, every: str | None = None
) -> pd.DataFrame:
    """Return a table whose columns of `times` are read `as_days`, and put `in_periods`."""
    require(table, times, what)
    return table.assign(**{x: in_periods(as_days(table[x], what), every, what) for x in times})


def in_periods(days: "pd.Series", every: str | None, what: str) -> "pd.Series":
    """Replace each date by the first day of its period. A week starts on Monday."""
    if every is None:
        return days
    (frequency, written), (codes, values) = _PERIODS[every], factorized(days, what)
    texts = pd.Series([level_name(value) for value in values], dtype="str")
    dates = pd.to_datetime(texts.where(texts.str.fullmatch(written)), "coerce", format="ISO8601")
    if len(strangers := texts[~dates.dt.year.isin(YEARS)]):
        raise DataError(
            f"Column {days.name!r} of the {what} has {listing(strangers, 5)}, which cannot be "
            f"placed in a {every}. Write dates as 2024-03-15, or leave `every` out."
        )
    starts = dates.dt.to_period(frequency).dt.start_time
    names = starts.astype(days.dtype) if days.dtype.kind == "M" else starts.dt.strftime("%Y-%m-%d")
    return pd.Series(names.array.take(codes, allow_fill=True), days.index, name=days.name)
