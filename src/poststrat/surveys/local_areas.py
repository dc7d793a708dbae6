"""Give a poll's congressional districts, counties and ZIP codes the codes that frames use."""

from decimal import Decimal

import pandas as pd

from poststrat.core.errors import DataError, listing
from poststrat.core.levels import district_seat, level_key, zip_code
from poststrat.frames.us.lines import current_county_code
from poststrat.frames.us.registry import postal_by_fips, us_level
from poststrat.surveys.blocks import LocalAreas, Measured
from poststrat.surveys.codes import Code, show
from poststrat.surveys.decoder import Decoder

# This stands for the state, in a code that gives only a number within it.
_UNSAID = "??"


def _district(code: Code) -> str | None:
    """Write a district as GA-01, with 00 for at large."""
    if isinstance(code, Decimal) and (code < 0 or code % 1):
        return None
    found = district_seat(show(code))
    if not found and (within := district_seat(f"AK {show(code)}")):
        found = _UNSAID, within[1]
    return found and f"{found[0]}-{int(found[1]):02}"


def _county(code: Code) -> str | None:
    """Write a county as GA-121."""
    digits = level_key(show(code))
    if not (digits.isdecimal() and Decimal(digits) % 1000 and len(digits) <= 5):
        return None
    state = postal_by_fips().get(digits.zfill(5)[:2]) if len(digits) > 3 else _UNSAID
    return state and f"{state}-{digits.zfill(5)[2:]}"


def decode_local_areas(
    level: str, block: LocalAreas, lines: int, states: "pd.Series[str]", decoder: Decoder
) -> pd.DataFrame:
    """Return each row's area and `state`. A full code fills any gap in `states`."""
    if level == "district":
        read, kind = _district, "a district of the states or DC, such as GA-01, 1301 or 1,"
    else:
        read, kind = _county, "the FIPS code of a county in the states or DC,"
    fault = f"neither {kind} nor declared missing"
    codes = decoder.decode(level, block.variable, read, block.missing, fault, measured=True)
    codes = codes.astype("str")
    named = codes.str[:2].where(lambda state: state != _UNSAID)
    where = f"Column {block.variable!r} of {decoder.origin}"
    if (apart := named.notna() & states.notna() & (named != states)).any():
        raise DataError(
            f"{where} puts {apart.sum():,} respondents in another state than their own, such as "
            f"one of {states[apart].iloc[0]} in {named[apart].iloc[0]}. Check the state's coding, "
            f"or leave out the recipe's state to go by the {level}."
        )
    states = states.fillna(named)
    if states.isna().all() and codes.notna().any():
        raise DataError(f"{where} has numbers within states, so the recipe needs a state.")
    codes = states + codes.str[2:]
    found = sorted(codes.dropna().unique())
    spelled = _districts(found, lines, where) if level == "district" else _counties(found, where)
    return pd.DataFrame({level: codes.map(spelled).astype("str"), "state": states})


def decode_zip_codes(block: Measured, decoder: Decoder) -> "pd.Series[str]":
    """Return five digits. People mistype them, so anything else is a gap, and is never shown."""
    codes = decoder.decode(
        "zip", block.variable, lambda code: zip_code(show(code)) or "", block.missing, measured=True
    )
    return codes.astype("str").where(codes != "")


def _districts(codes: list[str], lines: int, where: str) -> dict[str, str]:
    most, spelled, absent = us_level("district").seats_in(lines), {}, []
    for code in codes:
        state, number = code[:-3], int(code[-2:])
        spelled[code] = f"{state}-{max(number, 1):02}"
        if state in most and (number > most[state] or (number == 0 and most[state] > 1)):
            absent.append(code)
    if absent:
        raise DataError(
            f"{where} has the district {listing(absent)}, which did not exist in {lines}. If its "
            "codes follow another year's districts, give that year as the district's `lines`."
        )
    return spelled


def _counties(codes: list[str], where: str) -> dict[str, str]:
    """Keep the codes of any year's lines, as only an analysis of counties needs one year's."""
    fips = {state: code for code, state in postal_by_fips().items()}
    if strangers := sorted({code[:-4] for code in codes} - {*fips}):
        raise DataError(
            f"{where} has counties in {listing(strangers)}. `county` needs the postal codes of the "
            "states or DC, so give any other counties under `areas`."
        )
    return {code: current_county_code(fips[code[:2]] + code[3:]) for code in codes}
