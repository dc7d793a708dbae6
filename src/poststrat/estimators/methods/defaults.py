"""config/priors.yaml says what is usual in polls, and explains each of these settings."""

from functools import cache

from poststrat.core.settings import SettingsFile, load
from poststrat.layout import CONFIG_DIR


class UsualPriors(SettingsFile):
    firm_spread: float
    open_spread: float
    open_scale: float
    context_scale: float
    political_context: list[str]
    other_context: list[str]
    other_context_scale: float
    left_by_known_context: float
    furthest_context: float
    composition_slope: float
    composition_sd: float
    outlier_chance: float
    outlier_scale: float
    among_many_areas: float
    size_sd: float
    over_time: float
    changes_alike: float
    forecast_error_factor: float
    least_forecast_error: float
    share_of_slopes: float
    context_weight: float
    drift: float
    recalled_drift: float
    hidden_change: float
    hidden_with_recall: float
    poll_error: float
    poll_errors: dict[str, dict[str, float]]
    error_with_result: float
    wave_error: float
    area_error: float
    flattening: float
    flattening_sd: float


@cache
def usual_priors() -> UsualPriors:
    return load(UsualPriors, CONFIG_DIR / "priors.yaml")
