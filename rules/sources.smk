from poststrat.analysis.folder import ELECTION_RESULTS, STATE_CONTEXT
from poststrat.frames.us.registry import us_level
from poststrat.layout import SOURCES

# A download follows its pins alone, so that neither an upgrade nor lost records repeat it.
for name in folder.registry.sources:

    rule:
        name:
            f"fetch_{name}"
        input:
            files(lambda w: []),
        output:
            folder.source_files(name),
        log:
            f"logs/sources/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **needs(mem_mb=500, runtime=10),
        params:
            name=name,
            folder=lambda w, output: Path(output[0]).parents[1],
            files={file: this_run.pinned[file] for file in folder.source_files(name)},
        script:
            "../scripts/fetch.py"


tabulate_states = lambda w: Job(
    "analysis.tables.state_tables.state_tables",
    arguments={"sources_folder": SOURCES},
    also_reads=[*map(folder.source_files, us_level("state").sources["covariates"])],
)


use rule job as state_tables with:
    input:
        reads(tabulate_states),
    output:
        votes=ELECTION_RESULTS,
        context=STATE_CONTEXT,
    log:
        "logs/sources/state_tables.log",
    params:
        calls(tabulate_states),
