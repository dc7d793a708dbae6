seed: 0
draws: 100
variants: {}
format_version: 1
estimates:
  clean:
    demographics: null
    context: null
    inference: posterior
    time: null
    terms: []
    priors: {}
    level: 0.9
    poll_error: 0.02
    survey:
    - data/synthetic_poll.csv
    year: 2021
    area: ward
    region: null
    population: null
    lines: null
    frame:
      source: public
      year: null
      file: data/synthetic_frame.csv
      columns: {}
      levels: {}
    methods:
    - auto
    questions:
    - vote
    context_file: null
    by: []
    years: []
    scheme: null
    shared_clusters: []
    neighbours: null
    map_file: null
    history:
      vote: data/synthetic_history.csv
    recalled: null
    known: null
    extend: {}
    keep_draws: true
