"""Every design and method is fitted to the synthetic populations."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from poststrat.analysis.sampling import Sampling
from poststrat.core.errors import FitError
from poststrat.estimators.estimate import fit
from poststrat.studies.clusters import BY_POSTERIOR, Case, ClusterSimulation
from poststrat.studies.clusters.population import Electorate, StateStrata, state_table
from poststrat.studies.fitting import run_methods
from poststrat.studies.outputs import Stored
from poststrat.surveys.recoded import Recoded

ESTIMATES = ["estimate", "sd", "lower", "upper", "respondents"]


def formula(terms: Iterable[str]) -> str:
    return " + ".join(["y ~ rep_vote", *(f"(1|{term})" for term in terms)])


def fit_poll(
    poll: pd.DataFrame,
    frame: pd.DataFrame,
    method: str,
    settings: ClusterSimulation,
    sampling: Sampling,
) -> pd.DataFrame:
    """Estimate each state. Maximum likelihood gives point estimates alone."""
    if poll["y"].nunique() == 1:
        raise FitError("The poll is unanimous, so there is nothing to estimate.")
    terms = settings.terms.get(method.removesuffix(BY_POSTERIOR))
    if terms is None:
        return run_methods(
            Recoded(poll),
            frame,
            "y",
            [method],
            sampling,
            demographics=["race"],
            context=["rep_vote"],
            poll_error=0,
        )
    # These polls match their frames by construction, and checking that costs as much as a fit.
    if method in settings.terms:
        model = fit(formula(terms), poll, inference="ml", draws=0)
    else:
        model = fit(formula(terms), poll, draws=sampling.draws, seed=sampling.seed)
    return model.poststratify(frame, "state")


def simulate_batch(
    frame: Stored, settings: ClusterSimulation, batch: int, sampling: Sampling
) -> pd.DataFrame:
    country = StateStrata(state_table(frame), settings, sampling.seed)
    return simulate(country, settings.cases()[batch :: settings.jobs], sampling)


def simulate(country: StateStrata, cases: Iterable[Case], sampling: Sampling) -> pd.DataFrame:
    """Fit every case's polls. A fit that was `refused` has the reason, and no estimates."""
    settings, fits, values = country.settings, [], []
    for case in cases:
        population = Electorate(country, case)
        frame, truth, wanted = population.frame(), population.truth(), settings.fits_in(case.run)
        polls = {design: population.poll(design) for design in dict(wanted)}
        for design, method in wanted:
            try:
                table = fit_poll(polls[design], frame, method, settings, sampling)
                # Like the truth, the table is sorted by state.
                estimates, refused = np.column_stack([table[x] for x in ESTIMATES]), None
            except FitError as error:
                estimates = np.full((len(truth), len(ESTIMATES)), np.nan)
                refused = str(error)
            fits.append((design, *case, method, refused))
            values.append(np.column_stack([estimates, truth]))
    keys = pd.DataFrame(fits, columns=["design", *Case._fields, "method", "refused"])
    keys = keys.astype({"refused": "str"}).merge(pd.DataFrame({"state": country.states}), "cross")
    return keys.join(pd.DataFrame(np.vstack(values), None, [*ESTIMATES, "truth"], np.float32))
