"""House effects are averaged here, to place the truth among firms that may each be a little off."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, softmax

from poststrat.core.columns import Floats
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.terms import Interaction
from poststrat.multilevel.structures.groupings import Label

# This is the prior mean of the standard deviation of house effects, in logits: about five points.
TYPICAL_HOUSE_EFFECT = 0.2
# Firms count by their size, unless they differ by more than chance would allow this often.
BY_CHANCE = 0.001
_NO_VARIANCE = 1e-6


@dataclass(frozen=True)
class Houses:
    """This is one nuisance term of a posterior fit, with each level's share in an estimate."""

    fit: Fit
    term: int
    shares: Floats

    @classmethod
    def of(cls, fit: Fit, term: int) -> "Houses":
        """Weight firms as in a meta-analysis, but more equally only if they clearly disagree.

        Trusting each chance gap would let a small poll pull a large one towards its own error.
        """
        peak, slots = fit.peak, fit.prior.slots[term][:, 0]
        precision = (fit.system.design_transposed @ peak.at.weight)[slots]
        between = 0.0
        if (degrees := len(slots) - 1) > 0:
            variances = peak.parameters.copy()
            variances[fit.prior.of_term[term]] = _NO_VARIANCE
            alike = peak.problem.mode(variances, peak.effects)
            scores = alike.effects[slots] / _NO_VARIANCE
            information = np.maximum(alike.moments.determined[slots] / _NO_VARIANCE, 1e-9)
            disagreement = degrees * np.mean(scores**2 / information)
            between = max(disagreement - chdtri(degrees, BY_CHANCE), 0) / information.sum()
        shares = 1 / (between + 1 / precision)
        return cls(fit, term, shares / shares.sum())

    @property
    def columns(self) -> Interaction:
        return self.fit.formula.random[self.term].group

    @property
    def labels(self) -> list[Label]:
        """These are the levels that the shares belong to."""
        return self.fit.groupings[self.term].labels

    def mean(self, fit: Fit, values: Draws) -> Floats:
        """Return the firms' weighted mean effect, in a fit of the same model."""
        places = fit.groupings[self.term].places(self.labels)
        return np.asarray(self.shares @ values.terms[self.term][0, places])

    def shared_error(self) -> Floats:
        """Draw the house effect that is left in the firms' weighted mean, centred on zero."""
        fit, count = self.fit, self.fit.draw_count
        if len(self.shares) == 1:
            return np.zeros(count)
        rng = np.random.default_rng([fit.seed, 2, self.term])
        deviations = fit.draws.factors[self.term][:, 0, 0]
        # A few firms say little of their spread, so the fit's wide prior gives way to this one.
        tilt = 1 / (TYPICAL_HOUSE_EFFECT * fit.response.family.logit_unit) - 1
        half = rng.choice(deviations, (count + 1) // 2, p=softmax(-tilt * deviations))
        half *= np.linalg.norm(self.shares) * rng.standard_normal(len(half))
        return np.asarray(rng.permutation(np.concatenate([half, -half]))[:count])
