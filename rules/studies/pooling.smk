from poststrat.pipeline.skipped import parts_of, skipped_pooling
from poststrat.pipeline.validation_inputs import pooled_polls, pooling_inputs


rule pooling_estimates:
    input:
        unpack(lambda wildcards: pooling_inputs(study, wildcards.survey)),
        context=STATE_CONTEXT,
        stamp=STAMP,
    output:
        "results/pooling/polls/{survey}.parquet",
    log:
        "logs/pooling/{survey}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=10),
    params:
        pooling=lambda wildcards: settings.pooling.only(wildcards.survey).model_dump_json(),
        sampling=settings.sampling_for(settings.pooling),
        code=fingerprint("pooling_estimates"),
    script:
        "../../scripts/pooling_estimates.py"


rule pooling_scores:
    input:
        estimates=lambda wildcards: parts_of(
            "pooling", rules.pooling_estimates.output[0], pooled_polls(study)
        ),
        results=rules.state_tables.output.results,
        stamp=STAMP,
    output:
        study_files("pooling"),
    log:
        "logs/pooling/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        share=settings.pooling.share,
        snapshot=settings.snapshot("pooling"),
        skipped=lambda wildcards: skipped_pooling(study),
        code=fingerprint("pooling_scores"),
    script:
        "../../scripts/pooling_scores.py"
