import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml


def square(column, row):
    corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
    return {"type": "Polygon", "coordinates": [[[column + x, 50 + row + y] for x, y in corners]]}


@pytest.fixture(scope="session")
def label(markup):
    """Markup for a page, a spreadsheet and LaTeX."""
    return f"=$\\input{{x}}&50%{markup}"


@pytest.fixture(scope="session")
def study(tmp_path_factory, make_poll, label):
    """A synthetic poll of two years: its raw rows and results' folder."""
    folder, (poll, frame) = tmp_path_factory.mktemp("study"), make_poll(sampled=10)
    rng = np.random.default_rng(0)
    poll = poll.assign(year=rng.choice([2020, 2021], len(poll)), keep=1)
    poll["level"] = pd.cut(poll["score"], [-np.inf, 58, 68, np.inf], labels=False) + 1
    poll.loc[:4, "keep"], poll.loc[5:11, "y"], poll.loc[12:14, "y"] = 0, 8, np.nan
    poll.loc[15:18, "sex"] = np.nan
    names = {f"s{x:02}": f"Ward {chr(ord('Z') - x)}" for x in range(12)} | {"s01": label}
    features = [
        {"id": code, "properties": {"name": name}, "geometry": square(number % 4, number // 4)}
        for number, (code, name) in enumerate(names.items())
    ]
    recipe = {
        "format_version": 1,
        "title": label,
        "file": "../../synthetic_poll.csv",
        "year": 2020,
        "last_year": 2021,
        "year_variable": "year",
        "state": {"variable": "state", "codes": {x: x for x in names}, "table": "../../areas.csv"},
        "weight": {"variable": "w"},
        "filters": {"adults": {"variable": "keep", "keep": 1, "drop": 0}},
        "demographics": {
            "sex": {
                "variable": "sex",
                "codes": {"male": "male", "female": "female"},
                "missing": "blank",
            },
        },
        "questions": {
            "y": {
                "text": label,
                "type": "binary",
                "variable": "y",
                "codes": {"yes": 1, "no": 0},
                "missing": "blank",
                "dont_know": {"codes": 8, "as": "missing"},
            },
            "level": {
                "type": "ordinal",
                "variable": "level",
                "codes": {"low": 1, "mid": 2, "high": 3},
                "dont_know": "none",
            },
        },
    }
    analysis = {"survey": "poll", "frame": {"file": "frame.csv"}, "time": "year", "level": 0.8}
    analysis |= {"methods": ["direct_unweighted", "mrp"], "map_file": "map.geojson"}
    analysis["by"] = [["state", "sex"]]
    config = {"format_version": 1, "draws": 100, "estimates": {"a": analysis}}
    (folder / "config/surveys").mkdir(parents=True)
    (folder / "config/surveys/poll.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config))
    (folder / "map.geojson").write_text(json.dumps({"features": features}))
    poll.to_csv(folder / "synthetic_poll.csv", index=False)
    pd.DataFrame({"state": list(names), "region": "north"}).to_csv(
        folder / "areas.csv", index=False
    )
    cells = frame.groupby(["state", "sex"], as_index=False)["n"].sum()
    cells.to_csv(folder / "frame.csv", index=False)
    command = [Path(sys.executable).with_name("poststrat"), "run", "estimates"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert not run.returncode, run.stderr
    return poll, folder / "results/estimates/a"
