"""A poll errs by more than sampling: in the nation and in each area, and anew in each wave.

The answers cannot tell such error from real differences, so it widens intervals and moves no
estimate.
"""

from collections.abc import Sequence

from poststrat.estimators.components import Component
from poststrat.estimators.methods.builder import ModelBuilder
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.defaults import usual_priors
from poststrat.estimators.spec import Spec
from poststrat.multilevel.prediction.unseen import Error

LOGITS_IN_A_SHARE = 4  # near one half


def poll_error_of(spec: Spec) -> float:
    if spec.poll_error is None:
        return usual_priors().poll_error if spec.kind == "auto" else 0.0
    return 0.0 if spec.method == DIRECT else spec.poll_error


def erring_levels(spec: Spec) -> list[str]:
    """Return the levels with poll error: the recorded area, and all around it but the widest."""
    return [spec.area, *spec.region[:-1]]


class PollError(Component):
    inputs, place = ("poll_error",), 8

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        return poll_error_of(spec) > 0

    def build(self, model: ModelBuilder) -> None:
        spec, usual = model.problem.spec, model.usual
        times, whole = tuple(spec.time), poll_error_of(spec)
        # A stated error is each wave's own, as nothing says that any of it cancels in a change.
        own = 0.0 if not times else usual.wave_error if spec.poll_error is None else whole
        variances: list[tuple[tuple[str, ...], float, str | None]] = [
            ((), whole**2 - own**2, None),
            (times, own**2, None),
        ]
        for level in erring_levels(spec):
            # An area's error is partly in who answers there, which lasts. A history fits that part.
            lasting = 0 if model.problem.history else whole**2 - own**2 / 2
            variances.append(((level,), usual.area_error**2 * lasting, level))
            variances.append(((level, *times), usual.area_error**2 * own**2 / 2, level))
        unit = LOGITS_IN_A_SHARE * model.family.logit_unit
        model.unseen += [Error(x, unit * size**0.5, area) for x, size, area in variances if size]
