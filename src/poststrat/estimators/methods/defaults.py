"""What `auto` believes before it sees a poll. `benchmarks/auto_priors.py` tests each choice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Beliefs:
    """Scales are standard deviations in logits, and spreads are those of a scale's logarithm."""

    firm_spread: float = 0.5
    open_spread: float = 1.0
    open_scale: float = 0.3  # of a term that methods.yaml does not list
    context_scale: float = 0.2  # of all the covariates together
    composition_slope: float = -0.3  # areas differ less than their people imply
    composition_sd: float = 0.3
    odd_areas: float = 0.05  # the chance that an area is one of a kind
    odd_scale: float = 2.0
    among_many: float = 2  # small areas with no covariate differ more than states
    size_sd: float = 0.15  # of the slope on the logarithm of population, among many areas
    over_time: float = 0.6  # how far an effect changes, as a share of its size

    # With history. The stray is how far areas have been from their forecasts.
    stray_factor: float = 0.85
    least_stray: float = 0.03
    share_of_slopes: float = 0.75  # of the stray's variance
    context_weight: float = 0.5  # the say of a covariate, against that of a trait
    drift: float = 0.3  # in strays: areas tend to move towards what their people imply
    recalled_drift: float = 0.7  # the share of the swing that recalled votes imply

    # A poll's own error. The rest follow from the nation's, which is a share.
    hidden_stray: float = 0.6  # in strays: what no poll shows, such as who turns out
    with_recall: float = 1.5  # widens that, as people misremember their votes
    flattening: float = 0.2  # the share by which polls understate how far areas lean
    flattening_sd: float = 0.1


BELIEFS = Beliefs()
