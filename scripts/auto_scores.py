from poststrat.pipeline.job import job
from poststrat.studies.auto_study import score_auto
from poststrat.studies.outputs import read_parts, write_study

with job(snakemake):
    estimates = read_parts([*snakemake.input.real, *snakemake.input.synthetic])
    scores, summary = score_auto(estimates, snakemake.params.compare)
    write_study(snakemake.output, estimates, scores, summary, snakemake.params.snapshot)
