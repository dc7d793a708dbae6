"""Read Parquet files. An index that pandas stored is a column if it has a name."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from poststrat.core.errors import DataError, listing
from poststrat.core.limits import refuse_over
from poststrat.io.bounds import MOST_BYTES
from poststrat.io.request import Contents, ReadRequest, renamed

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(request: ReadRequest) -> Contents:
    # Given a name, Arrow would take any colon in it for part of an address.
    with request.path.open("rb") as file:
        about = pyarrow.parquet.read_metadata(file)
        schema = about.schema.to_arrow_schema()
        # An index that counts in even steps is described, and not stored.
        indexes = (schema.pandas_metadata or {}).get("index_columns", [])
        counted = [each["name"] for each in indexes if isinstance(each, dict) and each["name"]]
        header = [name for name in schema.names if not _UNNAMED_INDEX.fullmatch(name)]
        header += [name for name in counted if name not in header]
        chosen, titles = request.choose(header), {name: "" for name in header if name.strip()}
        if not chosen:
            return Contents(pd.DataFrame(), titles)
        request.check_rows(about.num_rows, len(chosen))
        size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        refuse_over(size, MOST_BYTES, f"Unpacked, {request.name}", "bytes", "Save fewer columns.")
        stored = [name for name in schema.names if name in chosen.values()]
        if nested := [name for name in stored if pa.types.is_nested(schema.field(name).type)]:
            raise DataError(f"{request.name} has several values to a cell in {listing(nested)}.")
        table = pd.read_parquet(file, columns=stored)
    named = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(named).rename(columns=str)
    return Contents(renamed(table, chosen), titles)
