"""Tell the reader of the estimates what recoding did to the raw rows."""

from collections.abc import Iterator

import pandas as pd

# Each entry has an item, a status, a number of rows and a note.
Account = list[tuple[str, str, int, str]]
# Rows whose poll had no weights get this status.
GIVEN_ONES = "given_ones"


def account_notes(survey: str, account: pd.DataFrame) -> Iterator[str]:
    """Yield a sentence on any rows that were dropped, and one on any polls without weights."""
    dropped = account[(account["status"] == "dropped") & (account["rows"] > 0)]
    if len(dropped):
        read = account.loc[account["status"] == "read", "rows"].item()
        causes = "; ".join(f"{x['rows']:,} ({x['note']})" for x in dropped.to_dict("records"))
        yield f"Recoding {survey} dropped {dropped['rows'].sum():,} of {read:,} rows: {causes}."
    for entry in account[account["status"] == GIVEN_ONES].to_dict("records"):
        yield f"In {survey}, {entry['rows']:,} respondents have a weight of one: {entry['note']}."
