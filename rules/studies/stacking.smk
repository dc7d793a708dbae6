rule stacking_runs:
    input:
        stamp=STAMP,
    output:
        "results/stacking/runs/{rho}_{half}.parquet",
    log:
        "logs/stacking/{rho}_{half}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=2000, runtime=10),
    params:
        study=settings.stacking.model_dump_json(exclude={"compare"}),
        sampling=settings.sampling_for(settings.stacking),
        code=fingerprint("stacking_runs"),
    script:
        "../../scripts/stacking_runs.py"


rule stacking_scores:
    input:
        parts=expand(
            rules.stacking_runs.output,
            rho=settings.stacking.rhos,
            half=[1, 2][: settings.stacking.runs],
        ),
        stamp=STAMP,
    output:
        study_files("stacking"),
    log:
        "logs/stacking/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=2),
    params:
        snapshot=settings.snapshot("stacking"),
        compare=settings.stacking.compare,
        code=fingerprint("stacking_scores"),
    script:
        "../../scripts/stacking_scores.py"
