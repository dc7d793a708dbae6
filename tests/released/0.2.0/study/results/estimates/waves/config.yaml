seed: 0
draws: 100
variants: {}
format_version: 1
estimates:
  waves:
    demographics: null
    context: null
    inference: posterior
    time: year
    terms: []
    priors: {}
    level: 0.95
    poll_error: null
    survey:
    - waves
    year: null
    area: ward
    region:
    - council
    population: null
    lines: null
    frame:
      source: public
      year: null
      file: data/synthetic_frame.csv
      columns: {}
      levels: {}
    methods:
    - direct
    - mrp
    questions: null
    context_file: null
    by:
    - - sex
    years: []
    scheme: null
    shared_clusters: []
    neighbours: data/synthetic_neighbours.csv
    map_file: null
    history: {}
    recalled: null
    known: null
    extend: {}
    keep_draws: false
