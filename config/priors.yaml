# What is usual in polls. benchmarks/auto_priors.py tests these choices, and methods.yaml has the
# scale of each of auto's terms. A scale is a standard deviation in logits, and a spread is the
# standard deviation of a scale's logarithm.
format_version: 1

firm_spread: 0.5
open_spread: 1.0
open_scale: 0.3 # of a term that methods.yaml does not list
context_scale: 0.2 # of all the covariates together
composition_slope: -0.3 # Areas differ less than their people imply.
composition_sd: 0.3
outlier_chance: 0.05 # that an area is one of a kind
outlier_scale: 2.0
among_many_areas: 2 # Small areas with no covariate differ this much more than states.
size_sd: 0.15 # of the slope on the logarithm of population, among many areas
over_time: 0.6 # An effect changes by this share of its size.

# With a history. The forecast error is how far areas have been from their forecasts.
forecast_error_factor: 0.85
least_forecast_error: 0.03
share_of_slopes: 0.75 # of its variance
context_weight: 0.5 # A covariate has this much of a trait's say.
drift: 0.3 # Areas move by this many forecast errors towards their demographic prediction.
recalled_drift: 0.7 # They move by this share of the swing that recalled votes imply.
hidden_change: 0.6 # in forecast errors: what no poll shows, such as who turns out
hidden_with_recall: 1.5 # It is this much wider then, as people misremember their votes.

# A poll's own error, as shares.
poll_error: 0.045 # in the nation
wave_error: 0.02 # This part of that is new in each wave.
area_error: 0.8 # against the nation's
flattening: 0.2 # Polls understate how far areas lean by this share.
flattening_sd: 0.1
