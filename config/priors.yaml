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
changes_alike: 0.75 # the correlation between the logarithms of those changes' scales

# With context="auto", these columns of load_context are used where the year has them.
political_context: [dem_lean, liberalism_net, social_liberalism, economic_liberalism]
other_context: [relig, evangelical, rural, college_share, black_share, hispanic_share]
other_context_scale: 0.07 # of the others together; context_scale is for the political ones
left_by_known_context: 0.35 # Areas and regions keep this share of their scales.
furthest_context: 2.5 # All but the first are cut at this many SDs among people, as DC lies far out.

# With a history. The forecast error is how far areas have been from their forecasts.
forecast_error_factor: 0.85
least_forecast_error: 0.03
share_of_slopes: 0.75 # of its variance
context_weight: 0.5 # A covariate has this much of a trait's say.
drift: 0.3 # Areas move by this many forecast errors towards their demographic prediction.
recalled_drift: 0.7 # They move by this share of the swing that recalled votes imply.
hidden_change: 0.6 # in forecast errors: what no poll shows, such as who turns out
hidden_with_recall: 1.5 # It is this much wider then, as people misremember their votes.

# A poll's own error, as shares of an evenly split question. docs/reference/auto.md has their sources.
poll_error: 0.045 # in the nation, where `sampling` is not given
poll_errors:
  probability: {weighted: 0.025, unweighted: 0.035}
  opt_in: {weighted: 0.05, unweighted: 0.075}
error_with_result: 0.5 # This share of it is left where recalled votes meet a known result.
wave_error: 0.45 # Against the whole, this much is new in each wave.
area_error: 0.6 # against the nation's
flattening: 0.2 # Polls understate how far areas lean by this share.
flattening_sd: 0.1
