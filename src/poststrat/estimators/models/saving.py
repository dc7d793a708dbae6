"""A fitted model as a file: a zip of JSON, Parquet and NumPy arrays. Opening one runs no code."""

import json
import zipfile
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import factor
from poststrat.core.errors import DataError
from poststrat.estimators.results.record import Inputs
from poststrat.estimators.specification import Specification
from poststrat.io.storage import atomic
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.families import FAMILIES
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import parse
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.structures.neighbours import Neighbours

MODEL_FORMAT = 1
MOST_BYTES = 10**10
_OPTIONS = ("priors", "inference", "nets_weights", "draws", "seed", "level")
_ANSWERS = ("total", "respondents", "weight")


def write_model(model: Specification, path: str | Path) -> None:
    """Of the survey, it keeps the answers, the weights and the model's own columns."""
    response, neighbours = model.response, model.neighbours
    arrays = {name: getattr(response, name) for name in _ANSWERS}
    about: dict[str, Any] = {name: getattr(model, name) for name in _OPTIONS}
    about |= {
        "format_version": MODEL_FORMAT,
        "formula": str(model.formula),
        "family": response.family.name,
        "labels": response.labels,
        "log_constant": response.log_constant,
        "inputs": asdict(model.inputs),
        "areas": neighbours and neighbours.areas,
        "fits": {},
    }
    if neighbours:
        arrays["neighbours"] = neighbours.pairs
    for name, (fit, kind) in _stored_values(model).items():
        values: Draws = getattr(fit, kind)
        levels = [each.labels for each in fit.groupings]
        about["fits"][name] = {
            "levels": levels,
            "diagnostics": values.diagnostics,
            "seed": fit.seed,
        }
        arrays |= {f"{name}/{x}": getattr(values, x) for x in ("fixed", "cuts", "residual")}
        for x in ("terms", "factors"):
            arrays |= {f"{name}/{x}/{k}": each for k, each in enumerate(getattr(values, x))}
    rows = response.rows[model.formula.predictors].reset_index(drop=True)
    rows.attrs = {}
    for name in set(rows.columns) - set(model.fits[0].cells.numeric):
        levels_of = factor(rows, name, "survey")
        if rows[name].dtype.kind == "O":
            rows[name] = pd.Categorical.from_codes(levels_of.codes, pd.Index(levels_of.labels))
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        # A bare ZipInfo has a fixed date, so one model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(about, default=_plain))
        archive.writestr(zipfile.ZipInfo("survey.parquet"), rows.assign(**{" ": 0}).to_parquet())
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)


def _stored_values(model: Specification) -> dict[str, tuple[Fit, str]]:
    """By their names in the file: each fit, and its attribute that holds them."""
    found = {f"{k}/estimate": (fit, "estimate") for k, fit in enumerate(model.fits) if fit.is_ml}
    if model.draws:
        found |= {f"{k}/draws": (fit.posterior, "draws") for k, fit in enumerate(model.fits)}
    return found


def read_model(path: str | Path) -> Specification:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to more than {MOST_BYTES:,} bytes")
            about = json.loads(archive.read("model.json"))
            if about["format_version"] != MODEL_FORMAT:
                raise ValueError(f"its format is {about['format_version']}: upgrade poststrat")
            return _model(about, archive)
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        raise DataError(f"Cannot read {path} as a saved model: {error}") from None


def _model(about: dict[str, Any], archive: zipfile.ZipFile) -> Specification:
    def array(name: str) -> np.ndarray:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    rows = pd.read_parquet(BytesIO(archive.read("survey.parquet")))
    total, respondents, weight = map(array, _ANSWERS)
    family = FAMILIES[about["family"]]
    model = Specification(
        parse(about["formula"]),
        Response(rows, family, total, respondents, weight, about["log_constant"], about["labels"]),
        Inputs(**about["inputs"]),
        about["areas"] and Neighbours(about["areas"], array("neighbours")),
        **{name: about[name] for name in _OPTIONS},
    )
    for name, (fit, kind) in _stored_values(model).items():
        stored, terms = about["fits"][name], []
        # The first files have only the model's seed, from which each fit's followed.
        fit.seed = stored.get("seed", model.seed * len(model.fits) + int(name.split("/")[0]))
        for index, (grouping, levels) in enumerate(
            zip(fit.groupings, stored["levels"], strict=True)
        ):
            order = grouping.places([tuple(level) for level in levels]).argsort()
            terms.append(array(f"{name}/terms/{index}")[:, order])
        factors = [array(f"{name}/factors/{index}") for index in range(len(terms))]
        fixed, cuts, residual = (array(f"{name}/{x}") for x in ("fixed", "cuts", "residual"))
        vars(fit)[kind] = Draws(terms, fixed, cuts, factors, residual, stored["diagnostics"])
    return model
