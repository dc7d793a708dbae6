from poststrat.pipeline.job import job
from poststrat.studies.outputs import read_parts, write_study
from poststrat.studies.stacking_simulation import score_simulation

with job(snakemake):
    estimates = read_parts(snakemake.input.parts)
    scores, summary = score_simulation(estimates, snakemake.params.compare)
    write_study(snakemake.output, estimates, scores, summary, snakemake.params.snapshot)
