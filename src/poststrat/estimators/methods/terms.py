"""The parts that a survey's columns play, and the model that a method makes of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, product

from poststrat.core.errors import ConfigError
from poststrat.core.roles import ROLES
from poststrat.estimators.methods.catalogue import Method
from poststrat.multilevel.formula.parsing import Formula, parse_random
from poststrat.multilevel.formula.terms import (
    Interaction,
    Term,
    complete_terms,
    unique_interactions,
)

_ROLES_IN_TERMS = ("area", "region", "stratum", "cluster", "demographics", "context", "recalled")
_AS_IN_A_FORMULA = re.compile(r"\s*(\(.*\||rw\(|car\()")


@dataclass(frozen=True)
class Roles:
    """The columns of each role; a role that was not given has none."""

    outcome: str
    columns: dict[str, list[str]]

    def __post_init__(self) -> None:
        for role, names in self.columns.items():
            if len(names) > 1 and not (role in ROLES and ROLES[role].takes_several):
                raise ConfigError(f"{role} is the name of one column.")
            if self.outcome in names:
                raise ConfigError(f"The outcome {self.outcome!r} cannot also be {role}.")

    def __getitem__(self, role: str) -> list[str]:
        return self.columns[role]

    def one(self, role: str) -> str | None:
        """The column of a role that has at most one."""
        return next(iter(self[role]), None)

    def changed(self, **columns: list[str]) -> "Roles":
        return Roles(self.outcome, self.columns | columns)

    def used_by(self, columns: list[str]) -> dict[str, list[str]]:
        """The roles that some columns fill."""
        used = {role: [x for x in names if x in columns] for role, names in self.columns.items()}
        return {role: names for role, names in used.items() if names}

    def sample_only(self, columns: list[str]) -> list[str]:
        """Clusters, like firms, are a feature of the sample that the frame knows nothing of."""
        return [
            x for x in columns if x in self["nuisance"] + self["cluster"] and x not in self["area"]
        ]

    def _meanings(self, name: str) -> list[str]:
        """The columns that a name in a method's term stands for: none, for a role not given."""
        demographics = self["demographics"]
        places = {"first": [0], "second": [1], "second_last": [-2], "last": [-1]}
        if name in places:
            return [
                demographics[k] for k in places[name] if -len(demographics) <= k < len(demographics)
            ]
        if name in _ROLES_IN_TERMS or (name == "time" and self["time"]):
            return self[name]
        return [name]

    def _expanded(self, names: Iterable[str]) -> tuple[Interaction, ...]:
        return unique_interactions(product(*map(self._meanings, names)))

    def terms(self, written: str) -> list[Term]:
        """What a method's term stands for. It is race:area, or written as in a formula."""
        if not _AS_IN_A_FORMULA.match(written):
            return list(map(Term, self._expanded(part.strip() for part in written.split(":"))))
        terms = []
        for term in parse_random(written):
            parts = unique_interactions(x for part in term.multiplier for x in self._expanded(part))
            groups = self._expanded(term.group) if parts else ()
            terms += [Term(group, parts, term.structure) for group in groups]
        return terms

    def interactions(
        self, grouping: list[str], modelled: set[str], places: list[str]
    ) -> list[Term]:
        """The terms that let each of a grouping's groups differ from the sum of its parts.

        Even a national subgroup needs terms by area, as its people are not spread evenly. The
        `places` are the area and whatever gathers areas, finest first.
        """
        grouping = [name for name in grouping if name not in self["time"]]
        traits = [name for name in grouping if name in modelled and name not in places]
        groups = [x for x in places if x in grouping and x not in self["area"] + self["region"]]
        terms = [Term((name,)) for name in groups]
        terms += [Term(pair, structure="rw") for pair in product(traits + groups, self["time"])]
        if not traits:
            return terms
        crossed = [*combinations(traits, 2), tuple(traits), *product(traits, self["area"])]
        if len(traits) < len(grouping):
            finest = next((x for x in places if x in grouping), places[0])
            crossed += [*product(traits, self["region"] + groups), (*traits, finest)]
            terms += [
                Term((trait,), ((name,),), is_centred=True, pool=f"slopes by {trait}")
                for trait, name in product(traits, self["context"])
            ]
        return [*map(Term, crossed), *terms]

    def over_time(self, steady: Iterable[Term]) -> list[Term]:
        """What lets each time differ, so that the poll decides how far a question carries over.

        Every effect can drift or turn over, as approval does with a new president. Only those of
        places also pass, so the nation stays where the last poll left it.
        """
        places, (time, *_) = [*self["area"], *self["region"]], [*self["time"], None]
        if time is None:
            return []
        single = {x.group for x in steady if x.is_plain and len(x.group) == 1}
        traits = [x for x in [*self["demographics"], *self["stratum"]] if (x,) in single]
        series = [(), *((name,) for name in [*places, *traits])]
        return [
            *(Term((*each, time), structure="rw") for each in series),
            *(Term((name, time)) for name in places if (name,) in single),
            *(Term((time,), ((name,),), is_centred=True) for name in self["context"]),
        ]

    def formula(self, name: str, method: Method) -> Formula:
        for role in method.requires:
            if not self[role]:
                raise ConfigError(f"The method {name!r} needs {role}: name its column.")
        random = [term for each in [*method.terms, *method.scales] for term in self.terms(each)]
        random += [Term((column,)) for column in self["nuisance"]]
        fixed = tuple((column,) for column in self["context"])
        # Such a column is a factor even where its levels are numbers.
        traits = {*self["demographics"], *self["stratum"]}
        factors = frozenset(x for term in random for x in term.slopes if x in traits)
        return Formula(self.outcome, None, None, True, fixed, complete_terms(random), factors)
