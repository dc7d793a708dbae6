# How the report and results.duckdb describe the studies and their columns; see docs/report.md.
format_version: 1

papers:
  - Michael Auslen (2024). Improving Subnational Opinion Estimation from Cluster-Sampled Polls. State Politics & Policy Quarterly.
  - Joseph T. Ornstein (2020). Stacked Regression and Poststratification. Political Analysis 28(2), 293-301.

# `keys` name one fit of a method. Fits that share `over` count as one `unit` in an interval.
studies:
  issues:
    title: Issue questions
    text: Estimates against state benchmarks. One on another scale, such as mood, gets a correlation only.
    keys: [survey, year, question, benchmark]
    over: [survey, question]
    unit: item
  clusters:
    title: Cluster sampling, simulated
    text: Auslen's simulation. One term's σ is varied at a time, and the others stay at 0.1.
    keys: [design, varied, sigma, run]
    over: [run]
    unit: run
    synthetic: true
  pooling:
    title: Pooling polls
    text: A poll before and after it gains clusters or respondents. Errors are relative to national support.
    keys: [survey, year, question, design, repeat]
    over: [year]
    unit: election
  elections:
    title: Presidential elections
    text: Errors are relative to national support. Frames count adults, while results count voters.
    keys: [survey, year, question, specification]
    over: [year]
    unit: election
  stacking:
    title: Stacking, simulated
    text: Ornstein's simulation, in the outcome's own units. What he leaves to an appendix is inferred; see the settings below.
    keys: [rho, theta, run]
    over: [run]
    unit: run
    synthetic: true
  subsampling:
    title: Subsamples of large surveys
    text: Small samples of a large survey, scored against its own state means, which have sampling error too. The items are an analogue of Ornstein's 89.
    keys: [survey, question, size, repeat]
    over: [survey, question]
    unit: item
  auto:
    title: The auto method
    text: Subsamples of real items, and synthetic issue polls in which the vote is known.
    keys: [data, survey, question, covariates, rho, cluster_sd, repeat]
    over: [survey, question]
    unit: item

tables:
  scores: A row for each method and fit of each study. Shares and errors are on the 0-1 scale
  estimates: A row for each area, method and fit of each study, beside its truth
  claims: A row for each claim of the papers, with its verdict
  auto_targets: A row for each target of the auto method and each data set
  diagnostics: A row for each state of each election poll
  who_represents: The clusters that stand for one state in the abortion case
  studies: A row for each study, with its settings
  sources: A row for each source file, with its checksum
  about: One row, on how this file was made

# Patterns may hold *. A column that a study lacks is NULL in its rows.
columns:
  study: The study, named as its folder under results/
  survey: The survey's recipe
  year: The survey's year
  question: The question, as its recipe names it
  specification: The covariates and strata given to the method
  design: How the sample was drawn
  varied: The simulated term whose standard deviation is sigma
  sigma: The standard deviation of the varied term
  run: The simulation run
  repeat: The draw of a subsample, or the run of the issue simulation
  size: Respondents in the subsample
  rho: The correlation of the simulated traits, or of vote and issue effects
  theta: The strength of the simulated interactions
  cluster_sd: The standard deviation of simulated cluster effects
  covariates: How many area covariates the method saw
  data: development, held_out or synthetic; empty where the split does not apply
  benchmark: What the estimates are scored against
  case: Whether this is the abortion case
  method: The estimator, or a baseline that uses no poll
  state: The area
  estimate: The area's share or mean
  uncalibrated: The estimate before calibration to a known result
  sd: The estimate's standard deviation
  lower: The lower end of the interval, which is 90% for estimates and 95% for claims and targets
  upper: The upper end of the interval
  relative: The estimate less the nation's
  relative_truth: The truth less the nation's
  relative_*: The same summary, of the estimate less the nation's
  truth: The value that the estimate is scored against
  truth_se: The truth's own standard error
  respondents: Respondents in the area or cluster
  weighted: Whether survey weights were applied
  left_out: Respondents dropped for a missing predictor
  formula: The multilevel model
  record: All that the method recorded of its fit, as JSON
  mae: Mean absolute error
  rmse: Root mean squared error
  "*_absolute": The same error, without subtracting the nation
  mae_centred: Mean absolute error, net of the mean error
  sample_size: Respondents in the whole sample
  refused: Why a fit gave no estimates
  mae_sampled: Mean absolute error in the areas with respondents
  correlation: The correlation of estimates and truth
  areas: Areas scored
  coverage: The share of areas whose 90% interval covers the truth
  compared_with: What the change columns are measured against
  mae_change: The difference in mean absolute error
  mae_change_share: That difference, as a share of the other's error
  states_improved: The share of areas with a smaller error
  variance_change: The mean difference in the estimates' variance
  variances_raised: The share of areas with a larger variance
  weight_*: This learner's weight in the stack
  loss_*: This learner's cross-validated loss
  largest_weight: The largest weight in the stack
  clusters: Sampling clusters in the area
  cluster: The sampling cluster
  suppressed: Whether the cluster is too small for its details to be shown
  answered: Respondents who answered the question
  share_yes: The share of them who said yes
  race_*: This group's share of the cluster
  sex_*: This group's share of the cluster
  age_*: This group's share of the cluster
  educ_*: This group's share of the cluster
  stratum: The kind of place
  sampled_*: This stratum's share of the area's respondents
  true_*: This stratum's share of the area's adults
  mix_distance: Half the summed gaps between sampled and true stratum shares
  paper: Where the claim is made
  claim: The claim, or the comparison that a target is set on
  stated: The paper's figure or words
  measure: What value measures
  test: The values that the claim or target allows
  value: Our figure
  units: The elections, items or runs behind the interval
  ours: The figure and its interval, as text
  beside: Related figures, which get no verdict
  source: The data used, or the name of a source
  analogue: Whether these data stand in for the paper's
  synthetic: Whether the data are invented
  met: Whether the figure itself, leaving aside its interval, meets the target
  verdict: held, did not hold, inconclusive or not testable here
  note: What qualifies the verdict
  preset: full, or small for a check of the workflow that is no evidence
  title: The study's title
  seed: The random seed
  config: The study's settings, as YAML
  file: The file's name
  sha256: The file's checksum
  citation: Whom to credit
  licence: The terms of use
  skipped: What was left out for want of a file
  versions: Python and the libraries
  format_version: The version of this layout
