import numpy as np
import pandas as pd
import pytest

from poststrat.core.vocabulary import us_states
from poststrat.io.storage import write_csv, write_parquet
from poststrat.studies.replication.page import write_replication
from poststrat.studies.scoring import score

# Every error of a method has this size, so each change in MAE is known exactly.
ERRORS = {"mrp": 0.05, "cmrp": 0.04, "auto": 0.03}


@pytest.fixture(scope="session")
def write_study():
    def write_study(folder, estimates, scores, summary="", config=""):
        write_parquet(estimates, folder / "estimates.parquet")
        write_csv(scores, folder / "scores.csv")
        (folder / "summary.txt").write_text(summary)
        (folder / "config.yaml").write_text(config)
        return folder

    return write_study


@pytest.fixture(scope="session")
def report(tmp_path_factory, markup, write_study):
    """The folder of a report on synthetic election estimates."""
    folder, rng = tmp_path_factory.mktemp("l'été [1]*?"), np.random.default_rng(0)
    states, parts = us_states().query("state != 'DC'")["state"].to_numpy(), []
    for year in (1976, 1980, 1984, 2000):
        for question in ("vote_intention", markup):
            truth = rng.uniform(0.3, 0.7, 50)
            for method, error in ERRORS.items():
                estimate = truth + error * rng.choice([-1, 1], 50)
                sampled = np.arange(50) >= 10
                reach = np.where(sampled, 0.1, 0.01)  # covers sampled states, and no others
                values = {"sd": reach, "lower": estimate - reach, "upper": estimate + reach}
                values["truth"] = truth
                keys = {"survey": f"anes_{year}", "year": year, "question": question}
                keys |= {"specification": "paper", "method": method, "state": states}
                relative = {f"relative_{name}": x for name, x in values.items()}
                rest = {"estimate": estimate, "relative": estimate, "respondents": 20 * sampled}
                parts.append(pd.DataFrame(keys | values | relative | rest))
    estimates = pd.concat(parts, ignore_index=True)
    scores = score(estimates, list(keys)[:4], "state")
    config = "seed: 7\nfile: /home/ada/frame.csv\n"
    write_study(folder / "elections", estimates, scores, "Synthetic", config)
    skipped = "The survey 'x' needs /home/ada/my polls/x.dat. See https://example.org/a/b."
    write_replication(["elections"], skipped, "small", folder / "report.html")
    return folder
