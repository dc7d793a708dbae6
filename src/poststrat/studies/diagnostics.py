"""The diagnostics say who is in each poll that a study scores."""

import pandas as pd

from poststrat.analysis.running.diagnostics import sample_diagnostics
from poststrat.analysis.running.disclosure import shareable_diagnostics
from poststrat.analysis.running.runs import keyed
from poststrat.core.vocabulary import fifty_states
from poststrat.surveys.recoded import Recoded


def poll_diagnostics(name: str, poll: Recoded, frame: pd.DataFrame) -> pd.DataFrame:
    survey = poll.rows
    table = sample_diagnostics(
        fifty_states(survey),
        fifty_states(frame),
        cluster="psu" if "psu" in survey else None,
        stratum="stratum" if "stratum" in survey and "stratum" in frame else None,
    )
    return keyed(shareable_diagnostics(table), survey=name, year=poll.year)
