from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.us.census.choices import OWN_CHOICES, hand_downloads

# Extracts and replies are kept under resources/ but are no rule's output, so that Snakemake never
# deletes them. The jobs take keys from the environment, so that it never records those.
ask_census = lambda w: Job(
    f"frames.us.census.{w.source}.harmonise_{w.source}",
    arguments={"year": w.year},
    also_reads=[OWN_CHOICES.is_file() and OWN_CHOICES, w.source == "nhgis" and hand_downloads()],
    also_follows=demographic_levels(),
)


use rule job as census_places with:
    input:
        reads(ask_census),
    output:
        output="resources/places/{source}/{year}.parquet",
    log:
        "logs/frames/places_{source}_{year}.log",
    wildcard_constraints:
        source="nhgis|census_api",
    localrule: True
    resources:
        **needs(mem_mb=4000, runtime=120),
    params:
        calls(ask_census),
