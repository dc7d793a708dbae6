"""The frame is split by party, with a model of the poll's own party question.

Party explains much of most answers, so the question's own model has less noise to see through.
"""

import numpy as np
import pandas as pd

from poststrat.core.columns import factorized, level_name, require, without_na
from poststrat.estimators.components import Component, Tables
from poststrat.estimators.components.auxiliary import scaled_by_model
from poststrat.estimators.problem.problem import Problem
from poststrat.multilevel.families import CATEGORICAL

NO_ANSWER = "no answer"


class Party(Component):
    inputs, place = ("party",), 5
    written_terms = ("party", "party:demographics")

    def prepared(self, tables: Tables, area: str) -> Tables:
        spec, survey, frame = tables
        (name,) = spec.party
        if name in frame.columns:
            return tables
        require(survey, [name], "survey")
        codes, values = factorized(without_na(survey[name], "survey"), "survey")
        parties = np.array([*map(level_name, values), NO_ANSWER])[codes]
        survey = survey.assign(**{name: pd.Categorical(parties)})
        # The answers are numbered, so that one which reads as a number or as "no" stays a party.
        numbered = survey.assign(**{name: survey[name].cat.codes + 1.0})
        frame, _, scores = scaled_by_model(
            Tables(spec, numbered, frame), area, name, CATEGORICAL.name
        )
        column = pd.Categorical.from_codes(scores.astype(int) - 1, survey[name].cat.categories)
        return Tables(spec, survey, frame.assign(**{name: column}))

    def sentence(self, problem: Problem) -> str:
        return (
            f"We also poststratified on {problem.spec.party[0]}, whose shares in each area came "
            "from a model of that question."
        )
