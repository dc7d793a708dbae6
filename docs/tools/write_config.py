"""Write the config's keys, and the options that do not go together, into the reference."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from marked import TOP, filled, table
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from poststrat.estimators.limits import LIMITS
from poststrat.studies.config import WorkflowConfig
from poststrat.studies.registry import STUDIES
from poststrat.studies.study import Study

PAGE = TOP / "docs/reference/config.md"
LIMITS_PAGE = TOP / "docs/reference/checks.md"
SHIPPED = [*STUDIES, "demo"]  # the sections that few users change
LONGEST_DEFAULT = 60
HEADER = ["Key", "Meaning", "Default"]


def parts_of(annotation: object, path: str = "") -> Iterator[tuple[object, str]]:
    """Every type within a type, with the keys that lead to it."""
    yield annotation, path
    arguments = get_args(annotation)
    if get_origin(annotation) is dict:
        arguments, path = arguments[1:], f"{path}.NAME"
    for argument in arguments:
        yield from parts_of(argument, path)


def default_of(field: FieldInfo, shipped: Any) -> str:
    if shipped is None and field.is_required():
        return "Required"
    value = field.get_default(call_default_factory=True) if shipped is None else shipped
    text = json.dumps(to_jsonable_python(value)).replace('"', "")
    if text in ("null", "[]", "{}", ""):
        return ""
    return f"`{text}`" if len(text) <= LONGEST_DEFAULT else "As shipped"


def link(text: str, place: str) -> str:
    return f"[`{text}`](#{place.replace('.', '').lower()})"


def sections(
    model: type[BaseModel], path: str, shipped: dict[str, Any], seen: dict[type, str]
) -> Iterator[str]:
    """A table for a block of settings, and then for each new kind of block within it."""
    title = "Every study" if model is Study else f"`{path}`" if path else "The top level"
    yield f"### {title}"
    if path in STUDIES:
        yield f"Its target is `{STUDIES[path].target}`."
    # A key that stands in an earlier table is not listed again.
    earlier: list[Any] = [x for x in model.__mro__[1:] if x in seen or x is Study]
    if earlier and earlier[0] is not Study:
        yield f"It adds to the keys of {link(seen[earlier[0]], seen[earlier[0]])}."
    listed = {*(earlier[0].model_fields if earlier else ()), *(() if path else SHIPPED)}
    fields = {key: x for key, x in model.model_fields.items() if key not in listed}

    rows, within = [], []
    for key in sorted(fields, key=lambda x: not fields[x].is_required()):
        field, own = fields[key], f"{path}.{key}".lstrip(".")
        if not field.description:
            raise SystemExit(f"Give {model.__name__}.{key} a Field(description=...).")
        name, notes, default = f"`{key}`", [field.description], default_of(field, shipped.get(key))
        for kind, place in parts_of(field.annotation, own):
            if get_origin(kind) is Literal and len(choices := get_args(kind)) > 1:
                notes.append(f"One of {', '.join(f'`{x}`' for x in choices)}.")
            elif isinstance(kind, type) and issubclass(kind, BaseModel):
                if kind not in seen:
                    seen[kind] = place
                    within.append((kind, place, shipped.get(key, {}) if place == own else {}))
                name = link(key, seen[kind])
                default = "As shipped" if shipped.get(key) else default * field.is_required()
        rows.append([name, " ".join(notes), default])
    # Where every value is shipped, the file that holds them gives the defaults.
    columns = ["Key", "Meaning"] if (path and shipped) or model is Study else HEADER
    yield table(columns, (row[: len(columns)] for row in rows))
    for block in within:
        yield from sections(*block, seen)


def page() -> str:
    defaults = WorkflowConfig.defaults()
    models: dict[str, Any] = {x: WorkflowConfig.model_fields[x].annotation for x in SHIPPED}
    seen: dict[type, str] = {model: name for name, model in models.items()}
    own = list(sections(WorkflowConfig, "", defaults, seen))
    studies = list(sections(Study, "", {}, seen))
    studies += [x for name in SHIPPED for x in sections(models[name], name, defaults[name], seen)]
    return filled(PAGE, {"keys": "\n\n".join(own), "studies": "\n\n".join(studies)})


def limits_page() -> str:
    rows = (
        [", ".join(f"`{x}`" for x in each.options), each.case, result, each.reason]
        for each in LIMITS
        for result in ["Refused" if each.is_error else "Unused"]
    )
    return filled(LIMITS_PAGE, {"limits": table(["Option", "With", "Is", "Why"], rows)})


if __name__ == "__main__":
    LIMITS_PAGE.write_text(limits_page(), encoding="utf-8")
    PAGE.write_text(page(), encoding="utf-8")
