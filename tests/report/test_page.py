import pandas as pd

from poststrat.report.figures import against_truth
from poststrat.report.page import Section, write_page


def test_users_text_stays_text(tmp_path):
    text = "<script>$\\frac$"
    values = dict.fromkeys(["truth", "estimate", "lower", "upper", "respondents"], 0.5)
    figure = [against_truth(pd.DataFrame(values | {"method": [text]}), text)]
    section = Section(text, [text], text, {text: pd.DataFrame({text: [text]})}, {text: figure})
    write_page(text, [section], tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert text not in page
    assert page.count("&lt;script&gt;") == 11
