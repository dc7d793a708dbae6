"""Synthetic polls, with the designs of real ones, are drawn from a country of known opinion."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from poststrat.core.columns import Floats, Ints

Answer = Literal[
    "even", "rare", "ordered", "unordered", "election", "scale", "amount", "normal", "items"
]

REGIONS, MOST_PROVINCES, MOST_MARKETS = 8, 48, 30
# Each level has a national share, and an effect in logits.
VARIABLES = {
    "race": {"white": (0.7, -0.3), "black": (0.14, 0.9), "other": (0.16, 0.2)},
    "sex": {"female": (0.52, 0.15), "male": (0.48, -0.15)},
    "age": {"young": (0.3, 0.25), "middle": (0.45, 0.0), "old": (0.25, -0.25)},
    "stratum": {"city": (0.5, 0.2), "rural": (0.5, -0.2)},
}
DEMOGRAPHICS = ["race", "sex", "age"]
# Half of all people have a trait that no frame or model holds. It adds this to their logit.
TRAIT_EFFECT = 0.8
CONTINUOUS_NOISE = 2.0
CUTS = {"ordered": np.array([-1.6, -0.5, 0.4, 1.5]), "scale": np.linspace(-2.7, 2.7, 10)}
FAMILIES = {"ordered": "ordinal", "scale": "scale"}
FAMILIES |= dict.fromkeys(["unordered", "election"], "categorical")
COLLAPSE = 1.2  # of an election's third party since the last one, in logits
# Each item has a discrimination and difficulties, on a trait whose people differ by TRAIT_SD.
ITEMS = {
    "q1": (1.2, [0.0]),
    "q2": (-0.8, [1.5, 0.2, -1.2]),
    "q3": (0.9, [-0.7]),
    "q4": (-1.5, [0.8]),
    "q5": (0.6, [-2.0, -0.5, 0.5, 2.0]),
    "q6": (1.0, [2.0]),
    "q7": (-0.5, [-0.5]),
}
TRAIT_SD, SKIPPED = 1.5, 0.15
FIRST_YEAR, EARLIER_YEARS = 2020, 4
FIRST_ZIP_CODE, SPLIT = 10_000, 0.3  # This share of each area's people have a code that is split.


@dataclass(frozen=True)
class Scenario:
    """Standard deviations are in logits, or in the units of a normal outcome."""

    size: int = 1500
    areas: int = 50
    answer: Answer = "even"
    area_sd: float = 0.25
    race_gap_sd: float = 0.0  # of each race's effect between areas
    race_gap_slope: float = 0.0  # of Black people's effect on the areas' covariate
    market_sd: float = 0.0  # of groups of areas that cross the regions
    polarisation: float = 0.0  # of the logarithm of the answers' spread, by area; more by race
    equal_areas: bool = False  # as many interviews in each area, weighted to its population
    trait_odds: float = 1.0  # how much likelier the trait makes an interview; weights undo it
    cluster_size: int = 1
    cluster_sd: float = 0.0
    has_party: bool = False  # whether the poll records the trait, as it would a party
    trait_of_clusters: bool = False  # whole clusters have the trait, as oversampled towns would
    firms: tuple[int, ...] = ()  # their interviews, in place of `size`
    house_sd: float = 0.0
    waves: int = 1  # which share the interviews; the young answer each more readily than the last
    change_sd: float = 0.0  # of each area between elections; with it, there is a history
    is_projected: bool = False  # whether the poll records only each area's province
    has_zip_codes: bool = False  # whether it records only a ZIP code, which may lie in two areas
    response_of_young: float = 1.0  # how much likelier they are to answer; no weight undoes it
    effect: float = 0.0  # of a treatment, which half get; it varies by race, covariate and area
    poll_error: float = 0.0  # of each wave in the nation, as a share; areas have errors too


class World:
    """A world is one draw of the country and its poll. Its frame has a row per cell and wave."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.scenario, self._rng = scenario, np.random.default_rng(seed)
        # What only some scenarios have is drawn apart, so that it leaves the rest as it is.
        self._extras = np.random.default_rng([seed, 1])
        self._shape = (scenario.waves, scenario.areas, *map(len, VARIABLES.values()))
        self._wave, self._area, *self._codes = np.indices(self._shape).reshape(len(self._shape), -1)
        # Many waves cover as much change as three do, in shorter steps.
        self._step = min(2 / max(scenario.waves - 1, 1), 1)
        self.frame, self._location = self._country()
        self._spread = np.exp(scenario.polarisation * self._log_spread())
        self._minor = self._minor_parties()
        self._effect = self._effects()
        self.survey = self._poll()
        self._treated = self._true_means(self._location + self._effect) if scenario.effect else None
        self._means = self._true_means(self._location)
        if scenario.answer == "items":
            self._ask_items()

    @property
    def roles(self) -> dict[str, Any]:
        """These arguments of `estimate` describe this poll."""
        scenario = self.scenario
        design = {
            "party": "party",
            "cluster": "psu",
            "weights": "weight",
            "nuisance": "firm",
            "time": "year",
            "treatment": "arm",
            "zip": "zip",
        }
        return {
            "outcome": list(ITEMS) if scenario.answer == "items" else "y",
            "poll_error": scenario.poll_error,
            "area": "state",
            "demographics": DEMOGRAPHICS,
            "context": "x",
            "region": ["province", "region"] if scenario.is_projected else "region",
            "stratum": "stratum",
            **{role: name for role, name in design.items() if name in self.survey},
            **({"standing": self._standing()} if scenario.answer == "election" else {}),
            **({"family": FAMILIES[scenario.answer]} if scenario.answer in FAMILIES else {}),
        }

    def history(self) -> dict[str, Any]:
        """Return arguments with earlier results: a random walk, run back from the first wave."""
        scenario, tables = self.scenario, []
        steps = self._extras.normal(0, scenario.change_sd, (EARLIER_YEARS, scenario.areas))
        past = copy(self)
        if scenario.answer == "election":
            past._minor = self._minor + np.array([COLLAPSE, 0, -np.inf])
        for back, change in enumerate(steps.cumsum(axis=0), 1):
            if FAMILIES.get(scenario.answer) == "categorical":
                past._minor = self._extras.normal(past._minor, scenario.change_sd)
            means = past._true_means(self._location + change[self._area])
            values = self._averaged(means, ["state"], self._wave == 0)
            table = values.reset_index().melt("state", var_name="category")
            table = table if means.shape[1] > 1 else table.drop(columns="category")
            tables.append(table.assign(year=FIRST_YEAR - back))
        return {"history": pd.concat(tables), "year": FIRST_YEAR}

    def margins(self) -> list[pd.DataFrame]:
        """Return each area's people by one variable at a time, as a census would publish them."""
        areas = ["state", "province", "region", "market", "x"]
        return [self.census.groupby([*areas, x], as_index=False)["n"].sum() for x in VARIABLES]

    @property
    def census(self) -> pd.DataFrame:
        return self.frame[self._wave == 0].drop(columns="year", errors="ignore")

    @cached_property
    def zip_codes(self) -> pd.DataFrame:
        """Each area has a code of its own, and shares one with each neighbour on a ring."""
        areas = self.census.groupby(["province", "state"], as_index=False)["n"].sum()
        place, count = np.arange(len(areas)), len(areas)
        parts = [(place, 1 - SPLIT), *((count + (place + x) % count, SPLIT / 2) for x in (0, 1))]
        table = pd.concat(areas.assign(zip=FIRST_ZIP_CODE + x, of_area=part) for x, part in parts)
        table = table.sort_values(["state", "zip"], ignore_index=True)
        people = table["n"] * table["of_area"]
        share = people / people.groupby(table["zip"]).transform("sum")
        return table.assign(zip=table["zip"].astype("str"), share=share)

    def _minor_parties(self) -> Floats:
        """Return the areas' logits of a third party, a regional one, and any new one."""
        rng, area = self._extras, np.arange(self.scenario.areas)
        parties = [rng.normal(-1, 0.3, len(area)), np.where(area % REGIONS == 0, 0.0, -np.inf)]
        if self.scenario.answer == "election":
            parties[1] += rng.normal(0, 0.3, len(area))
            parties.append(
                np.where(area < len(area) / 2, rng.normal(-1.3, 0.3, len(area)), -np.inf)
            )
        return np.column_stack(parties)

    def _standing(self) -> pd.DataFrame:
        shares = self._averaged(self._means, ["state"], slice(None))
        return shares.reset_index().melt("state", var_name="category").query("value > 0")

    def truth(self, by: Sequence[str], categories: Ints | slice = slice(None)) -> Floats:
        """Return each group's mean, or its category shares, in the order of `estimate`'s rows."""
        arms = [x for x in (self._means, self._treated) if x is not None]
        means = [self._averaged(x, by, slice(None)).to_numpy()[:, categories] for x in arms]
        return np.stack(means, axis=1).ravel()

    def scored(self, table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
        """Add each estimate's `error`, and whether its interval `covered` the truth."""
        given = table["category"].unique() if "category" in table else slice(None)
        truth = self.truth(by, given)
        covered = (table["lower"] <= truth) & (truth <= table["upper"])
        # An exact zero for a party that is known not to stand is no feat.
        counts = table["lower"].notna() & ((truth > 0) | (self.scenario.answer != "election"))
        return table.assign(
            error=table["estimate"] - truth, covered=covered.astype(float).where(counts)
        )

    def _averaged(self, means: Floats, by: Sequence[str], rows: Any) -> pd.DataFrame:
        frame = self.frame[rows]
        keys = [frame[name] for name in by] or [0 * frame["n"]]
        sums = pd.DataFrame(means[rows], frame.index).mul(frame["n"], axis=0).groupby(keys).sum()
        return sums.div(frame["n"].groupby(keys).sum(), axis=0)

    def _true_means(self, location: Floats) -> Floats:
        """Return each cell's true mean, averaged over the hidden trait and over clusters."""
        cluster_sd, cells = self.scenario.cluster_sd, np.arange(len(location))
        nodes, weights = np.polynomial.hermite_e.hermegauss(7 if cluster_sd else 1)
        means = sum(
            weight * self._expected(location + cluster_sd * node + side * TRAIT_EFFECT / 2, cells)
            for node, weight in zip(nodes, weights / weights.sum() / 2, strict=True)
            for side in (-1, 1)
        )
        is_scale = self.scenario.answer == "scale"
        return np.asarray(means @ np.arange(11.0)[:, None] if is_scale else means)

    def _expected(self, location: Floats, cell: Ints) -> Floats:
        """Return the mean answer in one column, or the probability of each category."""
        answer, location = self.scenario.answer, location[:, None]
        if answer in CUTS:
            below = expit((CUTS[answer] - location) / self._spread[cell, None])
            return np.asarray(np.diff(below, prepend=0, append=1))
        if FAMILIES.get(answer) == "categorical":
            logits = np.hstack([location / 2, -location / 2, self._minor[self._area[cell]]])
            return np.asarray(softmax(logits, axis=1))
        if answer == "amount":
            return np.asarray(100 * np.exp(0.65 * location))
        return location if answer in ("normal", "items") else np.asarray(expit(location))

    def _answers(self, location: Floats, cell: Ints, noise: Floats) -> np.ndarray:
        answer, expected = self.scenario.answer, self._expected(location, cell)
        if answer == "normal":
            return np.asarray(location + CONTINUOUS_NOISE * self._spread[cell] * noise)
        if answer == "items":
            return np.asarray(location + TRAIT_SD * noise)
        if answer == "amount":
            return np.asarray(expected[:, 0] * np.exp(noise - 0.5))
        if expected.shape[1] == 1:
            return np.asarray(location > noise, int)
        return np.asarray((expected.cumsum(axis=1)[:, :-1] < expit(noise)[:, None]).sum(axis=1))

    def _ask_items(self) -> None:
        """Ask each wave, firm or third of the poll three items, of which the next repeats one."""
        rng, survey, trait = self._extras, self.survey, self.survey.pop("y").to_numpy()
        polls = next((survey[x] for x in ("year", "firm") if x in survey), survey.index % 3)
        first = 2 * (pd.factorize(polls, sort=True)[0] % 3)
        for place, (name, (slope, difficulties)) in enumerate(ITEMS.items()):
            above = slope * (trait[:, None] - difficulties) > rng.logistic(size=(len(trait), 1))
            is_asked = (first <= place) & (place <= first + 2) & (rng.random(len(trait)) > SKIPPED)
            survey[name] = np.where(is_asked, above.sum(axis=1), np.nan)
        weight = survey[list(ITEMS)].notna().any(axis=1) * survey.get("weight", 1)
        self.zero = np.average(trait, weights=weight)
        self.unit = np.sqrt(np.average((trait - self.zero) ** 2, weights=weight))
        self._means = (self._means - self.zero) / self.unit
        if self._treated is not None:
            self._treated = (self._treated - self.zero) / self.unit

    def _effects(self) -> Floats:
        if not self.scenario.effect:
            return np.zeros(len(self.frame))
        of_area = self._extras.normal(0, 0.25, self.scenario.areas)[self._area]
        others = 0.4 * self.frame["x"].to_numpy() - 0.8 * (self._codes[0] == 1)
        return np.asarray(self.scenario.effect * (1 + of_area + others))

    def _country(self) -> tuple[pd.DataFrame, Floats]:
        rng, scenario, areas, area = self._rng, self.scenario, self.scenario.areas, self._area
        x, region, race = rng.normal(size=areas), np.arange(areas) % REGIONS, self._codes[0]
        of_area = 0.25 * x + rng.normal(0, 0.15, REGIONS)[region]
        of_area += rng.normal(0, scenario.area_sd, areas)
        location = rng.normal(0, 0.5) + of_area[area] - 4.2 * (scenario.answer == "rare")
        location += rng.normal(0, scenario.race_gap_sd, self._shape[1:3])[area, race]
        location += scenario.race_gap_slope * x[area] * (race == 1)
        people = rng.lognormal(14, 1, areas)[area]
        province = area % min(MOST_PROVINCES, max(areas // 3 // REGIONS, 1) * REGIONS)
        market = area * min(MOST_MARKETS, areas // 3) // areas
        location += self._extras.normal(0, scenario.market_sd, MOST_MARKETS)[market]
        places = {"state": area, "province": province, "region": region[area], "market": market}
        columns: dict[str, Any] = {
            name: np.char.mod(f"{name[0]}%0{4 if name == 'state' else 1}d", np.arange(areas))[code]
            for name, code in places.items()
        }
        for (name, levels), code in zip(VARIABLES.items(), self._codes, strict=True):
            shares, effects = np.array(list(levels.values())).T
            people *= rng.dirichlet(25 * shares, areas)[area, code]
            location += effects[code]
            columns[name] = np.array(list(levels))[code]
        if scenario.waves > 1:
            columns["year"] = FIRST_YEAR + self._wave
            nation, own = self._extras.normal(0, 0.2, (scenario.waves, 1)), self._shape[:2]
            drift = (nation + self._extras.normal(0, 0.08, own)).cumsum(axis=0) * self._step**0.5
            location += (drift - drift[0])[self._wave, area]
        return pd.DataFrame(columns).assign(x=x[area], n=people), location

    def _log_spread(self) -> Floats:
        """Return each cell's log spread. Black people and later waves favour the ends."""
        of_area = self._extras.normal(size=self.scenario.areas)[self._area]
        return np.asarray(of_area + 3 * (self._codes[0] == 1) + 1.5 * self._step * self._wave)

    def _poll(self) -> pd.DataFrame:
        rng, scenario = self._rng, self.scenario
        firm = np.repeat(np.arange(len(scenario.firms) or 1), scenario.firms or scenario.size)
        psu = np.arange(len(firm)) // scenario.cluster_size
        cell, weight = self._cells(psu)
        has_trait = rng.random(len(psu)) < scenario.trait_odds / (1 + scenario.trait_odds)
        has_trait = has_trait[psu] if scenario.trait_of_clusters else has_trait
        weight /= np.where(has_trait, scenario.trait_odds, 1)
        location = self._location[cell] + TRAIT_EFFECT * (has_trait - 0.5)
        location += rng.normal(0, scenario.cluster_sd, psu[-1] + 1)[psu]
        is_normal = scenario.answer in ("normal", "amount", "items")
        noise = rng.normal(size=len(psu)) if is_normal else rng.logistic(size=len(psu))
        location += rng.normal(0, scenario.house_sd, firm[-1] + 1)[firm]
        for level, part in ((self._wave, 1), (self._area, 0.8)):
            errors = self._extras.normal(0, 4 * part * scenario.poll_error, level.max() + 1)
            location += errors[level[cell]]
        is_treated = self._extras.random(len(psu)) < 0.5 if scenario.effect else False
        location += is_treated * self._effect[cell]
        survey = self.frame.drop(columns="n").iloc[cell].reset_index(drop=True)
        if scenario.is_projected:
            survey = survey.drop(columns=["state", "market", "x"])
        if scenario.has_zip_codes:
            survey = survey.drop(columns=["state", "province", "region", "market", "x"])
            survey["zip"] = self._zip_codes_of(self._area[cell], psu)
        survey["y"] = self._answers(location, cell, noise)
        if scenario.effect:
            survey["arm"] = np.where(is_treated, "treated", "control")
        if scenario.has_party:
            survey["party"] = np.where(has_trait, "left", "right")
        if scenario.cluster_size > 1:
            survey["psu"] = psu
        if np.ptp(weight):
            survey["weight"] = weight
        if scenario.firms:
            survey["firm"] = np.char.mod("firm %d", firm)
        return survey

    def _zip_codes_of(self, area: Ints, psu: Ints) -> np.ndarray:
        """A cluster lies in one code."""
        codes, shares = (self.zip_codes[x].to_numpy().reshape(-1, 3) for x in ("zip", "of_area"))
        point = self._extras.random(psu[-1] + 1)[psu, None]
        return np.asarray(codes[area, (shares.cumsum(axis=1)[area] > point).argmax(axis=1)])

    def _cells(self, psu: Ints) -> tuple[Ints, Floats]:
        """Draw respondents' cells and weights. A cluster lies in one stratum of one area."""
        rng, scenario, strata = self._rng, self.scenario, len(VARIABLES["stratum"])
        of_young = scenario.response_of_young * 2.0 ** (self._step * self._wave)
        readiness = np.where(self._codes[2] == 0, of_young, 1)
        people = (self.frame["n"].to_numpy() * readiness).reshape(*self._shape[:2], -1, strata)
        of_areas, clusters = people[0].sum(axis=(1, 2)), int(psu[-1]) + 1
        area = rng.choice(scenario.areas, clusters, p=of_areas / of_areas.sum())
        if scenario.equal_areas:
            area = np.arange(clusters) % scenario.areas
        wave = self._extras.permutation(clusters) % scenario.waves

        def pick(counts: Floats) -> Ints:
            shares = counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
            return np.asarray((shares > rng.random((len(counts), 1))).argmax(axis=1))

        stratum, wave, area = pick(people.sum(axis=2)[wave, area])[psu], wave[psu], area[psu]
        kind = pick(people[wave, area, :, stratum])
        weight = of_areas[area] if scenario.equal_areas else np.ones(len(psu))
        return np.asarray(np.ravel_multi_index((wave, area, kind, stratum), people.shape)), weight
