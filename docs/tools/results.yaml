# The manual's tables of results, by the name of their place in a page.
#
# A table is a list of parts. A part gives a row for each value of the columns that its `row` names
# in braces, and each of its `cells` is a mean of the study's scores. A cell's keys add to the
# part's `where`: `measure` is one of those below, and any other key is a column of the scores.

measures:
  mae: {column: mae, scale: 100, format: "{:.1f}"}
  exact_mae: {column: mae, scale: 100, format: "{:.2f}"}
  own_mae: {column: mae, format: "{:.2f}"}
  mse: {column: mse, scale: 10000, format: "{:.1f}"}
  mse_net: {column: mse_net, scale: 10000, format: "{:.1f}"}
  correlation: {column: correlation, format: "{:.2f}"}
  coverage: {column: coverage, format: "{:.0%}"}
  coverage_absolute: {column: coverage_absolute, format: "{:.0%}"}
  coverage_sampling: {column: coverage_sampling, format: "{:.0%}"}
  called: {column: called, format: "{:.0f}"}

# How values of those columns are written. Any other stands as it is.
labels:
  level:
    state: states
    district: congressional districts
    county: counties
    state_senate: state senates
    state_house: state houses
  sample: {"1500": "1,500", "10000": "10,000", half: half the poll, whole: whole poll}
  survey:
    anes_2016: ANES 2016
    cces_2016: CCES 2016, Trump
    cces_2016_counties: CCES 2016
    ces_2022: CES 2022, recalled
    ces_2024: CES 2024
    nationscape_2020: Nationscape
    nationscape_wave: Nationscape, May 2020
  question:
    intended_party: vote intention
    vote_intention: vote intention
    reported_party: reported vote
    reported_vote: reported vote
    conservative: Is conservative
    approves: Approves of the president
    economy_worse: The economy is worse
    military: Military family
    voted: Has a record of voting
  specification:
    paper: Religion, as in the paper
    with_vote: Religion and the last vote
    with_lean: Religion and three votes' mean
    with_history: Religion and all earlier results
    urban_rural: Religion, and only two strata
  varied:
    race: Race
    region: Region
    state: State
    stratum: Stratum
    stratum_region: Stratum by region
    stratum_state: Stratum by state
  benchmark:
    mood: Policy mood
    social_liberalism: Social liberalism
    economic_liberalism: Economic liberalism
  data: {development: Development, held_out: Held out}

tables:
  headline:
    heading: Question and areas
    columns: [No poll, National figure, "`direct`", "`mrp`", "`srp`", "`auto`"]
    bold_least: true
    parts:
      - row: "Issues, {level}"
        study: default
        where: {sample: "1500"}
        cells:
          National figure: {method: national}
          "`mrp`": {method: mrp}
          "`auto`": {method: auto}
      - row: Older issues, states
        study: subsampling
        where: {size: 1500}
        cells:
          "`direct`": {method: direct}
          "`mrp`": {method: mrp}
          "`srp`": {method: srp}
      - row: Older issues, states
        study: auto
        where: {covariates: 2}
        cells:
          "`auto`": {method: auto}
      - row: Vote of 1968-2000, states
        study: elections
        cells:
          No poll: {method: three_previous}
          National figure: {method: national}
          "`direct`": {method: direct}
          "`mrp`": {method: mrp, specification: with_vote}
          "`srp`": {method: srp, specification: with_vote}
          "`auto`": {method: auto, specification: with_history}
      - row: "Vote of 2016-24, {level}"
        study: modern
        where: {sample: "1500"}
        cells: &modern
          No poll: {method: previous_election}
          "`mrp`": {method: mrp}
          "`auto`": {method: auto}

  coverage:
    heading: Poll
    parts:
      - row: "Probability, 1968-2000, {question}"
        study: elections
        cells:
          "Gaps: `mrp`": {method: mrp, specification: with_vote, measure: coverage}
          "Gaps: `auto`": {method: auto, specification: with_history, measure: coverage}
          "Levels: `mrp`": {method: mrp, specification: with_vote, measure: coverage_absolute}
          "Levels: `auto`": {method: auto, specification: with_history, measure: coverage_absolute}
      - row: Probability, 2016, unweighted
        study: modern
        where: {level: state, survey: anes_2016, sample: whole}
        cells: &coverage
          "Gaps: `mrp`": {method: mrp, measure: coverage}
          "Gaps: `auto`": {method: auto, measure: coverage}
          "Levels: `mrp`": {method: mrp, measure: coverage_absolute}
          "Levels: `auto`": {method: auto, measure: coverage_absolute}
      - row: Probability, 2019, weighted, British seats
        study: parties
        where: {survey: bes_2019, category: all}
        cells:
          "Levels: `auto`": {method: auto, measure: coverage}
      - row: "Opt-in, unweighted, {sample}"
        study: modern
        where:
          level: state
          survey:
            [cces_2016, cces_2016_counties, nationscape_2020, nationscape_wave, ces_2022, ces_2024]
        cells: *coverage

  default:
    heading: Poll, areas and sample
    parts:
      - row: "{survey}, {level}, {sample}"
        study: default
        measure: mse_net
        cells:
          National figure: {method: national}
          "`mrp`": {method: mrp}
          "`auto`": {method: auto}
          With `party`: {method: auto_party}
          Coverage: {method: auto, measure: coverage_sampling}

  modern:
    heading: Areas and sample
    parts:
      - row: "{level}, {sample}"
        study: modern
        cells:
          <<: *modern
          "Coverage: `mrp`": {method: mrp, measure: coverage}
          "Coverage: `auto`": {method: auto, measure: coverage}

  parties:
    heading: Election
    parts:
      - row: "Britain, {year}"
        study: parties
        where: {category: all, survey: bes_2019}
        cells: &parties
          No poll: {method: previous_election}
          Uniform swing: {method: uniform_swing}
          "`auto`": {method: auto}
          Coverage: {method: auto, measure: coverage}
          "Called: swing": {method: uniform_swing, measure: called}
          "Called: `auto`": {method: auto, measure: called}
      - row: "US {year}, {question}"
        study: parties
        where: {category: all, question: [intended_party, reported_party]}
        cells: *parties

  time:
    heading: Question
    parts:
      - row: "{question}"
        study: time
        measure: mse
        cells: &time
          National figure: {method: national}
          "`mrp`, yearly": {method: mrp_yearly}
          "`mrp`, pooled": {method: mrp_pooled}
          "`mrp`, `time`": {method: mrp}
          "`auto`, yearly": {method: auto_yearly}
          "`auto`, pooled": {method: auto_pooled}
          "`auto`, `time`": {method: auto}
      - {row: Coverage, study: time, measure: coverage, cells: *time}

  elections:
    heading: The model knows
    parts:
      - row: "{specification}"
        study: elections
        measure: exact_mae
        cells: &methods
          "`direct`": {method: direct}
          "`mrp`": {method: mrp}
          "`cmrp`": {method: cmrp}
          "`deep_mrp`": {method: deep_mrp}
          "`deep_cmrp`": {method: deep_cmrp}
          "`srp`": {method: srp}
          "`auto`": {method: auto}
      - row: Coverage, as in the paper
        study: elections
        measure: coverage
        where: {specification: paper}
        cells: *methods

  clusters:
    heading: Large effect
    parts:
      - row: "{varied}"
        study: clusters
        where: {sigma: 2}
        cells:
          "Random: `mrp`": {design: random, method: mrp}
          "Clusters: `mrp`": {design: cluster, method: mrp}
          "Clusters: `cmrp`": {design: cluster, method: cmrp}
          "More clusters: `mrp`": {design: more_clusters, method: mrp}
          "Larger clusters: `mrp`": {design: larger_clusters, method: mrp}

  subsampling:
    heading: Respondents
    parts:
      - row: "{size:,}"
        study: subsampling
        measure: exact_mae
        cells:
          "`direct`": {method: direct}
          "`mrp_ml`": {method: mrp_ml}
          "`mrp`": {method: mrp}
          "`srp`": {method: srp}
          "Coverage: `mrp`": {method: mrp, measure: coverage}
          "Coverage: `srp`": {method: srp, measure: coverage}

  stacking:
    heading: Interactions
    parts:
      - row: "{theta:g}"
        study: stacking
        measure: own_mae
        cells:
          "`direct`": {method: direct}
          "`mrp`": {method: mrp}
          "`srp`": {method: srp}
          "`auto`": {method: auto}

  # The rest are in the reference.
  polls:
    heading: Poll
    parts:
      - row: "{survey}"
        study: modern
        where: {level: state, sample: whole}
        cells:
          <<: *modern
          With `recalled`: {method: auto_recalled}
          "Coverage: gaps": {method: auto, measure: coverage}
          "Coverage: levels": {method: auto, measure: coverage_absolute}

  pooling:
    heading: Method
    parts:
      - row: "`{method}`"
        study: pooling
        measure: exact_mae
        cells:
          Base: {design: base}
          More clusters: {design: more_clusters}
          Larger clusters: {design: larger_clusters}

  issues:
    heading: Benchmark
    parts:
      - {row: "{benchmark}", study: issues, measure: correlation, cells: *methods}

  auto:
    heading: Data
    parts:
      - row: "{data}, {covariates:g} covariates"
        study: auto
        measure: exact_mae
        where: {data: [development, held_out]}
        cells: &auto
          "`mrp`": {method: mrp}
          "`auto`": {method: auto}
          With `known`: {method: auto_calibrated}
          Coverage: {method: auto, measure: coverage}
      - row: "Synthetic, `rho` {rho:g}"
        study: auto
        measure: exact_mae
        where: {data: synthetic}
        cells: *auto
