from poststrat.analysis.planning.frame_jobs import all_frames, own_frames, plain_places
from poststrat.analysis.planning.frames import FRAME, OWN_FRAME, PLACES
from poststrat.frames.us.assumptions import SOURCES as FRAME_SOURCES
from poststrat.layout import SOURCES

own_choices = own_frames(settings)
wanted_frames = list(dict.fromkeys([*all_frames(settings.frames), *own_choices, *folder.frames()]))
plain_sources = ["synthetic", *(source for source, x in settings.frames.items() if x.areas)]

tidy = lambda w: Job(
    "frames.us.tables.parse_source",
    arguments={"name": w.source, "sources_folder": SOURCES},
    also_reads=folder.source_files(w.source),
)


use rule job as tidy_source with:
    input:
        reads(tidy),
    output:
        output="resources/tidy/{source}.parquet",
    log:
        "logs/frames/tidy_{source}.log",
    # Every frame waits for these, and a public frame is the longest chain of jobs.
    priority: 10
    params:
        calls(tidy),


harmonise_public = lambda w: Job(
    "frames.us.decennial.places.harmonise_public",
    arguments={"tidy_folder": "resources/tidy", "year": w.year},
    also_reads=expand(rules.tidy_source.output, source=FRAME_SOURCES),
)


use rule job as public_places with:
    input:
        reads(harmonise_public),
    output:
        output="resources/places/public/{year}.parquet",
    log:
        "logs/frames/places_public_{year}.log",
    resources:
        **needs(mem_mb=2000, runtime=2),
    params:
        calls(harmonise_public),


harmonise_plain = lambda w: plain_places(settings.frames, w.source, int(w.year))


use rule job as plain_places with:
    input:
        reads(harmonise_plain),
    output:
        output=PLACES,
    log:
        "logs/frames/places_{source}_{year}.log",
    wildcard_constraints:
        source="|".join(plain_sources),
    resources:
        **needs(mem_mb=1000, runtime=5, mem_per_input=10),
    params:
        calls(harmonise_plain),


read_own = lambda w: own_choices[OWN_FRAME.format(**w)]


use rule job as own_frame with:
    input:
        reads(read_own),
    output:
        output=OWN_FRAME,
    log:
        "logs/frames/own_{name}.log",
    wildcard_constraints:
        name=r"\w+\.\w+",
    resources:
        **needs(mem_mb=1000, runtime=5, mem_per_input=10),
    params:
        calls(read_own),


cut_into_strata = lambda w: folder.framing(w.source, int(w.year), w.scheme)


use rule job as frame with:
    input:
        reads(cut_into_strata),
    output:
        output=FRAME,
    log:
        "logs/frames/{source}_{year}_{scheme}.log",
    params:
        calls(cut_into_strata),


gather_frames = lambda w: Job(
    "frames.database.write_database",
    {"frames": wanted_frames, "place_tables": all_frames(settings.frames, PLACES)},
)


use rule job as frames_database with:
    input:
        reads(gather_frames),
    output:
        output="results/frames.duckdb",
    log:
        "logs/frames/database.log",
    resources:
        **needs(mem_mb=2000, runtime=5),
    params:
        calls(gather_frames),
