from poststrat.analysis.planning.frames import SYNTHETIC
from poststrat.surveys.catalogue import DEMO, DEMO_RECIPES, meaning

write_real = lambda w: Job(
    "studies.demo.inputs.write_cces", also_follows=meaning(DEMO_RECIPES["demo_cces_2016"])
)


use rule job as demo_real_inputs with:
    input:
        reads(write_real),
    output:
        recipe=f"{DEMO}/demo_cces_2016.yaml",
        poll=f"{DEMO}/demo_cces_2016.csv",
        context=f"{DEMO}/cces_2016_context.csv",
    log:
        "logs/demo/real_inputs.log",
    params:
        calls(write_real),


invent = lambda w: Job(
    "studies.demo.inputs.write_synthetic",
    arguments={"seed": settings.seed},
    also_follows=meaning(DEMO_RECIPES["demo_synthetic"]),
)


use rule job as demo_synthetic_inputs with:
    input:
        reads(invent),
    output:
        f"{SYNTHETIC}/areas.csv",
        f"{SYNTHETIC}/places.csv",
        tiles=f"{SYNTHETIC}/map.csv",
        recipe=f"{DEMO}/demo_synthetic.yaml",
        poll=f"{DEMO}/demo_synthetic.csv",
        context=f"{DEMO}/synthetic_context.csv",
        truth=f"{DEMO}/synthetic_truth.csv",
    log:
        "logs/demo/synthetic_inputs.log",
    params:
        calls(invent),


real_part = StudyJobs(folder, "demo", settings.demo.real)


use rule job as demo_fits with:
    input:
        reads(real_part.fit),
    output:
        **real_part.part_files,
    log:
        "logs/demo/{part}.log",
    group:
        "fits"
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        calls(real_part.fit),


report_on_demo = lambda w: Job(
    "studies.demo.figures.write_demo",
    {
        "real": real_part.all_parts(),
        "synthetic": f"results/estimates/{DEMO_ANALYSIS}/estimates.parquet",
        "truth": rules.demo_synthetic_inputs.output.truth,
        "tiles": rules.demo_synthetic_inputs.output.tiles,
    },
)


use rule job as demo_report with:
    input:
        reads(report_on_demo),
    output:
        "results/demo/scores.csv",
        "results/demo/summary.txt",
        page="results/demo/report.html",
    log:
        "logs/demo/report.log",
    group:
        "reports"
    params:
        calls(report_on_demo),
