from poststrat.pipeline.studies import StudyJobs, replication
from poststrat.studies.registry import STUDIES

studies = {name: StudyJobs(folder, name, getattr(settings, name)) for name in STUDIES}
prepared = {table: job for jobs in studies.values() for table, job in jobs.prepared.items()}
prepare = lambda w: prepared[w.table]


use rule job as study_table with:
    input:
        reads(prepare),
    output:
        table="resources/tables/{table}.parquet",
    log:
        "logs/sources/{table}.log",
    wildcard_constraints:
        table="|".join(prepared),
    resources:
        **needs(mem_mb=2000, runtime=2),
    params:
        calls(prepare),


# These differ in their outputs, and an inherited rule cannot be named in a loop.
for jobs in studies.values():

    rule:
        name:
            f"{jobs.name}_fits"
        input:
            reads(jobs.fit),
        output:
            **jobs.part_files,
        log:
            f"logs/{jobs.name}/{{part}}.log",
        group:
            "fits"
        conda:
            ENVIRONMENT
        resources:
            **needs(mem_mb=5500, runtime=25),
        params:
            calls(jobs.fit),
        script:
            "../scripts/job.py"

    rule:
        name:
            f"{jobs.name}_scores"
        input:
            reads(jobs.score),
        output:
            **jobs.files,
        log:
            f"logs/{jobs.name}/scores.log",
        group:
            "reports"
        conda:
            ENVIRONMENT
        resources:
            **needs(mem_mb=1500, runtime=2),
        params:
            calls(jobs.score),
        script:
            "../scripts/job.py"

    rule:
        name:
            STUDIES[jobs.name].target
        input:
            jobs.with_figures(),


draw = lambda w: studies[w.study].drawing()


use rule job as study_figures with:
    input:
        reads(draw),
    output:
        figures=directory("results/{study}/figures"),
    log:
        "logs/{study}/figures.log",
    wildcard_constraints:
        study="|".join(studies),
    group:
        "reports"
    params:
        calls(draw),


report_on_all = lambda w: replication(folder, studies.values())


use rule job as replication_report with:
    input:
        reads(report_on_all),
    output:
        "results/results.duckdb",
        "results/claims.csv",
        "results/auto_targets.csv",
        "results/replicate/summary.txt",
        page="results/report.html",
    log:
        "logs/replicate.log",
    group:
        "reports"
    resources:
        **needs(mem_mb=4000, runtime=2),
    params:
        calls(report_on_all),
