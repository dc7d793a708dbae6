"""How often `compare` picks the method with the better state estimates, in subsamples of 1,500.

Run it in the folder of `validate_subsampling`.
"""

import warnings
from itertools import combinations

import pandas as pd

import poststrat
from poststrat.analysis.folder import STATE_CONTEXT
from poststrat.studies.config import load_config
from poststrat.studies.items import read_item
from poststrat.surveys.recoded import Recoded

METHODS = ["mrp", "deep_mrp", "auto"]


def pairs(sample: pd.DataFrame, item, options: dict) -> list[dict]:
    arguments = sample, item.frame, item.question, "state"
    options = options | {"region": "region", "poll_error": 0}
    scores = poststrat.compare(*arguments, METHODS, **options).set_index("method")
    truth = item.truth.set_index("state")["truth"]
    tables = {x: poststrat.estimate(*arguments, x, draws=400, **options) for x in METHODS}
    errors = {x: (y.set_index("state")["estimate"] - truth).abs().mean() for x, y in tables.items()}
    return [
        {
            **{
                name: (scores[name][one] < scores[name][other]) == (errors[one] < errors[other])
                for name in ("area_error", "respondent_error")
            },
            "decisive": {*scores["verdict"][[one, other]]} == {"best", "worse"},
        }
        for one, other in combinations(METHODS, 2)
    ]


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    rows = []
    for name, large in load_config().subsampling.surveys.items():
        survey = Recoded.read(f"results/surveys/{name}.parquet")
        options = large.model_dump(include={"demographics", "context"})
        for question in large.questions or survey.questions:
            item = read_item(survey, question, large, large.context_file or STATE_CONTEXT)
            for *_, sample in item.samples([1500], 1, seed=0):
                rows += pairs(sample.rows, item, options)
    table = pd.DataFrame(rows)
    print(f"Right, of {len(table)} pairs of methods:", table.mean().round(2).to_dict())
    decisive = table.loc[table["decisive"], "area_error"]
    print(f"Right in {decisive.sum()} of the {len(decisive)} that were not within noise.")


if __name__ == "__main__":
    main()
