# The names that releases 0.1.0 and 0.2.0 showed their users. Programs that use them must go on running.
values: ['poststrat.layout:SNAKEFILE', 'poststrat:ConfigError', 'poststrat:DataError', 'poststrat:Estimates',
  'poststrat:FitError', 'poststrat:FormulaError', 'poststrat:Model', 'poststrat:PoststratError', 'poststrat:SourceError',
  'poststrat:Estimates.keys', 'poststrat:Model.family', 'poststrat:Model.respondents', 'poststrat:Model.diagnostics',
  'poststrat:Model.loglik', 'poststrat:Model.fixed', 'poststrat:Model.sd', 'poststrat.estimators.model_checks:Loo.unreliable',
  'poststrat.estimators.model_checks:Loo']
calls:
  poststrat:estimate: [survey, frame, outcome, area, method, demographics, context, region, time, stratum,
    cluster, coordinates, recalled, weights, nuisance, history, year, known, count, add_up, by, family,
    categories, terms, neighbours, priors, poll_error, level, inference, variants, learners, as_published,
    draws, seed]
  poststrat:estimate_draws: [survey, frame, outcome, area, method, demographics, context, region, time,
    stratum, cluster, coordinates, recalled, weights, nuisance, history, year, known, count, add_up, by,
    family, categories, terms, neighbours, priors, poll_error, level, inference, variants, learners, as_published,
    draws, seed]
  poststrat:fit: [formula, survey, inference, family, categories, weights, counts, neighbours, priors,
    as_published, level, draws, seed]
  poststrat:calibrate: [estimates, known, area]
  poststrat:extend_frame: [frame, margin, variable, survey, demographics, weights, tolerance]
  poststrat:rake_frame: [frame, margins, tolerance]
  poststrat:sample_diagnostics: [survey, frame, area, cluster, stratum]
  poststrat:Model.poststratify: [frame, by, nuisance, cluster, partial, level]
  poststrat:Model.poststratify_draws: [frame, by, nuisance, cluster, partial, level]
  poststrat.studies.diagnostics:sample_diagnostics: [survey, frame, area, cluster, stratum]
  poststrat.sources.registry:load_registry: [path]
  poststrat.surveys.recipe:load_recipe: [path, scheme]
  poststrat.surveys.recode:recode: [recipe]
  poststrat:as_frame: [table, count, add_up]
  poststrat:compare: [survey, frame, outcome, area, methods, hold_out]
  poststrat:differing_states: [level, year, other]
  poststrat:example: [name]
  poststrat:load: [path]
  poststrat:load_context: [year, level, lines, hindsight]
  poststrat:load_frame: [year, level, population, scheme, lines, income, turnout, source]
  poststrat:load_neighbours: [level, year]
  poststrat:load_results: [level, lines]
  poststrat:load_shapes: [level, year]
  poststrat:load_strata: [year, scheme, lines]
  poststrat:Estimates.summary: [level]
  poststrat:Estimates.contrast: [first, second, level]
  poststrat:Estimates.probability: [above, below]
  poststrat:Estimates.ranks: [within, level]
  poststrat:Estimates.share: [categories]
  poststrat:Estimates.mean: [scores]
  poststrat:Estimates.plot: [kind, where, shapes, title]
  poststrat:Estimates.to_arviz: []
  poststrat:Estimates.save_draws: [path]
  poststrat:Model.summary: [level]
  poststrat:Model.effects: [level]
  poststrat:Model.predict: [rows, level, nuisance, cluster]
  poststrat:Model.check: [by, level]
  poststrat:Model.loo: []
  poststrat:Model.to_arviz: [log_likelihood]
  poststrat:Model.save_draws: [path]
  poststrat:Model.save: [path]
by_position: {'poststrat:as_frame': 3, 'poststrat:calibrate': 3, 'poststrat:compare': 5, 'poststrat:differing_states': 3,
  'poststrat:estimate': 5, 'poststrat:estimate_draws': 5, 'poststrat:extend_frame': 3, 'poststrat:fit': 2,
  'poststrat:load_context': 2, 'poststrat:load_frame': 4, 'poststrat:load_neighbours': 2, 'poststrat:load_results': 2,
  'poststrat:load_shapes': 2, 'poststrat:load_strata': 2, 'poststrat:rake_frame': 2, 'poststrat:sample_diagnostics': 5,
  'poststrat:Estimates.contrast': 3, 'poststrat:Estimates.probability': 2, 'poststrat:Estimates.ranks': 2,
  'poststrat:Estimates.to_arviz': 0, 'poststrat:Model.predict': 2, 'poststrat:Model.poststratify': 2,
  'poststrat:Model.poststratify_draws': 2, 'poststrat:Model.check': 2, 'poststrat:Model.loo': 0}
commands:
  inspect: [--search, -s, --codes, -c, --draft, --question, -q, --member, --sheet, --encoding, --skip,
    --header-rows, --decimal, --cards, --respondent-id, --card-number]
  run: []
  init: [--example, --from, --question, -q, --year, --sheet, --encoding, --skip, --header-rows, --decimal]
  check: []
  estimate: [--outcome, --area, --method, --demographics, --context, --region, --time, --stratum, --cluster,
    --coordinates, --recalled, --weights, --nuisance, --count, --add-up, --history, --known, --learners,
    --year, --by, --family, --categories, --term, --neighbours, --prior, --poll-error, --level, --inference,
    --as-published, --draws, --seed, --output, --save-draws, --sheet, --encoding, --skip, --header-rows,
    --decimal, --frame-sheet, --frame-encoding, --frame-skip, --frame-header-rows, --frame-decimal]
config:
  seed: []
  draws: []
  variants: [extends, learners, requires, scales, terms]
  format_version: []
  preset: []
  estimates: [add_up, area, by, columns, context, context_file, decimal, demographics, election, encoding,
    extend, file, frame, header_rows, history, inference, keep_draws, known, level, levels, lines, map_file,
    methods, neighbours, poll_error, population, priors, question, questions, recalled, region, results,
    scheme, shared_clusters, sheet, skip, source, survey, terms, time, totals, turnout, year, years]
  frames: [areas, listed_from, places, schemes, years]
  elections: [add_up, columns, compare, context, decimal, demographics, draws, encoding, file, frame,
    header_rows, history, levels, methods, polls, questions, scheme, share, sheet, skip, source, specifications,
    turnout, year]
  pooling: [add_up, columns, compare, context, decimal, demographics, draws, encoding, file, first_repeat_methods,
    frame, gallup, header_rows, levels, methods, polls, pooled_with, questions, repeats, share, sheet,
    skip, source, turnout, year]
  issues: [add_up, benchmarks, case, columns, compare, context, decimal, demographics, draws, encoding,
    file, frame, header_rows, levels, methods, obtain, polls, question, questions, same_scale, sheet,
    skip, source, state, survey, turnout, year, years]
  subsampling: [compare, context, context_file, demographics, draws, methods, questions, repeats, sizes,
    surveys]
  clusters: [base_sigma, cluster_size, clusters, compare, draws, jobs, methods, other_designs, posterior_runs,
    runs, sigmas, strata, stratum_concentration, terms, varied, vote_slope_sd, voters]
  stacking: [compare, cuts, draws, geography, methods, noise_sd, rhos, runs, sample_size, thetas, unit_size,
    units]
  auto: [cluster_sds, compare, context, context_file, correlations, demographics, draws, held_out, known,
    methods, questions, repeats, runs, simulation, size, surveys]
  demo: [add_up, area, by, columns, compare, context, context_file, decimal, demographics, draws, election,
    encoding, extend, file, frame, header_rows, history, inference, keep_draws, known, level, levels,
    lines, map_file, methods, neighbours, poll_error, population, priors, question, questions, real, recalled,
    region, repeats, results, scheme, shared_clusters, sheet, sizes, skip, source, survey, surveys, synthetic,
    terms, time, totals, turnout, year, years]
  modern: [compare, context, demographics, draws, levels, methods, polls, question, recalled, repeats,
    result, sizes]
  time: [compare, context, demographics, draws, methods, questions, repeats, size, survey, years]
recipe: [areas, as, card_number, cards, cluster, codes, coding, combines, county, dataset, date, decimal,
  demographics, district, dont_know, drop, encoding, faulty, file, filters, firm, format, format_version,
  from_birth_year, header_rows, keep, last_year, lines, member, missing, numbered, obtain, only, overrides,
  per_respondent, population, questions, respondent_id, scheme, sheet, sizes, skip, source, state, stratum,
  table, text, title, type, unchanged, unless, urban, urbanized, values, variable, weight, within, year,
  year_variable]
recipes: [anes_1968, anes_1972, anes_1976, anes_1980, anes_1984, anes_2000, anes_2016, anes_2016_post,
  bh_marriage, bh_troops, cces_2006, cces_2016, cces_cumulative, ces_2024, nationscape_2020]
templates: [anes_2020, anes_2024, anes_cumulative, ces, gallup_ascii, gallup_labelled, naes_2000]
targets: [demo, fetch, frames, surveys, estimates, paper, replicate, validate_elections, validate_pooling,
  validate_issues, validate_subsampling, simulate_clusters, simulate_stacking, validate_auto, validate_modern,
  validate_time]
rules: [estimate]
groups: [inputs, estimates, fits, reports]
results:
  demo:
    demo/report.html: []
    demo/scores.csv: [data, survey, question, repeat, method, mae, rmse, correlation, areas, coverage,
      mae_sampled, compared_with, mae_change, mae_change_share, states_improved, variance_change]
    demo/summary.txt: []
  small:
    auto/config.yaml: []
    auto/estimates.parquet: [data, survey, covariates, repeat, question, method, state, estimate, sd,
      lower, upper, respondents, relative, weighted, left_out, formula, record, uncalibrated, truth, rho]
    auto/figures/auto_items.png: []
    auto/figures/auto_synthetic_issues.png: []
    auto/scores.csv: [data, survey, question, covariates, rho, repeat, method, mae, rmse, correlation,
      areas, coverage, compared_with, mae_change, mae_change_share, states_improved, variance_change]
    auto/summary.txt: []
    auto_targets.csv: [claim, study, data, measure, test, value, lower, upper, units, ours, beside, source,
      synthetic, met, verdict, note, preset]
    claims.csv: [paper, claim, measure, test, value, lower, upper, units, ours, beside, source, analogue,
      synthetic, verdict, note, preset]
    clusters/config.yaml: []
    clusters/estimates.parquet: [design, varied, sigma, run, method, refused, state, estimate, sd, lower,
      upper, respondents, truth]
    clusters/figures/auslen_figure_2.png: []
    clusters/figures/auslen_figure_4.png: []
    clusters/figures/auslen_pooling_simulation.png: []
    clusters/scores.csv: [design, varied, sigma, run, method, mae, rmse, correlation, areas, coverage,
      compared_with, mae_change, mae_change_share, states_improved, variance_change, refused]
    clusters/summary.txt: []
    elections/config.yaml: []
    elections/diagnostics.csv: [survey, year, state, clusters, respondents, mix_distance]
    elections/estimates.csv: [survey, year, specification, question, method, state, estimate, sd, lower,
      upper, respondents, relative, weighted, left_out, formula, truth]
    elections/estimates.parquet: [survey, year, specification, question, method, state, estimate, sd,
      lower, upper, respondents, relative, weighted, left_out, formula, record, truth]
    elections/figures/auslen_figure_5.png: []
    elections/figures/methods.png: []
    elections/figures/state_maps.png: []
    elections/scores.csv: [survey, year, question, specification, method, mae, rmse, correlation, areas,
      coverage, mae_absolute, rmse_absolute, mae_sampled, compared_with, mae_change, mae_change_share,
      states_improved, variance_change, variances_raised, largest_weight]
    elections/summary.txt: []
    issues/config.yaml: []
    issues/estimates.parquet: [survey, year, question, method, state, estimate, sd, lower, upper, respondents,
      relative, weighted, left_out, formula, record, truth, benchmark, case]
    issues/figures/auslen_figure_1.png: []
    issues/figures/issues.png: []
    issues/scores.csv: [survey, year, question, benchmark, method, mae, rmse, correlation, areas, coverage,
      mae_sampled, compared_with, mae_change, mae_change_share, states_improved, variance_change, case]
    issues/summary.txt: []
    issues/who_represents.csv: [survey, year, question, state, cluster, respondents, suppressed, stratum,
      answered, share_yes]
    pooling/config.yaml: []
    pooling/estimates.parquet: [survey, year, design, repeat, question, method, state, estimate, sd, lower,
      upper, respondents, relative, weighted, left_out, formula, record, sample_size, truth]
    pooling/figures/auslen_figure_3.png: []
    pooling/scores.csv: [survey, year, question, design, repeat, method, mae, rmse, correlation, areas,
      coverage, mae_absolute, rmse_absolute, compared_with, mae_change, mae_change_share, states_improved,
      variance_change, variances_raised, sample_size]
    pooling/summary.txt: []
    replicate/summary.txt: []
    report.html: []
    results.duckdb: []
    stacking/config.yaml: []
    stacking/estimates.parquet: [rho, theta, run, question, method, state, estimate, sd, lower, upper,
      respondents, relative, weighted, left_out, formula, record, truth]
    stacking/figures/ornstein_figure_1.png: []
    stacking/figures/ornstein_figure_2.png: []
    stacking/scores.csv: [rho, theta, run, method, mae, rmse, correlation, areas, coverage, mae_sampled,
      compared_with, mae_change, mae_change_share, states_improved, variance_change, largest_weight]
    stacking/summary.txt: []
    subsampling/config.yaml: []
    subsampling/estimates.parquet: [survey, size, repeat, question, method, state, estimate, sd, lower,
      upper, respondents, relative, weighted, left_out, formula, record, truth]
    subsampling/figures/ornstein_figure_3.png: []
    subsampling/figures/ornstein_figure_4.png: []
    subsampling/scores.csv: [survey, question, size, repeat, method, mae, rmse, correlation, areas, coverage,
      mae_sampled, compared_with, mae_change, mae_change_share, states_improved, variance_change, largest_weight]
    subsampling/summary.txt: []
  analysis:
    estimates.csv: [survey, question, category, method, ward, estimate, sd, lower, upper, respondents,
      direct, direct_lower, direct_upper, relative, relative_sd, relative_lower, relative_upper, raw,
      weighted, left_out, formula, synthetic]
    estimates.parquet: [survey, question, category, method, ward, estimate, sd, lower, upper, respondents,
      direct, direct_lower, direct_upper, relative, relative_sd, relative_lower, relative_upper, raw,
      weighted, left_out, formula, synthetic]
    subgroups.csv: [survey, question, category, method, by, ward, estimate, sd, lower, upper, respondents,
      direct, direct_lower, direct_upper, relative, relative_sd, relative_lower, relative_upper, raw,
      weighted, left_out, formula, synthetic]
    subgroups.parquet: [survey, question, category, method, by, ward, estimate, sd, lower, upper, respondents,
      direct, direct_lower, direct_upper, relative, relative_sd, relative_lower, relative_upper, raw,
      weighted, left_out, formula, synthetic]
    fits.csv: [question, method, weighted, left_out, formula, respondents, family, level, seed, roles,
      sampler, effective_size, intervals, lacking]
    draws/vote/auto.ward.parquet: [ward, draw, value]
    report.html: []
    summary.txt: []
