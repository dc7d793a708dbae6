"""A chart with its rows and title, and that chart as a file."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from textwrap import wrap
from typing import Any

import pandas as pd

from poststrat.charts.outlines import Outlines
from poststrat.charts.specs import CONTRADICTED, UNSAMPLED, VEGA_LITE, Spec
from poststrat.io.storage import write_text
from poststrat.sources.cache import cache_folder, kept

PNG_SCALE = 3  # about 300 dots an inch, across a page's text


def marks(respondents: pd.Series, is_contradicted: Any = False) -> pd.Series:
    """What sets each row apart on a map, if anything."""
    mark = pd.Series("", respondents.index).mask(respondents.astype(float) == 0, UNSAMPLED)
    return mark.mask(pd.Series(is_contradicted, respondents.index), CONTRADICTED)


def colour_ends(estimates: pd.Series) -> tuple[float, float]:
    known = estimates.dropna()
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
    return (low, high) if low < high else (low - 1, high + 1)


def filled(spec: Spec, rows: pd.DataFrame, title: str = "", notes: Sequence[str] = ()) -> Spec:
    """`notes` go under the title, a line or more each."""
    records = json.loads(rows.to_json(orient="records", double_precision=12))
    spec = spec | {"datasets": {"rows": records}}
    if title or notes:
        lines = [line for note in notes for line in wrap(note, spec["width"] // 6)]
        spec["title"] = {"text": wrap(title, spec["width"] // 8), "subtitle": lines}
    return spec


def placed(spec: Spec, outlines: Outlines, ends: tuple[float, float]) -> Spec:
    """A `filled` map, with each row at the place of its `code` and colours between `ends`."""
    places, values = outlines.places, dict(zip(["low", "high"], ends, strict=True))
    rows = [
        x | {"place": places[x["code"]]} for x in spec["datasets"]["rows"] if x["code"] in places
    ]
    return spec | {
        "datasets": {"rows": rows, "borders": list(outlines.borders.values())},
        "params": [
            x | {"value": values[x["name"]]} if x["name"] in values else x for x in spec["params"]
        ],
    }


def as_svg(spec: Spec) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, VEGA_LITE, allowed_base_urls=[]).encode()


def as_files(spec: Spec, png_scale: float = PNG_SCALE) -> dict[str, bytes]:
    """By ending."""
    import vl_convert

    svg = as_svg(spec).decode()
    png = vl_convert.svg_to_png(svg, scale=png_scale)
    return {"svg": svg.encode(), "pdf": vl_convert.svg_to_pdf(svg), "png": png}


@cache
def library() -> str:
    """Vega and Vega-Lite as one script. It takes longer to bundle than to fit, so it is kept."""
    path = cache_folder() / f"vega-lite-{VEGA_LITE}-{version('vl-convert-python')}.js"
    try:
        return kept(path, lambda to: write_text(_bundle(), to), Path.read_bytes).decode()
    except OSError:
        return _bundle()


def _bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", VEGA_LITE)
