"""Two plain files, of area totals and of listed places, make a place table for any country."""

from pathlib import Path

import pandas as pd

from poststrat.core.columns import amounts, require
from poststrat.core.errors import DataError, listing
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.double_counting import margins_of_error, refuse_double_counting
from poststrat.frames.place_table import (
    PLACE_COLUMNS,
    Provenance,
    cell_variables,
    write_place_table,
)
from poststrat.frames.refusals import one_region_each, refuse, spelled_once
from poststrat.frames.sql_files import query
from poststrat.frames.survey_levels import named_levels
from poststrat.io.reading import read_table

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def harmonise_plain_tables(
    areas_csv: str | Path,
    places_csv: str | Path,
    output: str | Path,
    *,
    source: str,
    year: int,
    listed_from: int | None = None,
) -> None:
    """Write the place table of a country whose unlisted population is rural.

    Every place of `listed_from` people or more is listed; by default, from the smallest that is.
    """
    areas = read_table(areas_csv).dropna(how="all", axis="columns").rename(columns=str.lower)
    areas = areas.drop(columns=margins_of_error(areas))
    require(areas, ["state", "region", "n", *areas.columns], f"table {areas_csv}")
    areas = _checked(areas, areas_csv)
    variables = cell_variables(list(areas.columns))
    if reserved := sorted(
        {*PLACE_COLUMNS, "stratum", "position", "cell", "scheme", "uncounted", "is_imputed"}
        & {*areas} - {"state", "region"}
    ):
        raise DataError(f"{areas_csv} may not have a column called {listing(reserved)}.")
    required = ["state", "place", "population", "urban", *variables, "n"]
    places = _checked(read_table(places_csv, required, optional=["urbanized"]), places_csv)
    if "urbanized" not in places:
        places["urbanized"] = pd.Series(pd.NA, places.index, "boolean")
    _check_areas(areas, variables, areas_csv)
    _check_places(places, variables, places_csv)
    refuse(
        places,
        ~places["state"].isin(areas["state"]),
        ["state"],
        f"{places_csv} has an area that {areas_csv} lacks",
    )

    cells = pd.concat([areas[variables], places[variables]]).drop_duplicates()
    cells = cells.sort_values(variables, ignore_index=True).reset_index(names="cell")
    table = query(
        "plain_places",
        areas=areas.merge(cells, on=variables),
        places=places.merge(cells, on=variables),
    )
    table = table.join(cells.set_index("cell"), on="cell").drop(columns="cell")
    refuse(
        table,
        table["n"] < 0,
        ["state", *variables],
        f"The places in {places_csv} hold more people than their area does in {areas_csv}",
    )
    unlisted = table["method"] == "remainder"
    table = table.assign(
        source=source,
        year=year,
        region=table["state"].map(areas.groupby("state")["region"].first()),
        name=table["place"].mask(unlisted, "Outside listed places"),
        unlisted_below=pd.Series(listed_from or places["population"].min(), table.index).where(
            unlisted
        ),
    )
    totals = {"adults by state and cell": areas[["state", *variables, "n"]]}
    write_place_table(table, output, provenance=Provenance([["place", *variables]], totals))


def _checked(table: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    """Read counts as numbers, statuses as flags and levels as the vocabulary has them."""
    what = f"table {path}"
    vocabulary = demographic_levels()
    for column in table.columns:
        if column in ("n", "population"):
            table[column] = amounts(table, column, what)
            # A fraction is most likely 1.234 written for 1234.
            fraction = table[column] % 1 != 0
            refuse(table, fraction, [column], f"In {path}, counts of people must be whole numbers")
            continue
        table[column] = named_levels(table[[column]], what)[column]
        lowered, where = table[column].str.lower(), f"In {path}, the column {column!r}"
        if column in ("urban", "urbanized"):
            refuse(table, ~lowered.isin(_FLAGS), [column], f"{where} takes {listing(_FLAGS)}")
            table[column] = lowered.map(_FLAGS).astype("boolean")
        elif levels := vocabulary.get(column):
            refuse(table, ~lowered.isin(levels), [column], f"{where} takes {listing(levels)}")
            table[column] = lowered
        elif column != "place":
            spelled_once(table, column, path)
    return table


def _check_areas(areas: pd.DataFrame, variables: list[str], path: str | Path) -> None:
    if not variables:
        raise DataError(f"{path} has no demographic column, such as 'age'.")
    refuse_double_counting(areas[["state", *variables, "n"]], f"table {path}", ["state"])
    one_region_each(areas, path)


def _check_places(places: pd.DataFrame, variables: list[str], path: str | Path) -> None:
    place = ["state", "place"]
    refuse_double_counting(places[[*place, *variables, "n"]], f"table {path}", place)
    rows = places.groupby(place)
    for column in ("population", "urban", "urbanized"):
        varies = rows[column].transform("nunique") > 1
        refuse(places, varies, place, f"In {path}, {column!r} differs between rows of one place")
    crowded = rows["n"].transform("sum") > places["population"]
    refuse(places, crowded, place, f"In {path}, 'n' adds up to more than a place's 'population'")
