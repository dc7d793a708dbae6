import resource
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest

from poststrat.report.figures import as_svg
from poststrat.report.panels import MAE, Plot, dot_panels, save_plots

LABEL = "=$\\frac$ --> <b>'\"&"


def plot():
    scores = pd.DataFrame({"question": [LABEL], "method": [LABEL], "mae": 0.1})
    return Plot("a", "", *dot_panels(scores, ["question"], ["method"], [MAE], bars=False))


def test_labels_stay_text_and_files_depend_on_nothing_else(tmp_path):
    save_plots([plot()], tmp_path / "one")
    with mpl.rc_context({"text.usetex": True, "font.family": "serif"}):
        save_plots([plot()], tmp_path / "two [é]")
    for name in ("a.csv", "a.pdf", "a.png"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two [é]" / name).read_bytes()
    assert pd.read_csv(tmp_path / "one/a.csv")["question"].tolist() == [f"'{LABEL}"]
    tags = {element.tag for element in ElementTree.fromstring(as_svg(plot().figure)).iter()}
    assert not [tag for tag in tags if tag.endswith("}b")]


@pytest.mark.parametrize("room", [200, 4000])
def test_a_full_disk_is_an_os_error_and_leaves_no_figure(room, tmp_path):
    limits, plots = resource.getrlimit(resource.RLIMIT_FSIZE), [plot()]
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            save_plots(plots, tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
