"""Auslen's Table 1 shows, cluster by cluster, who stands for one state in a poll."""

from collections.abc import Sequence

import pandas as pd

from poststrat.core.errors import ConfigError, listing
from poststrat.core.limits import SMALLEST_GROUP

COLUMNS = ["state", "cluster", "respondents", "suppressed", "stratum", "answered", "share_yes"]


def who_represents(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    question: str,
    state: str,
    demographics: Sequence[str],
) -> pd.DataFrame:
    """Describe each cluster of `state`, or of the state with the fewest if it has none.

    Clusters are numbered afresh, largest first. Respondents in no known cluster share one row,
    without a number.
    """
    if state not in set(frame["state"]):
        known = listing(sorted(set(frame["state"])), 5)
        raise ConfigError(f"issues.case.state is {state!r}, but the states are {known}.")
    survey = survey.reindex(columns=["state", "psu", "stratum", question, *demographics])
    if state not in set(survey["state"].dropna()):
        sizes = survey.groupby("state")["psu"].agg(["nunique", "size"])
        state = str(sizes.sort_values(["nunique", "size", "state"]).index[0])
    groups = survey[survey["state"] == state].groupby("psu", dropna=False)
    clusters = sorted((people for _, people in groups), key=lambda x: (x["psu"].hasnans, -len(x)))
    rows = []
    for number, people in enumerate(clusters, 1):
        shown = len(people) >= SMALLEST_GROUP
        row: dict[str, object] = {
            "state": state,
            "cluster": None if people["psu"].hasnans else number,
            "respondents": len(people),
            "suppressed": not shown,
        }
        rows.append(row | (_detail(people, frame, question, demographics) if shown else {}))
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*COLUMNS, *table.columns])))
    return table.astype({"cluster": "Int64", "answered": "Int64"})


def _detail(
    people: pd.DataFrame, frame: pd.DataFrame, question: str, demographics: Sequence[str]
) -> dict[str, object]:
    detail: dict[str, object] = {
        "stratum": ", ".join(sorted(set(people["stratum"].dropna()))),
        "answered": people[question].count(),
    }
    if people[question].count() >= SMALLEST_GROUP:
        detail["share_yes"] = people[question].mean()
    for name in demographics:
        if len(known := people[name].dropna()) >= SMALLEST_GROUP:
            detail |= {f"{name}_{x}": (known == x).mean() for x in sorted(set(frame[name]))}
    return detail
