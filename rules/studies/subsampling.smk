from poststrat.pipeline.skipped import subsampled_items


rule survey_context:
    input:
        table=lambda wildcards: study.source_files(wildcards.source)[0],
        states=STATE_CONTEXT,
        stamp=STAMP,
    output:
        "resources/tables/{source}_context.parquet",
    log:
        "logs/sources/{source}_context.log",
    wildcard_constraints:
        source="bh_troops|bh_marriage|cces_2006_states",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        files=lambda wildcards: study.checksums(study.source_files(wildcards.source)),
        code=fingerprint("survey_context"),
    script:
        "../../scripts/survey_context.py"


rule subsample:
    input:
        unpack(lambda wildcards: study.large_survey(wildcards.survey, settings.subsampling)),
        stamp=STAMP,
    output:
        "results/subsampling/items/{survey}/{question}.parquet",
    log:
        "logs/subsampling/{survey}/{question}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        study=lambda wildcards: settings.subsampling.for_job(wildcards.survey),
        files=lambda wildcards: study.checksums(
            study.large_survey(wildcards.survey, settings.subsampling)
        ),
        sampling=settings.sampling_for(settings.subsampling),
        code=fingerprint("subsample"),
    script:
        "../../scripts/subsample.py"


use rule subsample as demo_subsample with:
    input:
        unpack(lambda wildcards: study.large_survey(wildcards.survey, settings.demo.real)),
        stamp=STAMP,
    output:
        "results/demo/items/{survey}/{question}.parquet",
    log:
        "logs/demo/{survey}/{question}.log",
    params:
        study=lambda wildcards: settings.demo.real.for_job(wildcards.survey),
        files=lambda wildcards: study.checksums(
            study.large_survey(wildcards.survey, settings.demo.real)
        ),
        sampling=settings.sampling_for(settings.demo.real),
        code=fingerprint("subsample"),


rule subsampling_scores:
    input:
        parts=lambda wildcards: subsampled_items(
            study, settings.subsampling, rules.subsample.output
        ),
        stamp=STAMP,
    output:
        study_files("subsampling"),
    log:
        "logs/subsampling/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=2),
    params:
        snapshot=settings.snapshot("subsampling"),
        compare=settings.subsampling.compare,
        code=fingerprint("subsampling_scores"),
    script:
        "../../scripts/subsampling_scores.py"
