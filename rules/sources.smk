for name in study.registry.sources:

    rule:
        name:
            f"fetch_{name}"
        output:
            study.source_files(name),
        log:
            f"logs/sources/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs(mem_mb=500, runtime=10),
        params:
            name=name,
            folder=lambda wildcards, output: Path(output[0]).parents[1],
            files=study.checksums(study.source_files(name)),
        script:
            "../scripts/fetch.py"


state_sources = {
    "results": study.source_files("election_results")[0],
    "covariates": study.source_files("state_covariates")[0],
    "cities": study.source_files("city_populations")[0],
}


rule state_tables:
    input:
        **state_sources,
        stamp=STAMP,
    output:
        results="resources/tables/election_results.parquet",
        shares=ELECTION_SHARES,
        context=STATE_CONTEXT,
    log:
        "logs/sources/state_tables.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        files=study.checksums(state_sources),
        code=fingerprint("state_tables"),
    script:
        "../scripts/state_tables.py"


rule demo_real_inputs:
    input:
        stamp=STAMP,
    output:
        recipe="resources/demo/demo_cces_2016.yaml",
        poll="resources/demo/demo_cces_2016.csv",
        context="resources/demo/cces_2016_context.csv",
    log:
        "logs/demo/real_inputs.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        recipe=lambda wildcards: study.recoding("demo_cces_2016"),
        code=fingerprint("demo_real_inputs"),
    script:
        "../scripts/demo_real_inputs.py"


rule demo_synthetic_inputs:
    input:
        stamp=STAMP,
    output:
        recipe="resources/demo/demo_synthetic.yaml",
        poll="resources/demo/demo_synthetic.csv",
        context="resources/demo/synthetic_context.csv",
        truth="resources/demo/synthetic_truth.csv",
        areas="resources/demo/synthetic_country/areas.csv",
        places="resources/demo/synthetic_country/places.csv",
        tiles="resources/demo/synthetic_country/map.csv",
    log:
        "logs/demo/synthetic_inputs.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        seed=settings.seed,
        recipe=lambda wildcards: study.recoding("demo_synthetic"),
        code=fingerprint("demo_synthetic_inputs"),
    script:
        "../scripts/demo_synthetic_inputs.py"
