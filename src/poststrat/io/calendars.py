"""Read the dates that SPSS, Stata, SAS and R store as numbers."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from poststrat.io.dates import YEARS

DAY = 86_400


def seconds_since(origin: str, seconds: "pd.Series[float]") -> "pd.Series":
    """Convert seconds to dates and times, with none where the year is not among the YEARS."""
    start, *ends = (np.datetime64(x, "s") for x in (origin, str(YEARS.start), str(YEARS.stop)))
    first, last = ((end - start).astype(float) for end in ends)
    kept = seconds.where(seconds.between(first, last, inclusive="left")).to_numpy(float)
    return pd.Series(start + np.floor(kept).astype("timedelta64[s]"), seconds.index)


def dates_or_codes(stored: "pd.Series", dates: "pd.Series") -> "pd.Series":
    """Return the dates. If some stored values make none, write the others out beside those."""
    if dates.count() == stored.count():
        return dates
    written: pd.Series = dates.dt.strftime("%Y-%m-%d").astype(object)
    return written.fillna(stored.astype(object))


def _period_starts(numbers: "pd.Series[float]", to_a_year: int) -> "pd.Series":
    """Return the first days of Stata's weeks, months, quarters or half-years since 1960."""
    years, part = divmod(np.floor(numbers), to_a_year)
    # Stata's year has 52 weeks, the first of which starts on 1 January.
    months_each, days_each = (0, 7) if to_a_year == 52 else (12 // to_a_year, 0)
    months, days = 12 * years + part * months_each, part * days_each
    steps = months.where(months.abs() < 10**6).to_numpy().astype("timedelta64[M]")
    starts = (np.datetime64("1960-01") + steps) - np.datetime64("1960-01-01T00:00:00")
    return seconds_since("1960", days * DAY + starts / np.timedelta64(1, "s"))


# A calendar pairs each display format that marks dates with what its numbers mean.
Calendar = dict[str, Callable[["pd.Series[float]"], "pd.Series"]]
SPSS_DATE = "[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS"
_SAS_MOMENT = "(?i)DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]|(E|B|IS)8601D[NTXZ]|NLDATM"
_SAS_DAY = "(?i)(NL|WEEK|WORD)?DAT[EX]|MMDDYY|DDMMYY|YYM|MMYY|MONYY|YYQ|JULIAN|(E|B|IS)8601DA"
SPSS: Calendar = {SPSS_DATE: partial(seconds_since, "1582-10-14")}
SAS: Calendar = {
    _SAS_MOMENT: partial(seconds_since, "1960"),
    _SAS_DAY: lambda days: seconds_since("1960", days * DAY),
}
# Stata's years are left as they are.
STATA: Calendar = {
    "%-?t[cC]": lambda milliseconds: seconds_since("1960", milliseconds / 1000),
    "%-?t?d": SAS[_SAS_DAY],
    "%-?tw": partial(_period_starts, to_a_year=52),
    "%-?tm": partial(_period_starts, to_a_year=12),
    "%-?tq": partial(_period_starts, to_a_year=4),
    "%-?th": partial(_period_starts, to_a_year=2),
}
