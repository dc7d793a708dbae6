from poststrat.pipeline.skipped import election_polls, skipped_polls
from poststrat.pipeline.validation_inputs import SURVEY_IN_SCHEME, election_inputs


rule recode_in_scheme:
    input:
        unpack(lambda wildcards: study.survey_inputs(wildcards.survey)),
        stamp=STAMP,
    output:
        SURVEY_IN_SCHEME,
    log:
        "logs/surveys/{scheme}/{survey}.log",
    group:
        "inputs"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2, mem_per_input=2),
    params:
        files=lambda wildcards: study.checksums(study.survey_inputs(wildcards.survey)),
        recoding=lambda wildcards: study.recoding(wildcards.survey, wildcards.scheme),
        code=fingerprint("recode_in_scheme"),
    script:
        "../../scripts/recode_in_scheme.py"


rule election_estimates:
    input:
        unpack(lambda wildcards: election_inputs(study, wildcards.survey)),
        context=STATE_CONTEXT,
        results=rules.state_tables.output.results,
        stamp=STAMP,
    output:
        estimates="results/elections/polls/{survey}.parquet",
        diagnostics="results/elections/polls/{survey}.diagnostics.parquet",
    log:
        "logs/elections/{survey}.log",
    group:
        "fits"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1500, runtime=10),
    params:
        elections=lambda wildcards: settings.elections.only(wildcards.survey).model_dump_json(),
        sampling=settings.sampling_for(settings.elections),
        code=fingerprint("election_estimates"),
    script:
        "../../scripts/election_estimates.py"


rule election_scores:
    input:
        estimates=lambda wildcards: expand(
            rules.election_estimates.output.estimates, survey=election_polls(study)
        ),
        diagnostics=lambda wildcards: expand(
            rules.election_estimates.output.diagnostics, survey=election_polls(study)
        ),
        results=rules.state_tables.output.results,
        stamp=STAMP,
    output:
        study_files("elections"),
        table="results/elections/estimates.csv",
        diagnostics="results/elections/diagnostics.csv",
    log:
        "logs/elections/scores.log",
    group:
        "reports"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mem_mb=1000, runtime=2),
    params:
        elections=settings.elections.model_dump_json(),
        snapshot=settings.snapshot("elections"),
        skipped=lambda wildcards: skipped_polls(study),
        code=fingerprint("election_scores"),
    script:
        "../../scripts/election_scores.py"
