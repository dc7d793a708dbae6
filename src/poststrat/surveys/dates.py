"""Decode the dates of interviews."""

from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial

import pandas as pd

from poststrat.io.dates import SPREADSHEET_DAYS, day_in, typed_days
from poststrat.surveys.blocks import Dates
from poststrat.surveys.codes import Code, as_code, show
from poststrat.surveys.decoder import Decoder, Meaning

# This format counts days as Excel does, so that 44138 is 3 November 2020.
SPREADSHEET = "excel"


def decode_dates(block: Dates, decoder: Decoder) -> "pd.Series":
    stored = decoder.rows[block.variable]
    if pd.api.types.infer_dtype(stored) in ("date", "datetime", "datetime64"):
        days = pd.to_datetime(stored).dt.tz_localize(None).dt.normalize()
        declared = [x for x in days.dropna().unique() if f"{x:%Y-%m-%d}" in block.missing]
        return days.mask(days.isin(declared))
    date_of = partial(_date, block.format) if block.format else _typed(block, stored)
    fault = f"neither written as {block.format or 'dates in one order'} nor declared missing"
    if stored.dtype.kind in "iuf" and not block.format:
        fault += f" (for a spreadsheet's day numbers, write `format: {SPREADSHEET}`)"
    return decoder.decode("date", block.variable, date_of, block.missing, fault, measured=True)


def _typed(block: Dates, stored: "pd.Series") -> Meaning:
    texts = [show(x) for x in map(as_code, stored.dropna().unique()) if x not in block.missing]
    advice = "Give one as the format of the recipe's date."
    days = typed_days(texts, f"column {block.variable!r}", advice)
    return lambda code: days.get(show(code))


def _date(form: str, code: Code) -> datetime | None:
    if form == SPREADSHEET:
        is_day = isinstance(code, Decimal) and SPREADSHEET_DAYS[0] < code < SPREADSHEET_DAYS[1]
        return datetime(1899, 12, 30) + timedelta(int(code)) if is_day else None
    if isinstance(code, Decimal):
        # Digits alone lose their leading zero in a numeric column, and 1121980 is then two dates.
        code = show(code).zfill(len(f"{datetime(2000, 10, 10):{form}}"))
    return day_in(form, code)
