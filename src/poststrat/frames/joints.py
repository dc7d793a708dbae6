"""A frame records which joint distributions were counted. This module loads nothing heavy."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any


def joints(variables: Iterable[str], counted: Iterable[Iterable[str]]) -> dict[Hashable, Any]:
    """List the largest sets of variables that were counted jointly, and the smallest others."""
    everything = frozenset(variables)
    sets = {everything.intersection(names) for names in counted}
    largest = {names for names in sets if not any(names < other for other in sets)}
    # A set is modelled if it reaches outside every counted set.
    smallest: set[frozenset[str]] = {frozenset()}
    for known in largest or {frozenset()}:
        grown = {names | {name} for names in smallest for name in everything - known}
        smallest = {names for names in grown if not any(other < names for other in grown)}
    return {
        "counted": sorted(sorted(names) for names in largest if names),
        "modelled": sorted(map(sorted, smallest)),
    }


def modelled_interactions(
    attrs: Mapping[Hashable, Any], terms: Iterable[Iterable[str]], area: str = "state"
) -> list[str]:
    """List the terms, as "a:b", whose variables have a modelled joint distribution by area.

    Each term is the names of its variables. A frame that records nothing gives none.
    """
    found = (
        ":".join(names)
        for names in (list(dict.fromkeys(term)) for term in terms)
        if len(names) > 1 and any({area, *names}.issuperset(s) for s in attrs.get("modelled", ()))
    )
    return list(dict.fromkeys(found))
