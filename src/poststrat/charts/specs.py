"""The three charts are defined as Vega-Lite without data. Each reads the dataset `rows`.

A row has its `name`, `estimate`, `lower`, `upper`, `respondents`, and perhaps `direct` and `mark`.
"""

from typing import Any

from poststrat.charts.measure import Measure
from poststrat.charts.outlines import Outlines

Spec = dict[str, Any]

VEGA_LITE = "6.4"
# These are Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, VERMILION, GREY = "#0072B2", "#D55E00", "#8A8A8A"
SERIES = [BLUE, VERMILION, "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9"]
UNSAMPLED, CONTRADICTED = "No respondents", "Poll disagrees"
MOST_SPACED, MOST_NAMED = 20, 60  # rows
WIDTH = 640

_MOST_EDGED = 1000
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_LABELS = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}
CONFIG = {
    "font": _FONT,
    "aria": False,  # a label on each of 3,000 marks is slow, and the table says the same
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "subtitleColor": "#555", "offset": 12},
    "axis": {**_LABELS, "gridColor": "#ececec", "domain": False, "ticks": False, "labelPadding": 6},
    "legend": {**_LABELS, "orient": "bottom"},
}


def area_map(measure: Measure, outlines: Outlines, width: int = WIDTH) -> Spec:
    """Draw a map of rows with a `place` and `code`. Parameters set the colours' ends and zoom."""
    across, down = outlines.size
    is_tiled, is_dense = outlines.kind == "tiles", len(outlines.places) > MOST_NAMED
    window = {"left": 0, "top": 0, "across": across, "low": 0, "high": 1}
    areas = {
        "transform": [{"calculate": "datum.place.geometry", "as": "geo"}],
        "mark": {
            "type": "geoshape",
            # Thousands of edges are too fine to see, and slower to draw than the areas.
            "stroke": _expr(f"length(data('rows')) > {_MOST_EDGED} ? null : 'white'"),
            "strokeWidth": 2 if is_tiled else 0.3 if is_dense else 0.7,
            "strokeJoin": "round",
            "invalid": "show",
            "tooltip": _tooltip(measure),
        },
        "encoding": {
            "shape": {"field": "geo", "type": "geojson"},
            "color": {
                "condition": {"test": "!isValid(datum.estimate)", "value": "#dedede"},
                **amount("estimate", measure.label),
                "scale": {"scheme": "yellowgreenblue", "domain": [_expr("low"), _expr("high")]},
                "legend": {
                    "gradientLength": _expr("min(240, 0.45 * width)"),
                    "tickCount": 5,
                    "padding": 6,
                },
            },
        },
    }
    # With even a transparent fill, a border would hide its areas from the pointer.
    borders = {
        "data": {"name": "borders"},
        "mark": {"type": "geoshape", "fill": None, "stroke": "#333", "strokeWidth": 0.6},
    }
    least_mark = 3 if len(outlines.places) > _MOST_EDGED else 10  # square pixels
    is_used = "indexof(pluck(data('rows'), 'mark'), datum.value) >= 0"
    marks = {
        "transform": [{"filter": "datum.mark"}],
        "mark": {
            "type": "point",
            **_at("datum.place.x", "datum.place.y"),
            "size": _expr(
                f"(datum.mark == '{UNSAMPLED}' ? 1 : 3) * clamp(zoom * zoom"
                " * (datum.place.box[2] - datum.place.box[0])"
                f" * (datum.place.box[3] - datum.place.box[1]) / 50, {least_mark}, 30)"
            ),
            "fill": "#222",
            "stroke": "white",
            "strokeWidth": 0.3 if is_dense else 0.8,
            "opacity": 1,
            "tooltip": _tooltip(measure),
        },
        "encoding": {
            "shape": {
                "field": "mark",
                "type": "nominal",
                "scale": {"domain": [UNSAMPLED, CONTRADICTED], "range": ["circle", "triangle"]},
                "legend": {
                    "title": None,
                    "direction": "vertical",
                    "symbolSize": 50,
                    "padding": 6,
                    "symbolOpacity": _expr(f"{is_used} ? 1 : 0"),
                    "labelExpr": f"{is_used} ? datum.label : ''",
                },
            }
        },
    }
    layers = [areas, *[borders] * bool(outlines.borders), *[_tile_text(measure)] * is_tiled, marks]
    return _chart(
        layers,
        width=width,
        height=round(width * down / across),
        params=[
            *({"name": name, "value": value} for name, value in window.items()),
            {"name": "zoom", "expr": "width / across"},
        ],
        projection={
            "type": "identity",
            "scale": _expr("zoom"),
            "translate": _expr("[-left * zoom, -top * zoom]"),
        },
    )


def _tile_text(measure: Measure) -> Spec:
    side = "zoom * (datum.place.box[2] - datum.place.box[0])"
    value = f"format(datum.estimate, '{'.0f' if measure.is_share else f'.{measure.digits}f'}')"
    is_dark = "isValid(datum.estimate) && luminance(scale('color', datum.estimate)) < 0.3"
    return {
        "mark": {
            "type": "text",
            **_at(*(f"(datum.place.box[{x}] + datum.place.box[{x + 2}]) / 2" for x in (0, 1))),
            "text": _expr(f"[datum.code, isValid(datum.estimate) ? {value} : '']"),
            "dy": _expr(f"-min(6, 0.14 * {side})"),
            "lineHeight": _expr(f"min(15, 0.36 * {side})"),
            "fontSize": _expr(f"min(length(datum.code) > 5 ? 11 : 13, 0.34 * {side})"),
            "opacity": _expr(f"{side} < 24 ? 0 : 1"),  # too small to read
            "limit": _expr(f"{side} - 3"),
            "color": _expr(f"{is_dark} ? 'white' : 'black'"),
            "tooltip": _tooltip(measure),
        }
    }


def intervals(measure: Measure, count: int, has_means: bool = True) -> Spec:
    """Draw rows in order of their estimates, and name them unless there are too many."""
    is_named = count <= MOST_NAMED
    along, across = ("x", "y") if is_named else ("y", "x")
    place: Spec = {
        "field": "rank",
        "type": "quantitative",
        "title": "From the lowest estimate to the highest",
        "scale": {"nice": False},
        "axis": {"labels": False, "grid": False},
    }
    if is_named:
        place = {"field": "name", "type": "nominal", "title": None, "axis": {"labelLimit": 150}}
        place["sort"] = {"field": "rank", "op": "min", "order": "descending"}
    estimate, own = f"Estimate and {measure.interval}", "Own respondents' mean"
    kind = {"field": "kind", "type": "nominal", "title": None}
    kinds = [estimate, UNSAMPLED, *[own] * (is_named and has_means)]
    has_unsampled = "indexof(pluck(data('rows'), 'respondents'), 0) >= 0"
    legend = {"columns": _expr("width < 560 ? 1 : 3"), "labelLimit": 300}
    legend["values"] = _expr(f"{has_unsampled} ? {kinds} : {[x for x in kinds if x != UNSAMPLED]}")
    colour = {**kind, "scale": {"domain": kinds, "range": [BLUE, VERMILION, GREY]}}
    shape = {**kind, "scale": {"domain": kinds, "range": ["circle", "diamond", "cross"]}}

    def points(field: str, size: int) -> Spec:
        return {
            "mark": {"type": "point", "filled": True, "size": size, "opacity": 1},
            "encoding": {
                along: amount(field, measure.label),
                "color": colour | {"legend": legend},
                "shape": shape,
            },
        }

    opacity = _expr("min(0.35, 180 / length(data('rows')))")  # or thousands would hide the points
    bars: Spec = {
        "mark": {"type": "rule", "strokeWidth": 2 if is_named else 1, "strokeOpacity": opacity},
        "encoding": {
            along: amount("lower", measure.label),
            f"{along}2": {"field": "upper"},
            "color": colour,
        },
    }
    means = points("direct", 36) | {"transform": [{"calculate": repr(own), "as": "kind"}]}
    layers = [bars, *[means] * (own in kinds), points("estimate", 45 if is_named else 6)]
    for layer in layers:
        layer["mark"]["tooltip"] = _tooltip(measure)
    return _chart(
        layers,
        width=WIDTH - 160 * is_named,
        height={"step": 26 if count <= MOST_SPACED else 15} if is_named else 320,
        transform=[
            {"filter": "isValid(datum.estimate)"},
            {"window": [{"op": "row_number", "as": "rank"}], "sort": [{"field": "estimate"}]},
            {"calculate": f"datum.respondents === 0 ? '{UNSAMPLED}' : '{estimate}'", "as": "kind"},
        ],
        encoding={across: place},
    )


def trend(measure: Measure, times: list[str], label: str, is_crowded: bool = False) -> Spec:
    """Draw a line and its band for each `name`, along `time`. A crowd gets thin lines alone."""
    time: Spec = {"field": "time", "type": "ordinal", "title": label, "sort": times}
    if all(x.isdecimal() for x in times):
        time = {"field": "time", "type": "quantitative", "title": label}
        time["scale"] = {"zero": False, "nice": False, "padding": 12}
        time["axis"] = {"format": "d", "values": [*map(int, times)], "labelOverlap": True}
    colour, shape = colour_and_shape("name", _expr("width < 400 ? 1 : 3"))
    band = {
        "mark": {"type": "area", "opacity": 0.15},
        "encoding": {"y": amount("lower", measure.label), "y2": {"field": "upper"}},
    }
    line = {
        "mark": {"type": "line", **({"strokeWidth": 0.7, "opacity": 0.4} if is_crowded else {})},
        "encoding": {"y": amount("estimate", measure.label)},
    }
    tooltip = _tooltip(measure, "datum.name + ', ' + datum.time")
    dots = {
        "mark": {"type": "point", "filled": True, "opacity": 1, "size": 45, "tooltip": tooltip},
        "encoding": {"y": amount("estimate", measure.label), "shape": shape},
    }
    if is_crowded:
        return _chart([line], height=320, encoding={"x": time, "detail": {"field": "name"}})
    return _chart([band, line, dots], height=280, encoding={"x": time, "color": colour})


def colour_and_shape(field: str, columns: object) -> tuple[Spec, Spec]:
    """Tell series apart by shape too, for printing in grey, and show both in one legend."""
    series = {"field": field, "type": "nominal", "title": None, "sort": None}
    symbol = _expr("scale('shape', datum.value)")
    legend = {"columns": columns, "symbolOpacity": 1, "symbolType": symbol}
    return series | {"scale": {"range": SERIES}, "legend": legend}, series | {"legend": None}


def _chart(layers: list[Any], **parts: Any) -> Spec:
    return {
        "$schema": f"https://vega.github.io/schema/vega-lite/v{VEGA_LITE}.json",
        "config": CONFIG,
        "data": {"name": "rows"},
        "width": WIDTH,
        "layer": layers,
        **parts,
    }


def amount(field: str, title: str | None) -> Spec:
    scale = {"zero": False, "nice": False, "padding": 10}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale}


def _expr(text: str) -> Spec:
    return {"expr": text}


def _at(x: str, y: str) -> Spec:
    return {"x": _expr(f"zoom * ({x} - left)"), "y": _expr(f"zoom * ({y} - top)")}


def _tooltip(measure: Measure, title: str = "datum.name") -> Spec:
    estimate, lower, upper = (
        f"format(datum.{x}, ',.{measure.digits}f')" for x in ("estimate", "lower", "upper")
    )
    return _expr(
        f"{{title: {title}, '{measure.label}': isValid(datum.estimate) ? {estimate} : 'none', "
        f"'{measure.interval}': isValid(datum.lower) ? {lower} + ' to ' + {upper} : 'none', "
        "Respondents: isValid(datum.respondents) ? format(datum.respondents, ',') : 'unknown'}"
    )
