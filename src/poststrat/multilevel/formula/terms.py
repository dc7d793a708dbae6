"""A model's random terms are defined here."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

Interaction = tuple[str, ...]  # columns that act together; none is the intercept
# A term's effects are independent, a random walk, or correlated as neighbours on a map.
Structure = Literal["independent", "rw", "car"]

PLAIN_NAME = re.compile(r"(?!\d)[\w.]+")


def quoted(name: str) -> str:
    return name if PLAIN_NAME.fullmatch(name) else f"`{name.replace('`', '``')}`"


@dataclass(frozen=True)
class Term:
    """A term has an effect for each level of `group`, times each part of `multiplier`.

    The parts are correlated. A random walk runs over the last column of its group.
    """

    group: Interaction
    multiplier: tuple[Interaction, ...] = ((),)
    structure: Structure = "independent"
    is_centred: bool = False  # whether its slopes turn about their means, with no intercept
    pool: str = ""  # terms of one column and one pool share a standard deviation
    is_switched: bool = False  # whether its multiplier is no slope, but turns effects on and off

    @property
    def slopes(self) -> list[str]:
        """These columns multiply the effects."""
        return list(dict.fromkeys(name for part in self.multiplier for name in part))

    @property
    def columns(self) -> Interaction:
        return tuple(dict.fromkeys([*self.slopes, *self.group]))

    @property
    def is_plain(self) -> bool:
        """This says whether the term is an ordinary random intercept."""
        return self == Term(self.group)

    @property
    def name(self) -> str:
        """This is what results call the term's group, such as race:state or rw(year|state)."""
        return ":".join(self.group) if self.structure == "independent" else self.written(str)

    def written(self, name: Callable[[str], str] = quoted) -> str:
        """Write the term as it stands in a formula."""

        def joined(columns: Iterable[str]) -> str:
            return ":".join(map(name, columns))

        if self.structure == "car":
            return f"car({joined(self.group)})"
        if self.structure == "rw":
            *series, time = self.group
            return f"rw({name(time)}{'|' * bool(series)}{joined(series)})"
        parts = [joined(part) for part in self.multiplier if part]
        return f"({' + '.join([str(int(() in self.multiplier)), *parts])}|{joined(self.group)})"


def unique_interactions(interactions: Iterable[Interaction]) -> tuple[Interaction, ...]:
    """Drop repeats: a:b, b:a and a:b:a are one."""
    first: dict[frozenset[str], Interaction] = {}
    for each in interactions:
        first.setdefault(frozenset(each), tuple(dict.fromkeys(each)))
    return tuple(first.values())


def complete_terms(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Drop repeated terms, and add the plain intercepts that walks and maps need.

    A group's walk says how it moves and not where it stands, and a map says nothing of what sets
    an area apart from its neighbours.
    """
    terms, first = list(terms), {}
    with_intercept = {
        frozenset(x.group) for x in terms if x.structure == "independent" and () in x.multiplier
    }
    for term in terms:
        own = term.group[:-1] if term.structure == "rw" else term.group
        if own and term.structure != "independent" and frozenset(own) not in with_intercept:
            first[_key(Term(own))] = Term(own)
        (group,) = unique_interactions([term.group])
        first.setdefault(_key(term), replace(term, group=group))
    return tuple(first.values())


def _key(term: Term) -> tuple[object, ...]:
    time = term.group[-1:] if term.structure == "rw" else ()
    return frozenset(term.group), frozenset(map(frozenset, term.multiplier)), term.structure, time
