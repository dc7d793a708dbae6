"""Each sampling cluster has an effect, which estimates average over."""

from collections.abc import Sequence

import numpy as np

from poststrat.core.columns import factorized, require
from poststrat.estimators.components import Component, Tables
from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.problem.design import Design
from poststrat.multilevel.formula.terms import Term


class SamplingClusters(Component):
    inputs, place = ("cluster",), 5

    def prepared(self, tables: Tables, area: str) -> Tables:
        """Give each respondent with no cluster, as in a poll's telephone half, one of their own."""
        spec, survey, frame = tables
        (name,) = spec.cluster
        if name == spec.area:
            return tables
        require(survey, [name], "survey")
        codes, values = factorized(survey[name], "survey")
        alone = np.append([not str(value).strip() for value in values], True)[codes].astype(bool)
        if np.bincount(codes[~alone], minlength=1).max() <= 1:
            return Tables(spec.changed(cluster=[]), survey, frame)
        if not alone.any():
            return tables
        clusters = np.where(alone, len(values) + alone.cumsum(), codes)
        return Tables(spec, survey.assign(**{name: clusters}), frame)

    def terms(self, design: Design, earlier: Sequence[Term]) -> list[Term]:
        spec = design.spec
        has_term = any(spec.cluster[0] in term.group for term in earlier)
        return [] if has_term or spec.keeps_published_model else terms_of(spec, "area:cluster")
