"""Each sample goes through the code of a user's analysis, and the rest of its poll is the truth."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from poststrat.analysis.running.run import Analysis
from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.studies.default import WITH_PARTY, Defaults
from poststrat.studies.fitting import COUNTS, subsamples
from poststrat.studies.outputs import Stored, StoredSurvey, finished, scored
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import REFERENCE_METHOD
from poststrat.surveys.catalogue import recipe_for_job

HALF, NATIONAL = "half", "national"


def estimate_items(
    name: str, level: str, survey: StoredSurvey, settings: Defaults, sampling: Sampling
) -> pd.DataFrame:
    plans = settings.plans(name, level, recipe_for_job, sampling)
    analyses = {method: Analysis(plan, {}, sampling) for method, plan in plans.items()}
    frame, traits = survey.matching(analyses[WITH_PARTY].frame), plans[WITH_PARTY].demographics
    tables = []
    for question in settings.polls[name][level]:
        people = survey.rows.dropna(subset=[question, level, *traits])
        people = people.assign(weight=people.get("weight", 1.0))
        half, key = len(people) // 2, crc32(question.encode())
        repeats = {size: count for size, count in settings.sizes.items() if size < half} | {half: 1}
        for size, repeat, sample in subsamples(people, repeats, sampling.seed, key):
            fits = []
            for method, analysis in analyses.items():
                analysis.surveys = {name: survey.with_rows(sample[survey.rows.columns])}
                areas, *_ = analysis.question(question).estimates(analysis.plan.settings.methods[0])
                fits.append(areas.drop(columns="cut").assign(method=method))
            mean = np.average(sample[question], weights=sample["weight"])
            fits.append(areas[["question", level]].assign(method=NATIONAL, estimate=mean))
            truth = held_out_means(people.drop(sample.index), frame, question, level, traits)
            truth = truth[truth.pop("held_out") >= settings.fewest_held_out]
            table = pd.concat(fits).merge(truth).rename(columns={level: "area"})
            label = HALF if size == half else str(size)
            tables.append(keyed(table, survey=name, level=level, sample=label, repeat=repeat))
    return pd.concat(tables, ignore_index=True).astype(COUNTS)


def held_out_means(
    people: pd.DataFrame, frame: pd.DataFrame, question: str, level: str, traits: Sequence[str]
) -> pd.DataFrame:
    """Return each area's `truth` for the frame's people, its `truth_se`, and the number `held_out`.

    This is the regression estimator: a weighted mean, corrected for how the area's respondents
    differ from its people. It shrinks nothing, so its error is independent of any method's.
    """
    dummies = pd.get_dummies(people[list(traits)], dtype=float)
    weight, area = people["weight"], people[level]
    weighted = dummies.mul(weight, axis="index")
    slopes = np.linalg.lstsq(weighted.T @ dummies, weighted.T @ people[question], rcond=1e-10)[0]
    cells = pd.get_dummies(frame[list(traits)]).reindex(columns=dummies.columns, fill_value=0)
    totals = pd.DataFrame({"n": frame["n"], "yes": frame["n"] * (cells.to_numpy(float) @ slopes)})
    totals = totals.groupby(frame[level].astype("str")).sum()

    share = weight / weight.groupby(area).transform("sum")
    parts = share * (people[question] - dummies @ slopes)
    residual, overlap = parts.groupby(area).sum(), (share**2).groupby(area).sum()
    # This is unbiased for any weights, as the products of two people's residuals hold no noise.
    variance = ((parts**2).groupby(area).sum() - overlap * residual**2) / (1 - overlap)
    columns = {
        "truth": totals["yes"] / totals["n"] + residual,
        "truth_se": np.sqrt(variance.clip(lower=0)),
        "held_out": area.value_counts(),
    }
    return pd.DataFrame(columns).dropna().rename_axis(level).reset_index()


def evaluate(estimates: Stored, scoring: Scoring) -> dict[str, Any]:
    """Add the MSE less the truth's noise, and the coverage of the intervals for sampling alone."""
    keys = [*scoring.keys, "method"]
    noise = estimates.assign(noise=estimates["truth_se"] ** 2).groupby(keys)["noise"].mean()
    scores = scored(estimates, scoring).join(noise, on=keys)
    scores["mse_net"] = scores["rmse"] ** 2 - scores.pop("noise")
    narrow = estimates.assign(**{x: estimates[f"sampling_{x}"] for x in ("lower", "upper")})
    scores["coverage_sampling"] = scored(narrow, scoring)["coverage"]
    title = "Squared error less the truth's own noise, in points squared"
    return finished(estimates, scores, scoring, [title, _summary(scores).to_string(index=False)])


def _summary(scores: pd.DataFrame) -> pd.DataFrame:
    by = ["survey", "level", "sample", "method"]
    columns = ["mse_net", "coverage", "coverage_sampling"]
    items = scores.groupby([*by, "question"], sort=False, as_index=False)[columns].mean()
    textbook = items[items["method"] == REFERENCE_METHOD].set_index([*by[:-1], "question"])
    items = items.join(textbook["mse_net"].rename("textbook"), on=[*by[:-1], "question"])
    # Net of the truth's noise, a squared error may be below zero.
    items["worse"] = items["mse_net"] - items["textbook"] > 0.1 * items["textbook"].abs()
    groups = items.groupby(by, sort=False)
    means, share = groups[[*columns, "textbook"]].mean(), "{:.0%}".format
    texts = {
        "MSE": (1e4 * means["mse_net"]).map("{:.1f}".format),
        "vs MRP": (means["mse_net"] / means["textbook"] - 1).map("{:+.0%}".format),
        "10% worse": groups["worse"].sum().astype("str") + " of " + groups.size().astype("str"),
        "coverage": means["coverage"].map(share, na_action="ignore"),
        "sampling alone": means["coverage_sampling"].map(share, na_action="ignore"),
    }
    return pd.DataFrame(texts).fillna("-").reset_index()
