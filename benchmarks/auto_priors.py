"""What each part of `auto` is worth, and how it does when priors are chosen without the election.

Run it in the folder of `validate_elections` and `validate_modern`. It scores the states.
"""

import warnings
from contextlib import ExitStack
from unittest.mock import patch

import pandas as pd

import poststrat
from poststrat.analysis.folder import ELECTION_RESULTS, STATE_CONTEXT
from poststrat.analysis.sampling import Sampling
from poststrat.estimators.components.history import forecast
from poststrat.estimators.methods.defaults import usual_priors
from poststrat.studies.config import load_config
from poststrat.studies.elections import OWN_SCHEME
from poststrat.studies.elections.run import estimate_election, with_truth
from poststrat.studies.modern.run import estimate_areas
from poststrat.studies.outputs import scored
from poststrat.studies.registry import STUDIES
from poststrat.surveys.recoded import Recoded

SHIPPED = "Nothing"
LEFT_OUT = {
    SHIPPED: {},
    "A poll's own error": {"poll_error": 0.0, "poll_errors": {}},
    "Its flattening of the map": {"flattening": 0, "flattening_sd": 1e-6},
    "Change that no poll shows": {"hidden_change": 0},
    "Backtested rules (the last year alone)": {"RULES": forecast.RULES[:1]},
    "Slopes' share of the forecast error": {"share_of_slopes": 1e-4},
    "Drift towards composition": {"drift": 0},
    "Outliers": {"outlier_chance": 0},
    "Composition, without history": {"composition_slope": 0, "composition_sd": 1e-6},
}
OTHER_VALUES = {
    "forecast_error_factor": [0.65, 1.1],
    "share_of_slopes": [0.5, 0.9],
    "drift": [0.15],
    "flattening": [0.1, 0.3],
    "context_weight": [1],
}
SAMPLING = Sampling(seed=0, draws=400)


def survey(name: str) -> Recoded:
    return Recoded.read(f"results/surveys/{name}.parquet")


def early_scores() -> pd.DataFrame:
    settings, results = load_config().elections, pd.read_parquet(ELECTION_RESULTS)
    specifications = {
        name: settings.specifications[name].model_copy(update={"methods": ["auto"]})
        for name in ("with_vote", "with_history")
    }
    settings, tables = settings.model_copy(update={"specifications": specifications}), []
    for name, poll in settings.polls.items():
        samples = {
            OWN_SCHEME: (survey(name), pd.read_parquet(poll.frame.path(survey(name).scheme)))
        }
        found = estimate_election(name, samples, STATE_CONTEXT, results, settings, SAMPLING)
        tables.append(found["estimates"])
    estimates = with_truth(pd.concat(tables), results, settings.share)
    scores = scored(estimates, STUDIES["elections"].scoring(settings))
    return scores.assign(test="1968-2000, " + scores["specification"])


def modern_scores() -> pd.DataFrame:
    settings, tables = load_config().modern.model_copy(update={"methods": ["auto"]}), []
    for name, poll in settings.polls.items():
        settings.polls[name], year = poll.model_copy(update={"recalled": None}), survey(name).year
        frame = poststrat.load_frame(year, population="citizens")
        inputs = survey(name), frame, poststrat.load_context(year), poststrat.load_results()
        tables.append(estimate_areas(name, "state", *inputs, settings, SAMPLING))
    scores = scored(pd.concat(tables, ignore_index=True), STUDIES["modern"].scoring(settings))
    return scores.assign(test="2016-24, " + scores["sample"])


def scores_under(changes: dict[str, object]) -> pd.DataFrame:
    with ExitStack() as stack:
        # A forecast from 1968 alone runs against the poll of 1972, and would be refused.
        stack.enter_context(
            patch("poststrat.estimators.components.history.refuse_reversed_history")
        )
        if "RULES" in changes:
            stack.enter_context(patch.multiple(forecast, **changes))
        else:
            stack.enter_context(patch.dict(vars(usual_priors()), changes))
        scores = pd.concat([early_scores(), modern_scores()]).query("method == 'auto'")
    measures = ["mae", "mae_previous", "coverage"]
    return 100 * scores.groupby(["test", "year", "survey"])[measures].mean()


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    others = {f"{k} = {x}": {k: x} for k, values in OTHER_VALUES.items() for x in values}
    found = {name: scores_under(changes) for name, changes in (LEFT_OUT | others).items()}
    scores = pd.concat(found, names=["choice"])
    for measure in ("mae", "coverage"):
        table = scores[measure].groupby(["choice", "test"], sort=False).mean().unstack(sort=False)
        print(f"\n{measure}\n{table.round(2).to_string()}")

    against_shipped = (scores["mae"] / found[SHIPPED]["mae"]).groupby(["year", "choice"]).mean()
    by_year, chosen = against_shipped.unstack(), []
    for year in by_year.index:
        best = by_year.drop(year).mean().idxmin()
        print(f"Without {year}, the best choice is: {best}")
        chosen.append(found[best].query(f"year == {year}"))
    print(pd.concat(chosen).groupby("test").mean().round(2).to_string())


if __name__ == "__main__":
    main()
