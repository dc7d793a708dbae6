from snakemake.utils import min_version

min_version("9.27")

from poststrat.analysis.planning.frame_jobs import keyed_places
from poststrat.analysis.jobs import Job
from poststrat.layout import WORKFLOW_DIR
from poststrat.pipeline.resources import needs
from poststrat.pipeline.run import Run
from poststrat.pipeline.snakemake_internals import cancel_scheduler_timers

this_run = Run(workflow, config)
reads, calls, files = this_run.reads, this_run.calls, this_run.files
folder = this_run.folder
settings = folder.config
ENVIRONMENT = str(WORKFLOW_DIR / "envs" / "poststrat.yaml")


wildcard_constraints:
    source=r"\w+",
    year=r"\d{4}",
    scheme=r"\w[\w-]*",
    survey=r"\w[\w-]*",
    analysis=r"\w[\w-]*",
    part=r"\w+/[\w/.+-]+",


include: "rules/job.smk"
include: "rules/sources.smk"
include: "rules/census.smk"
include: "rules/frames.smk"
include: "rules/areas.smk"
include: "rules/surveys.smk"
include: "rules/estimates.smk"
include: "rules/studies.smk"
include: "rules/demo.smk"


rule demo:
    default_target: not this_run.invocation.is_module
    input:
        rules.demo_report.output,
        recoded(settings.demo.synthetic.survey),


rule fetch:
    input:
        [folder.source_files(name) for name in folder.registry.standard()],
        [folder.source_files(name) for x in folder.public_tables().values() for name in x.sources()],
        files(lambda w: [x for jobs in studies.values() for x in jobs.source_files()]),
        keyed_places(settings),


rule frames:
    input:
        wanted_frames,
        rules.frames_database.output,


rule surveys:
    input:
        files(lambda w: recoded(folder.present(folder.standard_surveys()))),


rule estimates:
    input:
        files(lambda w: expand(rules.estimate.output, analysis=this_run.analyses())),
        files(lambda w: recoded(folder.recipes_of(this_run.analyses()))),


rule paper:
    input:
        files(lambda w: expand(rules.paper_files.output, analysis=this_run.analyses())),


rule replicate:
    input:
        rules.replication_report.output,
        files(lambda w: [x for jobs in studies.values() if jobs.parts for x in jobs.with_figures()]),


onstart:
    this_run.start()


onsuccess:
    this_run.print_summaries()
    cancel_scheduler_timers()


onerror:
    this_run.print_causes()
