"""A family says how a kind of outcome is checked, modelled, predicted and scored."""

from abc import ABC, abstractmethod
from typing import Literal, TypeVar

import numpy as np

from poststrat.core.columns import Floats

# An outcome is fitted as it is, as a separate yes/no model of each split of its categories, as one
# sequential logit of all those splits, as a fraction of its range, or as the trait behind items.
Form = Literal["whole", "separate", "sequential", "fractional", "latent"]
FAMILIES: dict[str, "Family"] = {}
Kind = TypeVar("Kind", bound="type[Family]")


def offered(kind: Kind) -> Kind:
    """Let users ask for a family by its name."""
    FAMILIES[kind.name] = kind()
    return kind


class Family(ABC):
    name: str
    regression: str  # what a paper calls its textbook model
    are_shares: bool  # whether estimates lie from 0 to 1
    is_logistic = True  # whether its effects are in logits
    is_ordered = False  # whether they shift a row of categories
    has_categories = False  # whether each category has an estimate
    logit_unit = 1.0  # what a logit comes to, on the scale that the model is fitted on
    prior_looseness = 1.0  # how much less is known of its effects than of a yes/no question's
    shared_error = 0.0  # the SD of a sampling error in all means that the likelihood cannot see
    form: Form = "whole"
    textbook_form: Form = "whole"  # for a formula, maximum likelihood or a paper's model
    stacked_form: Form = "whole"  # for learners, which know nothing of order

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def check(self, name: str, answers: Floats, values: Floats) -> None:
        """Refuse a survey's answers that are not of this kind. `values` are the distinct ones."""

    @abstractmethod
    def ends(self, scores: Floats) -> Floats:
        """Return the least and the most that a group's estimate can be, given the answers."""

    @abstractmethod
    def usable_results(self, values: Floats, name: str, what: str) -> Floats:
        """Check a column of true results, and blank those that say nothing of opinion."""

    @abstractmethod
    def link(self, means: Floats) -> Floats:
        """Carry means to the scale on which effects add up."""

    @abstractmethod
    def inverse(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def variance(self, means: Floats) -> Floats:
        """Return one answer's variance up to a constant, which is the inverse link's slope too."""

    @abstractmethod
    def loss(self, size: Floats, total: Floats, squares: Floats, predicted: Floats) -> Floats:
        """Score sums over respondents. Its slope is (size * predicted - total) / variance."""

    @abstractmethod
    def dispersion(self, mean_loss: float) -> float:
        """Return the loss that one unit of log-likelihood is worth."""

    @abstractmethod
    def moved(self, values: Floats, start: Floats, end: Floats) -> Floats:
        """Shift values as far, on the link's scale, as it is from `start` to `end`."""

    @abstractmethod
    def log_density(self, observed: Floats, size: Floats, predicted: Floats, sd: Floats) -> Floats:
        """Return the log density of each row's `size` answers in each draw.

        The arguments broadcast to rows x categories x draws. `sd` is a number's residual one.
        """

    @abstractmethod
    def simulate(
        self, rng: np.random.Generator, size: Floats, predicted: Floats, sd: Floats
    ) -> np.ndarray:
        """Simulate the sum of each row's answers, with arguments as for `log_density`."""
