rule recode:
    input:
        unpack(lambda wildcards: study.survey_inputs(wildcards.survey)),
        stamp=STAMP,
    output:
        survey=SURVEY,
        account="results/surveys/{survey}.account.csv",
    log:
        "logs/surveys/{survey}.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2, mem_per_input=2),
    params:
        files=lambda wildcards: study.checksums(study.survey_inputs(wildcards.survey)),
        recoding=lambda wildcards: study.recoding(wildcards.survey),
        code=fingerprint("recode"),
    script:
        "../scripts/recode.py"


recoded = lambda surveys: expand(rules.recode.output, survey=list(surveys))
