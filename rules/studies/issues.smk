from poststrat.pipeline.skipped import parts_of, skipped_issues
from poststrat.pipeline.validation_inputs import (
    STATE_MOOD,
    benchmark_files,
    issue_fits,
    issue_polls,
)


rule state_mood:
    input:
        study.source_files("state_correlates"),
        stamp=STAMP,
    output:
        STATE_MOOD,
    log:
        "logs/sources/state_mood.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=2),
    params:
        files=study.checksums(study.source_files("state_correlates")),
        code=fingerprint("state_mood"),
    script:
        "../../scripts/state_mood.py"


rule issue_estimates:
    input:
        survey=SURVEY,
        frame=lambda wildcards: study.frame_for(
            wildcards.survey, settings.issues.polls[wildcards.survey].frame
        ),
        context=STATE_CONTEXT,
        stamp=STAMP,
    output:
        estimates="results/issues/polls/{survey}.parquet",
        clusters="results/issues/polls/{survey}.clusters.parquet",
    log:
        "logs/issues/{survey}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=10),
    params:
        fits=lambda wildcards: issue_fits(study, wildcards.survey),
        sampling=settings.sampling_for(settings.issues),
        code=fingerprint("issue_estimates"),
    script:
        "../../scripts/issue_estimates.py"


rule issue_scores:
    input:
        estimates=lambda wildcards: parts_of(
            "issues", rules.issue_estimates.output.estimates, issue_polls(study)
        ),
        clusters=lambda wildcards: parts_of(
            "issues", rules.issue_estimates.output.clusters, issue_polls(study)
        ),
        benchmarks=lambda wildcards: list(benchmark_files(study).values()),
        stamp=STAMP,
    output:
        study_files("issues"),
        clusters="results/issues/who_represents.csv",
    log:
        "logs/issues/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        benchmarks=lambda wildcards: list(benchmark_files(study)),
        files=lambda wildcards: study.checksums(benchmark_files(study)),
        issues=settings.issues.model_dump_json(),
        snapshot=settings.snapshot("issues"),
        skipped=lambda wildcards: skipped_issues(study),
        code=fingerprint("issue_scores"),
    script:
        "../../scripts/issue_scores.py"
