rule auto_item:
    input:
        unpack(lambda wildcards: study.large_survey(wildcards.survey, settings.auto)),
        stamp=STAMP,
    output:
        "results/auto/items/{survey}/{question}.parquet",
    log:
        "logs/auto/{survey}/{question}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        study=lambda wildcards: settings.auto.for_job(wildcards.survey),
        files=lambda wildcards: study.checksums(study.large_survey(wildcards.survey, settings.auto)),
        sampling=settings.sampling_for(settings.auto),
        code=fingerprint("auto_item"),
    script:
        "../../scripts/auto_item.py"


rule auto_simulation:
    input:
        stamp=STAMP,
    output:
        "results/auto/synthetic/{rho}_{cluster_sd}.parquet",
    log:
        "logs/auto/synthetic_{rho}_{cluster_sd}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        simulation=settings.auto.simulation.model_dump_json(),
        sampling=settings.sampling_for(settings.auto),
        code=fingerprint("auto_simulation"),
    script:
        "../../scripts/auto_simulation.py"


rule auto_scores:
    input:
        real=lambda wildcards: subsampled_items(study, settings.auto, rules.auto_item.output),
        synthetic=expand(
            rules.auto_simulation.output,
            rho=settings.auto.simulation.correlations,
            cluster_sd=settings.auto.simulation.cluster_sds,
        ),
        stamp=STAMP,
    output:
        study_files("auto"),
    log:
        "logs/auto/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        snapshot=settings.snapshot("auto"),
        compare=settings.auto.compare,
        code=fingerprint("auto_scores"),
    script:
        "../../scripts/auto_scores.py"
