"""A latent trait is what several questions measure together."""

import numpy as np

from poststrat.core.columns import Floats
from poststrat.multilevel.families.family import Form, offered
from poststrat.multilevel.families.gaussian import Gaussian

FARTHEST = 7.0  # standard deviations from the mean


@offered
class Latent(Gaussian):
    name, regression = "latent", "item-response"
    form: Form = "latent"
    textbook_form: Form = "latent"

    def ends(self, scores: Floats) -> Floats:
        return np.array([-FARTHEST, FARTHEST])
