format_version: 1
draws: 100
estimates:
  waves:
    survey: waves
    area: ward
    region: [council]
    frame: {file: data/synthetic_frame.csv}
    methods: [direct, mrp]
    time: year
    neighbours: data/synthetic_neighbours.csv
    by: [[sex]]
    level: 0.95
  clean:
    survey: data/synthetic_poll.csv
    year: 2021
    questions: [vote]
    area: ward
    frame: {file: data/synthetic_frame.csv}
    history: {vote: data/synthetic_history.csv}
    poll_error: 0.02
    keep_draws: true
