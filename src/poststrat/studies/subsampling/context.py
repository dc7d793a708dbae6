"""These state covariates come with the large surveys."""

from pathlib import Path

import pandas as pd

from poststrat.io.rfiles import read_r_table
from poststrat.studies.outputs import Stored

BH_COVARIATES = ["pvote", "religcon", "urban", "unemp", "hispanics", "white"]
CCES_COVARIATES = {
    "kerry.04": "kerry_04",
    "p.relig.full": "religcon",
    "p.metroarea": "metro",
    "adjinc.cap": "income",
    "pblack": "black",
    "phisp": "hispanics",
}


def survey_context(path: str | Path, states: Stored) -> pd.DataFrame:
    """Read the six state covariates of a large survey, and add the states' coordinates."""
    table = read_r_table(path).rename(columns=CCES_COVARIATES)
    names = BH_COVARIATES if "pvote" in table else list(CCES_COVARIATES.values())
    return (
        table[["state", *names]]
        .drop_duplicates()
        .merge(states[["state", "lat", "lon"]].drop_duplicates())
    )
