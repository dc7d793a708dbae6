from poststrat.pipeline.job import job
from poststrat.pipeline.studies.clusters import ClusterSimulation
from poststrat.studies.cluster_scores import in_order, score_simulation
from poststrat.studies.outputs import read_parts, write_study

with job(snakemake):
    study = ClusterSimulation.model_validate_json(snakemake.params.study)
    estimates = in_order(read_parts(snakemake.input.parts))
    scores, summary = score_simulation(estimates, study)
    write_study(snakemake.output, estimates, scores, summary, snakemake.params.snapshot)
