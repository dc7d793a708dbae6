"""Auslen's synthetic voters (his equation 2) are generated here, and polled in four ways."""

from typing import get_args
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.special import expit

from poststrat.core.columns import Ints
from poststrat.core.errors import ConfigError
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.clusters import CLUSTER, Case, ClusterSimulation, Effect

RACES = ["white", "non_white"]


def state_table(frame: pd.DataFrame) -> pd.DataFrame:
    """Find the 50 states' regions, adults (`n`) and `white` shares in a census frame."""
    frame = fifty_states(frame).astype({"state": "str", "region": "str"})
    frame = frame.assign(white=frame["n"] * (frame["race"] == "white"))
    states = frame.groupby(["state", "region"], as_index=False)[["n", "white"]].sum()
    return states.assign(white=states["white"] / states["n"])


class StateStrata:
    """Every run shares these states, and each one's mix of strata."""

    def __init__(self, states: pd.DataFrame, settings: ClusterSimulation, seed: int) -> None:
        states = states.sort_values("state")
        self.settings, self.seed = settings, seed
        self.region, regions = pd.factorize(states["region"], sort=True)
        self.regions = len(regions)
        mix = np.random.default_rng(seed).dirichlet(
            np.full(settings.strata, settings.stratum_concentration), len(states)
        )
        race = np.column_stack([states["white"], 1 - states["white"]])
        size = states["n"].to_numpy(float) / states["n"].sum()
        self.shares = size[:, None, None] * mix[:, :, None] * race[:, None, :]
        state, stratum, of_race = np.indices(self.shares.shape).reshape(3, -1)
        self.states = states["state"].to_numpy()
        self.cells = pd.DataFrame(
            {
                "state": pd.Categorical(self.states[state]),
                "region": pd.Categorical(regions[self.region[state]]),
                "stratum": stratum + 1,
                "race": pd.Categorical.from_codes(of_race, pd.Index(RACES)),
            }
        )


class Electorate:
    """This counts one run's voters by state, stratum and race, and takes polls of them."""

    def __init__(self, country: StateStrata, case: Case) -> None:
        self._country, settings = country, country.settings
        rng = np.random.default_rng([country.seed, crc32(repr(tuple(case)).encode())])
        states, strata, races = shape = country.shares.shape
        sigma = dict.fromkeys(get_args(Effect), settings.base_sigma) | {case.varied: case.sigma}

        rep_vote = rng.standard_normal(states)
        self._cells = country.cells.assign(rep_vote=rep_vote.repeat(strata * races))
        of_state = rng.normal(0, sigma["region"], country.regions)[country.region]
        of_state += rng.normal(0, settings.vote_slope_sd) * rep_vote
        of_state += rng.normal(0, sigma["state"], states)
        of_place = of_state[:, None] + rng.normal(0, sigma["stratum"], strata)
        of_place += rng.normal(0, sigma["stratum_state"], (states, strata))
        in_region = rng.normal(0, sigma["stratum_region"], (country.regions, strata))
        of_place += in_region[country.region]
        self.logit = of_place[:, :, None] + rng.normal(0, sigma["race"], races)

        self.voters = rng.multinomial(settings.voters, country.shares.ravel()).reshape(shape)
        self.supporters = rng.binomial(self.voters, expit(self.logit))
        self._clustered = self._draw_clusters(rng)
        self._random = rng.choice(settings.voters, self._clustered.size // 4, replace=False)

    def truth(self) -> "pd.Series[float]":
        """Give the share of each state's voters who say yes."""
        shares = self.supporters.sum(axis=(1, 2)) / self.voters.sum(axis=(1, 2))
        return pd.Series(shares, self._country.states)

    def frame(self) -> pd.DataFrame:
        return self._cells.assign(n=self.voters.ravel())

    def poll(self, design: str) -> pd.DataFrame:
        """Draw a design's respondents. Both doubled designs hold the cluster sample."""
        if design == "random":
            return self._respondents(self._random)
        clusters, size = self._country.settings.clusters, self._country.settings.cluster_size
        clusters, size = {
            CLUSTER: (clusters, size),
            "more_clusters": (2 * clusters, size),
            "larger_clusters": (clusters, 2 * size),
        }[design]
        chosen = self._clustered[:, :clusters, :size].ravel()
        return self._respondents(chosen).assign(psu=np.arange(len(chosen)) // size)

    def _respondents(self, chosen: Ints) -> pd.DataFrame:
        """Look up voters, who are numbered cell by cell, with a cell's supporters first."""
        ends = self.voters.cumsum()
        cell = ends.searchsorted(chosen, side="right")
        place_in_cell = chosen - (ends - self.voters.ravel())[cell]
        answers = (place_in_cell < self.supporters.ravel()[cell]).astype(int)
        return self._cells.take(cell).reset_index(drop=True).assign(y=answers)

    def _draw_clusters(self, rng: np.random.Generator) -> Ints:
        """Draw voters by region x stratum, cluster and interview, with the last two doubled."""
        country, settings = self._country, self._country.settings
        clusters, size = 2 * settings.clusters, 2 * settings.cluster_size
        people = self.voters.sum(axis=2)
        first = people.cumsum().reshape(people.shape) - people
        chosen = []
        for region, stratum in np.ndindex(country.regions, settings.strata):
            here = people[:, stratum]
            weights = here * ((country.region == region) & (here >= size))
            if not weights.any() or not people.sum(axis=1).all():
                raise ConfigError(
                    f"{settings.voters:,} voters are too few: every state needs some, and every "
                    f"region and stratum a state with {size}. Raise clusters.voters."
                )
            states = rng.choice(len(here), clusters, p=weights / weights.sum())
            chosen.append(
                [first[x, stratum] + rng.choice(here[x], size, replace=False) for x in states]
            )
        return np.array(chosen)
