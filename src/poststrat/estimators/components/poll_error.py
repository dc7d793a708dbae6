"""A poll errs by more than sampling: in the nation and in each area, and anew in each wave.

The answers cannot tell such error from real differences, so it widens intervals and moves no
estimate.
"""

from poststrat.estimators.problem.problem import Request
from poststrat.multilevel.families import Family
from poststrat.multilevel.prediction.unseen import Error

# A typical poll's national error, and the part of it that is new in each wave. Both are shares.
TYPICAL, TYPICAL_OF_A_WAVE = 0.045, 0.02
OF_AREAS = 0.8  # against the nation's
LOGITS_IN_A_SHARE = 4  # near one half


def poll_error_of(request: Request) -> float:
    if request.poll_error is not None:
        return request.poll_error
    return TYPICAL if request.method.kind == "auto" else 0.0


def erring_levels(request: Request) -> list[str]:
    """The areas that the poll records, and any around them but the widest."""
    return [request.recorded, *request.roles["region"][:-1]]


def poll_errors(request: Request, family: Family, is_of_areas: bool = True) -> list[Error]:
    """Without `is_of_areas`, the model has terms for the areas' lasting errors."""
    times, whole = tuple(request.roles["time"]), poll_error_of(request)
    # A stated error is each wave's own, as nothing says that any of it cancels in a change.
    own = 0.0 if not times else TYPICAL_OF_A_WAVE if request.poll_error is None and whole else whole
    sizes: list[tuple[tuple[str, ...], float, str | None]] = [
        ((), whole**2 - own**2, None),
        (times, own**2, None),
    ]
    for level in erring_levels(request):
        # An area's error is partly in who answers there, which lasts.
        sizes.append(((level,), OF_AREAS**2 * (whole**2 - own**2 / 2) * is_of_areas, level))
        sizes.append(((level, *times), OF_AREAS**2 * own**2 / 2, level))
    unit = LOGITS_IN_A_SHARE * family.logit_unit
    return [Error(columns, unit * variance**0.5, x) for columns, variance, x in sizes if variance]
