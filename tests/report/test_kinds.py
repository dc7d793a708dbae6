"""The page and a paper's files for each kind of analysis. The poll is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from poststrat import example
from poststrat.analysis.folder import open_folder
from poststrat.analysis.running.findings import gather
from poststrat.analysis.running.run import Analysis
from poststrat.report.estimates import write_analysis
from poststrat.report.paper import write_paper
from poststrat.studies.config import WorkflowConfig


@pytest.fixture
def analysed(tmp_path, monkeypatch, visit):
    """Run an analysis of the manual's example, and open its page."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("poststrat.report.paper.save", lambda _, stem: Path(f"{stem}.svg").touch())
    rng, poll = (
        np.random.default_rng(0),
        example("survey")[["state", "sex", "support", "vote", "approval", "party"]],
    )
    poll["arm"] = rng.choice(["control", "short_message"], len(poll))
    poll["moved"] = rng.binomial(1, np.where(poll["arm"] == "control", 0.3, 0.5))
    poll["agrees"] = poll["approval"].str.endswith("disapprove").map({True: 0, False: 1})
    poll["date"] = rng.choice(["2024-01-09", "2024-02-20", "2024-05-03"], len(poll))
    poll.to_csv("poll.csv", index=False)
    frame = example("frame").groupby(["state", "sex"], as_index=False)["n"].sum()
    places = pd.factorize(frame["state"])[0]
    frame.assign(lat=50 + places // 6, lon=places % 6).to_csv("frame.csv", index=False)

    def analysed(**asked):
        usual = {
            "survey": "poll.csv",
            "year": 2024,
            "frame": {"file": "frame.csv"},
            "methods": "mrp",
        }
        config = {"format_version": 1, "draws": 200, "estimates": {"a": usual | asked}}
        Path("config").mkdir()
        Path("config/config.yaml").write_text(yaml.safe_dump(config))
        folder = open_folder(WorkflowConfig)
        plan = folder.plan("a")
        run = Analysis(plan, folder.estimation("a").inputs["raw"], folder.config)
        write_analysis(*gather(run, [x for _, x, _ in run.fit(plan.questions)]), tmp_path)
        write_paper(tmp_path / "paper")
        return visit(tmp_path / "report.html")

    return analysed


def test_an_experiment_leads_with_its_effect_and_counts_every_arm(analysed):
    page = analysed(questions="moved", treatment="arm", by=["sex"])
    effect = pd.read_csv("subgroups.csv").query("by == 'arm' and arm != 'control'").iloc[0]
    assert page.inner_text("#national") == f"{100 * effect['effect']:.1f}"
    ends = (f"{100 * effect[x]:.1f}" for x in ("effect_lower", "effect_upper"))
    assert page.inner_text("#range") == f"90% interval: {' to '.join(ends)}"
    assert page.inner_text("#whom") == "Nationally, effect of short message against control"
    assert page.locator("#map .mark-shape path").count() == 24  # dots
    assert "Left out" not in page.inner_text(".account")
    saved = pd.read_csv("paper/moved/table_mrp_effect_of_short_message.csv")
    assert saved["Respondents"][0] == saved["Respondents"][1:].sum() == 1200
    page.choose("group", "Everyone")
    assert "arm: control" in page.inner_text("#drawn")
    page.choose("group", "effect of short_message, By sex")
    assert page.locator("#rows th").all_inner_texts() == ["female", "male"]


def test_a_scale_shows_its_items(analysed):
    page = analysed(questions="vote", scales={"left_right": ["support", "vote", "agrees"]})
    page.choose("question", "left_right")
    assert page.inner_text("#drawn").startswith("Position on the scale by state")
    assert page.locator("""[aria-label="The scale's items"] tbody tr""").count() == 3 * 2


def test_regressions_are_shown_with_their_units_under_the_method_that_has_them(analysed):
    votes = example("results").query("year == 2024")[["state", "value"]]
    votes.assign(won=(votes["value"] > votes["value"].median()) * 1).to_csv("votes.csv")
    regress = {"formulas": ["value ~ estimate", "won ~ estimate"], "areas": "votes.csv"}
    page = analysed(questions="support", methods=["mrp", "direct"], regress=regress)
    table = page.locator('[aria-label="Regressions on the estimates"]')
    found = pd.read_csv("regressions.csv")
    assert table.locator("td:nth-child(3)").all_inner_texts() == [
        f"{x:.3g}" for x in found["estimate"]
    ]
    note = table.locator("+ .note").inner_text()
    assert all(x in note for x in ("a share from 0 to 1", "log-odds", "90% interval"))
    page.choose("method", "direct")
    assert not table.is_visible()


def test_a_tracker_names_its_months(analysed):
    page = analysed(questions="support", time="date", every="month")
    assert page.locator("[name=time] option").all_inner_texts()[:2] == ["Jan 2024", "Feb 2024"]
    assert "Change since Jan 2024" in page.inner_text("#changes")
    assert "May 2024" in page.locator("#trend svg").text_content()


def test_an_election_has_its_winners_mapped_and_its_seats_counted(analysed):
    past = example("results").query("year == 2020")
    shares = {"left": 0.75 * past["value"], "right": 0.75 * (1 - past["value"]), "none": 0.25}
    pd.concat(past.assign(category=x, value=y) for x, y in shares.items()).to_csv(
        "past.csv", index=False
    )
    page = analysed(questions="party", methods=["auto"], history={"party": "past.csv"})
    winners, seats = pd.read_csv("winners.csv"), pd.read_csv("seats.csv").set_index("category")
    assert winners.groupby("state")["probability"].sum().tolist() == pytest.approx([1] * 24)
    expected = winners.groupby("category")["probability"].sum()
    assert seats["estimate"].to_dict() == pytest.approx(expected.to_dict())

    assert page.inner_text("#asked") == "Party: likely winner"
    left = seats.loc["left"]
    assert page.locator("#seats tr", has_text="left").locator("td").all_inner_texts() == [
        f"{left['estimate']:.0f}",
        f"{left['lower']:.0f} to {left['upper']:.0f}",
        f"{100 * left['majority']:.0f}",
    ]
    likeliest = winners.sort_values("probability").groupby("state")["category"].last()
    assert page.locator("#rows td:nth-child(2)").all_inner_texts() == likeliest.tolist()
    fills = page.locator("#map .mark-shape path").evaluate_all(
        "x => x.map(y => y.getAttribute('fill'))"
    )
    assert (
        len(set(zip(fills, likeliest, strict=True))) == len(set(fills)) == likeliest.nunique() > 1
    )
    assert Path("paper/party/map_auto_likely_winner.svg").exists()
    assert pd.read_csv("paper/party/table_auto_seats.csv")["Party"].nunique() == 3
