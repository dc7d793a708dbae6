"""Draft a recipe for a raw poll. It cannot run until the user confirms it."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from poststrat.core.errors import ConfigError, DataError
from poststrat.core.limits import MOST_RESPONDENTS
from poststrat.core.names import words
from poststrat.core.vocabulary import demographic_levels, hispanic_level
from poststrat.frames.us.requests import FIRST_FOUR_RACE_YEAR
from poststrat.io.storage import write_text
from poststrat.surveys.codes import Code, show
from poststrat.surveys.guessing import MISSING, Guess, RawVariable, best_guess
from poststrat.surveys.hints import hints
from poststrat.surveys.inheritance import FILL_IN
from poststrat.surveys.inspection import count_lines, counts
from poststrat.surveys.raw import Raw, RawFiles
from poststrat.surveys.recipe import DESIGN_COLUMNS

MOST_CODES_SHOWN = 30
# A variable with more codes than this is no state or demographic.
MOST_CODES = 200
MOST_VALUES_READ = 100_000_000
MOST_NAME_LENGTH = 60
DEMOGRAPHICS = ["race", "sex", "age", "educ"]
_LOCAL_AREAS = {"district": r"cd(id)?\d*|(cong\w*)?dist(rict)?", "county": r"county(_?fips)?"}
_YEAR = re.compile(r"(?<!\d)(?:19[3-9]|20[0-4])\d(?!\d)")


def write_draft(
    files: RawFiles, questions: Sequence[str], path: Path, year: int | None = None
) -> None:
    """Write a draft of a recipe for the file, with a question for each variable named."""
    if path.exists():
        raise ConfigError(f"{path} already exists. Draft to another name, or remove it first.")
    questions = list(dict.fromkeys(questions))
    titles = {} if files.cards else files.describe().titles
    years = _YEAR.findall(files.paths[0].name)
    guessed = "" if year else "  # from the file's name"
    year = year or (int(years[0]) if len(years) == 1 else None)
    # From then on no frame has sizes of place, and few polls have sampling points.
    is_recent = bool(year and year >= FIRST_FOUR_RACE_YEAR)
    draft = _Draft(_read(files, titles, questions), titles, year)
    lines = [
        "format_version: 1",
        "draft: true  # Everything below is a guess. Check it, then delete this line.",
        *_file_lines(files, path),
        f"year: {year}{guessed}" if year else f"year: {FILL_IN} the year of the poll",
        *["scheme: three"] * (not is_recent),
        "",
        *draft.coded("state"),
    ]
    lines += draft.local_areas() if is_recent else []
    for role in ("stratum", "cluster", "weight"):
        if is_recent and (role == "stratum" or not draft.named(role)):
            continue
        lines += ["", *draft.design(role)]
    lines += ["", "demographics:"]
    for role in DEMOGRAPHICS:
        lines += _indented(draft.coded(role))
    lines += ["", "questions:" if questions else f"questions: {FILL_IN} one or more questions"]
    for name, variable in _question_names(questions).items():
        lines += _indented([f"{_quoted(name)}:", *_indented(draft.question(variable))])
    # YAML refuses control characters, even in a comment.
    printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    write_text("".join(f"{line}\n" for line in printable), path)


def _read(files: RawFiles, titles: dict[str, str], questions: list[str]) -> Raw | None:
    """Read every variable; or, of a large or awkward file, those whose names suggest a role."""
    if not (every := list(dict.fromkeys([*titles, *questions]))):
        return None
    try:
        return files.read(every, most_rows=min(MOST_VALUES_READ // len(every), MOST_RESPONDENTS))
    except DataError:
        columns = (RawVariable(name, title, {}, {}) for name, title in titles.items())
        named = [x.name for x in columns if any(map(x.says, hints().variables.values()))]
        if not named + questions:
            raise
        return files.read(list(dict.fromkeys([*named, *questions])))


def _question_names(variables: Sequence[str]) -> dict[str, str]:
    """Give each variable's question a name that no other column of the survey has."""
    names: dict[str, str] = {}
    for variable in variables:
        name = "_".join(words(variable)).replace("-", "_")[:MOST_NAME_LENGTH]
        name = name if name[:1].isalpha() else f"q_{name}"
        while name in (*names, *DESIGN_COLUMNS, *DEMOGRAPHICS):
            name = f"q_{name}"
        names[name] = variable
    return names


def _file_lines(files: RawFiles, draft: Path) -> list[str]:
    relative = os.path.relpath(files.paths[0].resolve(), draft.parent.resolve())
    lines = [f"file: {_quoted(Path(relative).as_posix())}"]
    lines += [f"member: [{', '.join(map(_quoted, files.members))}]"] if files.members else []
    settings = files.reading.model_dump(exclude_none=True)
    lines += [f"{key}: {_quoted(str(value))}" for key, value in settings.items()]
    if cards := files.cards:
        lines += ["cards:", f"  per_respondent: {cards.per_respondent}"]
        for key in ("respondent_id", "card_number"):
            if columns := getattr(cards, key):
                lines.append(f"  {key}: {columns.first}-{columns.last}")
    return lines


class _Draft:
    def __init__(self, raw: Raw | None, titles: dict[str, str], year: int | None) -> None:
        self._raw, self._year = raw, year
        self._titles = {name.casefold(): title for name, title in titles.items()}
        read = [name for name in titles if raw and name in raw.rows]
        few = [name for name in read if raw and raw.rows[name].nunique() <= MOST_CODES]
        self._names, self._columns = read, list(map(self._column, few))

    def named(self, role: str) -> list[RawVariable]:
        columns = (RawVariable(name, self._titles[name.casefold()], {}, {}) for name in self._names)
        return sorted((x for x in columns if x.says(hints().variables[role])), key=self._demerit)

    def local_areas(self) -> list[str]:
        lines = []
        for level, pattern in _LOCAL_AREAS.items():
            if names := [x for x in self._names if re.fullmatch(pattern, x, re.IGNORECASE)]:
                block = [*self._variable(names[0], names[1:]), "missing: blank"]
                lines += ["", f"{level}:", *_indented(block)]
        return lines

    def design(self, role: str) -> list[str]:
        """Draft the stratum, cluster or weight, which only a name can suggest."""
        named = self.named(role)
        lines = self._variable(named[0].name if named else None, [x.name for x in named[1:]])
        if role == "stratum":
            lines.append(f"codes: {FILL_IN} codes of city, town and rural")
            lines += self._counts(named[0].name) if named else []
        return [f"{role}:", *_indented(lines)]

    def _demerit(self, column: RawVariable) -> tuple[float, int]:
        """Rank a variable lower if it is often empty or 0, as it then covers part of the sample."""
        assert self._raw
        stored = self._raw.rows[column.name]
        return round((stored.isna() | stored.isin([0])).mean(), 1), len(column.title or column.name)

    def coded(self, role: str) -> list[str]:
        """Draft the state or a demographic."""
        found, rivals = best_guess(role, self._columns)
        lines = self._variable(found.column.name if found else None, rivals)
        codes = found.codes() if found else {}
        missing, shared = codes.pop(MISSING, []), demographic_levels().get(role, [])
        unmapped = [x for x in found.unmapped if x not in shared] if found else []
        # A code that is one of our own levels stands for itself.
        codes |= {x: [*codes.get(x, []), x] for x in shared if found and x in found.unmapped}
        if role == "race" and self._year and (level := hispanic_level(self._year)) != "hispanic":
            codes[level] = codes.get(level, []) + codes.pop("hispanic", [])
        if found and found.settings:
            lines += [f"{key}: {value}" for key, value in found.settings.items()]
        elif role == "state":
            lines.append(f"coding: {FILL_IN} fips, icpsr, gallup, postal or name; or give codes")
        else:
            blank = f"{FILL_IN} codes of {_words(demographic_levels()[role])}"
            lines.append(f"codes: {_mapping(codes) or blank}")
        lines += [f"missing: {_list(missing)}"] if missing else []
        if found and found.found and unmapped:
            lines.append(f"# Still to be mapped: {_list(unmapped[:MOST_CODES_SHOWN])}")
        lines += self._counts(found.column.name) if found else []
        lines += self._origin() if role == "race" else []
        return [f"{role}:", *_indented(lines)]

    def _origin(self) -> list[str]:
        """Draft Hispanic origin, counted as the frames of the poll's year count it."""
        found, rivals = best_guess("origin", self._columns)
        if not (found and "yes" in found.found):
            return []
        level, codes = hispanic_level(self._year) if self._year else "hispanic", found.codes()
        lines = [
            *self._variable(found.column.name, rivals),
            f"codes: {_mapping({level: codes['yes']})}",
            f"unchanged: {_list(codes['no'] + codes[MISSING])}",
            *(["unless: [black]"] if level != "hispanic" else []),
            *self._counts(found.column.name),
        ]
        heading = "overrides:  # Hispanic origin. Frames before 2008 have no level `hispanic`."
        return [heading, f"  - {lines[0]}", *_indented(_indented(lines[1:]))]

    def question(self, variable: str) -> list[str]:
        column = self._column(variable)
        said = {code: hints().level("answer", column.text(code)) for code in column.rows}
        levels = Guess(column, {code: level for code, level in said.items() if level}).codes()
        unsure, missing = levels.pop("dont_know", []), levels.pop(MISSING, [])
        rule = f"{{codes: {_list(unsure)}, as: missing}}" if unsure else None
        return [
            *self._variable(variable, []),
            "type: binary",
            f"codes: {_mapping(levels) if len(levels) == 2 else f'{FILL_IN} codes of yes and no'}",
            f"dont_know: {rule or f'{FILL_IN} its codes and what they count as, or none'}",
            *([f"missing: {_list(missing)}"] if missing else []),
            *self._counts(variable),
        ]

    def _column(self, name: str) -> RawVariable:
        assert self._raw
        title = self._titles.get(name.casefold(), "")
        return RawVariable(name, title, counts(self._raw, name), self._raw.labels[0][name])

    def _variable(self, name: str | None, rivals: list[str]) -> list[str]:
        title = self._titles.get(str(name).casefold())
        value = _quoted(name) if name else f"{FILL_IN} where this is"
        lines = [f"variable: {value}" + (f"  # {title}" if name and title else "")]
        return lines + ([f"# Or: {', '.join(rivals[:6])}"] if rivals else [])

    def _counts(self, name: str) -> list[str]:
        assert self._raw
        return [f"# {line}" for line in count_lines(self._raw, name, MOST_CODES_SHOWN)]


def _quoted(text: str) -> str:
    """Write text as YAML that reads back the same."""
    if re.fullmatch(r"\w[\w./]*", text) and text != "null":
        return text
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped)


def _list(codes: list[Code]) -> str:
    return f"[{', '.join(_quoted(show(code)) for code in codes)}]"


def _mapping(levels: dict[str, list[Code]]) -> str:
    pairs = ", ".join(f"{level}: {_list(codes)}" for level, codes in levels.items() if codes)
    return f"{{{pairs}}}" if pairs else ""


def _words(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
