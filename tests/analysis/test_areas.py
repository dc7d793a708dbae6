"""Analyses of a clean file in an invented country, whose wards lie in councils and nations."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from scipy.special import expit

from poststrat import PoststratError, extend_frame
from poststrat.analysis.folder import open_folder
from poststrat.analysis.planning.notes import notes_on
from poststrat.analysis.running.findings import gather
from poststrat.analysis.running.run import Analysis
from poststrat.cli import main
from poststrat.core.counts import count_ratios
from poststrat.report.estimates import write_analysis
from poststrat.studies.config import WorkflowConfig

WARDS = [f"w{number:02}" for number in range(24)]
USUAL = {
    "survey": "poll.csv",
    "year": 2021,
    "questions": "agrees",
    "area": "ward",
    "region": ["council", "nation"],
    "frame": {"file": "frame.csv"},
    "methods": "mrp",
}


@pytest.fixture(autouse=True)
def wards(tmp_path, monkeypatch):
    """Each ward's covariate `x`, and the `truth` that follows from it."""
    monkeypatch.chdir(tmp_path)
    rng, number = np.random.default_rng(0), np.arange(len(WARDS))
    wards = pd.DataFrame({"ward": WARDS, "council": number // 3, "nation": number // 12})
    wards["x"] = rng.normal(size=len(wards))
    wards["truth"] = expit(wards["x"])
    sexes = pd.DataFrame({"sex": ["male", "female"], "n": 500})
    cells = wards.merge(sexes, how="cross")
    cells.drop(columns=["x", "truth"]).to_csv("frame.csv", index=False)
    wards[["ward", "x"]].to_csv("context.csv", index=False)
    poll = cells.sample(1500, replace=True, random_state=rng).reset_index(drop=True)
    poll["agrees"] = rng.binomial(1, poll["truth"])
    poll["party"] = np.where(rng.random(len(poll)) < 0.3 + 0.6 * poll["agrees"], "Left", "Right")
    poll["drink"] = rng.choice(["Black tea", "Milk", "NA", "Water"], len(poll))
    poll.drop(columns=["x", "truth", "n", "nation"]).to_csv("poll.csv", index=False)
    return wards.set_index("ward")


def configure(**changes):
    analysis = {key: value for key, value in (USUAL | changes).items() if value is not None}
    Path("config").mkdir(exist_ok=True)
    content = {"format_version": 1, "draws": 200, "estimates": {"mine": analysis}}
    Path("config/config.yaml").write_text(yaml.safe_dump(content))


def opened():
    folder = open_folder(WorkflowConfig)
    plan, raw = folder.plan("mine"), folder.estimation("mine").inputs["raw"]
    return Analysis(plan, raw, folder.config)


def estimated(draws_in=None, **changes):
    """The first question's table, of an analysis that `check` also accepts."""
    configure(**changes)
    result = CliRunner().invoke(main, "check", catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    analysis = opened()
    return next(analysis.fit(analysis.plan.questions, 1, draws_in))[1]


def refusal(**changes):
    """What a run says, which `check` must say too."""
    configure(**changes)
    with pytest.raises(PoststratError) as caught:
        list(opened().fit(["agrees"]))
    ending = str(caught.value).split("\n(Here")[0].splitlines()[-1].split(": ")[-1]
    assert ending in CliRunner().invoke(main, "check", catch_exceptions=False).stderr
    return str(caught.value)


def change_poll(change):
    change(pd.read_csv("poll.csv", keep_default_na=False)).to_csv("poll.csv", index=False)


def test_every_level_and_further_term_is_in_the_model(wards):
    pd.DataFrame({"a": WARDS[:-1], "b": WARDS[1:]}).to_csv("touching.csv", index=False)
    table = estimated(
        context="x", context_file="context.csv", neighbours="touching.csv", terms="(0 + x | sex)"
    )
    rows = table.query("by == 'ward'").set_index("ward")
    assert (rows["estimate"] - wards["truth"]).abs().mean() < 0.04
    formula = rows["formula"].iloc[0].replace(" ", "")
    assert all(x in formula for x in ("(1|council)", "(1|nation)", "car(ward)", "x|sex"))


def test_party_informs_the_fit_and_its_groups_need_no_totals():
    table = estimated(methods="auto", party="party", sampling="probability", by=[["ward", "party"]])
    nation = table.query("by == 'party'").set_index("party")
    plain = pd.read_csv("poll.csv").groupby("party")["agrees"].mean()
    assert (nation["estimate"] - plain).abs().max() < 0.03
    assert (nation["direct"] - plain).abs().max() < 1e-9
    assert len(table.query("by == 'ward x party'")) == 2 * len(WARDS)
    assert json.loads(table["record"].iloc[0])["poll_error"] < 0.04
    analysis = opened()
    gathered = gather(analysis, [table])[1].query("by == 'party'").set_index("party")
    assert (gathered["raw"] - plain).abs().max() < 1e-9


def test_the_level_and_priors_reach_the_fit_and_the_draws_are_kept(tmp_path):
    context = {"context": "x", "context_file": "context.csv"}
    table = estimated(tmp_path, level=0.5, **context).query("by == 'ward'")
    draws = pd.read_parquet(tmp_path / "agrees/mrp.ward.parquet").groupby("ward")["value"]
    assert draws.quantile(0.25).tolist() == pytest.approx(table["lower"].tolist(), abs=0.005)
    held = estimated(priors={"x": "normal(0, 0.001)"}, **context).query("by == 'ward'")
    assert held["sd"].mean() > 1.3 * table["sd"].mean()


def test_a_covariate_may_describe_an_enclosing_level(wards):
    wards.groupby("council")["x"].mean().to_csv("councils.csv")
    configure(context="x", context_file="councils.csv")
    given = opened().frame.groupby("ward")["x"].first()
    assert given.tolist() == pytest.approx(wards.groupby("council")["x"].transform("mean").tolist())


def test_a_column_that_a_clean_poll_lacks_is_told():
    configure(frame=None, area="state", region=None)
    change_poll(lambda poll: poll.assign(state="GA", wt=2))
    (note,) = notes_on(open_folder(WorkflowConfig).plan("mine"))
    assert "no column 'race', 'age', 'educ', 'weight'" in note


def test_words_are_categories_whose_shares_sum_to_one():
    table = estimated(questions="drink").query("by == 'ward'")
    assert list(table["category"].unique()) == ["Black tea", "Milk", "Water"]
    for column, total in {"estimate": 1, "direct": 1, "relative": 0}.items():
        assert table.groupby("ward")[column].sum().tolist() == pytest.approx([total] * 24, abs=1e-5)


def test_ordered_answers_keep_their_order_when_one_poll_lacks_them():
    Path("config/surveys").mkdir(parents=True)
    codes = {"weak": "Water", "medium": "Milk", "strong": "Black tea"}
    drink = {"variable": "drink", "type": "ordinal", "codes": codes, "missing": ["NA", "blank"]}
    agrees = {"variable": "agrees", "type": "binary", "codes": {"yes": 1, "no": 0}}
    for name, question in {"drink": drink, "agrees": agrees}.items():
        recipe = {"format_version": 1, "file": "../../poll.csv", "year": 2021}
        recipe["areas"] = {"ward": {"variable": "ward"}}
        recipe["questions"] = {name: question | {"dont_know": "none"}}
        Path(f"config/surveys/{name}.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    table = estimated(survey=["agrees", "drink"], year=None, questions="drink")
    assert list(table.query("not cut")["category"].unique()) == list(codes)
    assert json.loads(table["record"][0])["family"] == "ordinal"


def test_raw_means_go_by_the_names_of_ordered_answers_when_nobody_gave_one():
    Path("config/surveys").mkdir(parents=True)
    codes = {"none": "Air", "weak": "Water", "medium": "Milk", "strong": "Black tea"}
    drink = {"variable": "drink", "type": "ordinal", "codes": codes, "missing": ["NA", "blank"]}
    recipe = {"format_version": 1, "file": "../../poll.csv", "year": 2021}
    recipe["areas"] = {"ward": {"variable": "ward"}}
    recipe["questions"] = {"drink": drink | {"dont_know": "none"}}
    Path("config/surveys/tea.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    table = estimated(survey="tea", year=None, questions="drink", methods="direct")
    table = gather(opened(), [table])[1]
    assert table["raw"].tolist() == pytest.approx(table["direct"].tolist())


def test_the_frame_places_areas_for_raw_means_and_raking_however_they_are_spelled():
    change_poll(lambda x: x.assign(ward=x["ward"].mask(x["ward"] < "w06", x["ward"].str.upper())))
    change_poll(lambda x: x.drop(columns="council")[(x["council"] > 1) | (x.index < 300)])
    table = estimated(by=["council"], methods="direct")
    table = gather(opened(), [table])[1]
    assert table["raw"].tolist() == pytest.approx(table["direct"].tolist())
    configure(rake="nation")
    rows = opened().surveys["poll.csv"].rows
    is_first = rows["ward"].str.lower() < "w12"
    assert rows["weight"][is_first].sum() == pytest.approx(rows["weight"][~is_first].sum())


def test_each_year_has_its_own_covariates_and_estimates(wards):
    def in_two_years(poll):
        later = poll.index % 2 == 1
        return poll.assign(
            year=2018 + 4 * later, agrees=poll["agrees"].mask(later, 1 - poll["agrees"])
        )

    change_poll(in_two_years)
    signs = {2018: 1, 2020: 0, 2022: -1}
    pd.concat({year: sign * wards["x"] for year, sign in signs.items()}, names=["year"]).to_csv(
        "x.csv"
    )
    table = estimated(year=None, time="year", years=[2020], context="x", context_file="x.csv")
    rows = table.query("by == 'ward'").pivot_table("estimate", "ward", "year")
    assert list(rows) == list(signs)
    for year, sign in signs.items():
        assert (rows[year] - expit(sign * wards["x"])).abs().mean() < 0.05


def test_dates_are_grouped_by_week_across_new_year():
    days = ["2020-12-31", "2021-01-02", "2021-01-04", "2021-01-10", "2021-01-12"]
    change_poll(lambda poll: poll.assign(date=np.resize(days, len(poll))))
    Path("known.csv").write_text("ward,date,value\nw00,2021-01-05,0.25\n")
    known = {"question": "agrees", "results": "known.csv"}
    table = estimated(year=None, time="date", every="week", known=known)
    nation = gather(opened(), [table])[1].query("by == 'nation'").set_index("date")
    weeks = {"2020-12-28": 600, "2021-01-04": 600, "2021-01-11": 300}
    assert nation["respondents"].to_dict() == weeks
    assert [*nation["raw"]] == pytest.approx([*nation["direct"]])
    week = table.query("ward == 'w00' and date == '2021-01-04'")
    assert week["estimate"].item() == pytest.approx(0.25)


def test_a_frame_of_your_own_may_change_with_the_year():
    change_poll(lambda poll: poll.assign(year=2018 + 4 * (poll.index % 2)))
    frame = pd.read_csv("frame.csv")
    pd.concat([frame.assign(year=2018), frame.assign(year=2022, n=700)]).to_csv(
        "frame.csv", index=False
    )
    assert len(estimated(year=None, time="year").query("by == 'ward'")) == 2 * 24
    assert opened().frame.groupby("year")["n"].sum().to_dict() == {2018: 48 * 500, 2022: 48 * 700}
    assert "no rows of 2020" in refusal(year=None, time="year", years=[2020])
    assert "year" in refusal(year=None)


def test_a_frame_is_extended_to_known_totals():
    totals = pd.DataFrame({"party": ["left", "right"], "share": [0.1, 0.9]})
    totals.merge(pd.DataFrame({"ward": WARDS}), how="cross").to_csv("party.csv", index=False)
    table = estimated(extend={"party": "party.csv"}, by=[["party"], []])
    by_party = table.query("by == 'party'").set_index("party")["estimate"]
    nation = table.query("by == 'nation'")["estimate"].item()
    assert nation == pytest.approx(0.1 * by_party["left"] + 0.9 * by_party["right"], abs=0.005)
    assert nation < pd.read_csv("poll.csv")["agrees"].mean() - 0.15
    # A rerun that fits nothing gathers the stored table.
    assert gather(opened(), [table])[1].query("by == 'party'")["raw"].notna().all()


def test_a_saved_frame_keeps_the_doubt_of_its_extension():
    totals = pd.DataFrame({"party": ["Left", "Right"], "share": [0.1, 0.9]})
    frame = extend_frame(pd.read_csv("frame.csv"), totals, "party", survey=pd.read_csv("poll.csv"))
    frame.to_parquet("frame.parquet")
    configure(frame={"file": "frame.parquet"})
    read = opened().frame
    assert count_ratios(read).std(axis=0) == pytest.approx(
        count_ratios(frame).std(axis=0), rel=1e-4
    )
    assert count_ratios(read).std() > 0


def test_wards_are_projected_from_a_poll_that_has_only_councils(wards):
    change_poll(lambda poll: poll.assign(ward=None))
    table = estimated(context="x", context_file="context.csv", by=[["council"]])
    rows = table.query("by == 'ward'").set_index("ward")
    assert (rows["estimate"] - wards["truth"]).abs().mean() < 0.06
    assert rows["direct"].isna().all()
    assert table.query("by == 'council'")["direct"].notna().all()
    table = estimated(context="x", context_file="context.csv", by=[["ward", "sex"]])
    assert table.dropna(subset="sex")["group_relative"].std() > 0.1
    change_poll(lambda poll: poll.drop(columns="ward"))
    assert "needs each respondent's ward" in refusal(methods="direct")


def test_recalled_votes_and_the_polls_own_error_reach_auto(wards):
    # The poll has more of one side's past voters than the result had.
    change_poll(lambda poll: poll.assign(before=poll["agrees"].where(poll.index % 9 > 0)))
    expit(wards["x"] - 0.6).rename("value").to_frame().assign(year=2017).to_csv("past.csv")
    usual = {"methods": "auto", "history": {"agrees": "past.csv"}, "by": [[]], "poll_error": 0}

    def nation(**changes):
        return estimated(**usual | changes).query("by == 'nation'").iloc[0]

    plain = nation()
    assert nation(recalled="before")["estimate"] < plain["estimate"] - 0.05
    assert nation(poll_error=0.05)["sd"] > 2 * plain["sd"]
    assert "binary question" in refusal(**usual, recalled="drink")


def write_map(names, **more):
    def feature(x, name):
        ring = [[x, 50], [x + 1, 50], [x + 1, 51], [x, 50]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"properties": {"CODE": name.upper(), "Name": f"Ward {x}"}, "geometry": geometry}

    features = [feature(*each) for each in enumerate(names)]
    Path("map.geojson").write_text(json.dumps({"features": features, **more}))


def test_a_map_is_matched_by_whichever_property_names_the_areas():
    write_map([*WARDS, "abroad"])
    configure(map_file="map.geojson")
    geography = opened().geography
    assert (list(geography.shapes), geography.in_degrees) == (WARDS, True)
    assert geography.labels["w03"] == "Ward 3"
    write_map(WARDS[1:])
    assert "no feature for ward 'w00'" in refusal(map_file="map.geojson")
    Path("map.geojson").write_text("[]")
    assert "FeatureCollection" in refusal(map_file="map.geojson")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"year": None}, "no column 'year'"),
        ({"questions": None}, "Name the columns of poll.csv"),
        ({"survey": "absent.csv"}, "no such file"),
        ({"frame": None}, "and no 'ward'"),
        ({"neighbours": "borders"}, "'borders' is for US"),
        ({"population": "voters"}, "your own file"),
        ({"lines": 2020}, "only to US districts"),
        ({"level": "county"}, "Write `area: county`"),
        ({"time": "year"}, "several years"),
        ({"every": "month"}, "every groups"),
        ({"region": ["nation", "shire"]}, "'shire'"),
        ({"priors": {"z": "normal(0, 1)"}}, "'z'"),
    ],
)
def test_a_run_and_check_refuse_alike(changes, message):
    assert message in refusal(**changes)


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("agrees", [1, 2], "Code yes as 1"),
        ("agrees", [1, 2, 3, 4, 5, 99], "look like codes for no answer"),
        ("agrees", [0, 1, "refused"], "A clean answer is"),
        ("sex", [1, 2], "sex '1', '2', which the frame lacks"),
    ],
)
def test_a_file_that_is_not_clean_is_refused(column, values, message):
    change_poll(lambda poll: poll.assign(**{column: np.resize(values, len(poll))}))
    assert message in refusal()


@pytest.fixture
def in_georgia():
    """The wards as districts, of a poll of 2024. Georgia redrew them after 2022."""
    names = {ward: f"GA-{number % 12 + 1:02}" for number, ward in enumerate(WARDS)}
    change_poll(lambda poll: poll.assign(district=poll["ward"].map(names)))
    frame = pd.read_csv("frame.csv")
    frame.groupby([frame["ward"].map(names).rename("district"), "sex"])["n"].sum().to_csv(
        "frame.csv"
    )
    results = pd.DataFrame({"district": sorted({*names.values()}), "year": 2020, "value": 0.5})
    results.assign(lines=2022).to_csv("results.csv", index=False)
    results[["district"]].to_csv("context.csv", index=False)
    write_map(results["district"], lines=2022)
    return {"area": "district", "region": None, "year": 2024, "context_file": "context.csv"}


@pytest.mark.parametrize(
    "changes",
    [
        {"lines": 2022},
        {"map_file": "map.geojson"},
        {"methods": "auto", "history": {"agrees": "results.csv"}},
    ],
)
def test_anything_on_other_lines_is_refused(in_georgia, changes):
    assert "so one code can mean two places" in refusal(**in_georgia | changes)


def test_past_votes_and_turnout_are_shifted_to_the_election(in_georgia):
    sides = ["democrat", "republican", "none"]
    change_poll(lambda poll: poll.assign(past=np.resize(sides, len(poll))))
    pd.read_csv("frame.csv").assign(state="GA").to_csv("frame.csv", index=False)
    # Each district has 2,000 people. The last has no result of its own.
    districts = {"district": [f"GA-{x:02}" for x in range(1, 12)], "value": 0.75, "n": 1000}
    state = {"state": ["GA"], "value": 0.5, "n": 6000}
    Path("resources/areas").mkdir(parents=True)
    for level, results in {"district": districts, "state": state}.items():
        table = pd.DataFrame(results).assign(year=2020).eval("total = 1.2 * n")
        table.to_parquet(f"resources/areas/results_{level}_2024.parquet")

    def shares(name, totals):
        configure(**in_georgia, extend={name: totals})
        analysis = opened()
        assert f"'GA-12', so the frame's {name} there is their state's" in analysis.notes[-1]
        people = analysis.question("agrees").frame.groupby(["district", name])["n"].sum()
        return (people / 2000).unstack().loc[["GA-01", "GA-12"]]

    past = shares("past", "elections")[sides].to_numpy().ravel()
    assert past == pytest.approx([0.45, 0.15, 0.4, 0.15, 0.15, 0.7])
    change_poll(lambda poll: poll.assign(voted=(poll["past"] != "none").astype(int)))
    assert shares("voted", "turnout")["yes"].tolist() == pytest.approx([0.6, 0.3])
    change_poll(lambda poll: poll.assign(past=poll["past"].replace("none", "democrat")))
    assert "needs the level 'none'" in refusal(**in_georgia, extend={"past": "elections"})


def test_raw_means_are_of_those_whom_the_fit_placed_by_zip_code(in_georgia):
    change_poll(lambda x: x[["sex", "agrees"]].assign(zip=30303, other=x.index % 2))
    Path("resources/areas").mkdir(parents=True)
    shares = {"zip": "30303", "district": ["GA-01", "GA-02", "GA-03"], "state": "GA"}
    pd.DataFrame(shares).assign(share=1 / 3).to_parquet(
        "resources/areas/shares_district_2024.parquet"
    )
    configure(**in_georgia, questions=["agrees", "other"], methods="direct")
    analysis = opened()
    table = gather(analysis, [x[1] for x in analysis.fit(analysis.plan.questions)])[1]
    assert table["direct"].count() == 2 * (3 + 1)
    assert table["raw"].tolist() == pytest.approx(table["direct"].tolist(), nan_ok=True)


def test_lines_that_differ_only_in_other_states_are_no_fault(in_georgia):
    frame = pd.read_csv("frame.csv")
    frame.attrs["lines"] = 2022
    frame.replace({"GA": "TX"}, regex=True).to_parquet("frame.parquet")
    change_poll(lambda poll: poll.replace({"GA": "TX"}, regex=True))
    districts = [f"{state}-{seat:02}" for state in ("TX", "GA") for seat in range(1, 13)]
    context = pd.DataFrame({"district": districts, "x": range(24), "lines": 2022})
    context.to_csv("context.csv", index=False)
    own = {"frame": {"file": "frame.parquet"}, "context": "x"}
    assert len(estimated(**in_georgia | own).query("by == 'district'")) == 12


def test_a_saved_frame_keeps_its_lines(in_georgia):
    frame = pd.read_csv("frame.csv")
    frame.attrs["lines"] = 2022
    frame.to_parquet("frame.parquet")
    assert "(2022) differ" in refusal(**in_georgia, frame={"file": "frame.parquet"})
    assert len(estimated(**in_georgia).query("by == 'district'")) == 12


@pytest.mark.parametrize(
    ("changes", "frames"),
    [
        ({"survey": "anes_1968"}, ["public/1968_three"]),
        ({"survey": "ces_2024", "area": "county"}, ["public/2024_none.county.voters"]),
        ({"survey": "nationscape_2020"}, ["public/2020_none.income"]),
        (
            {"survey": "nationscape_2020", "area": "district", "lines": 2024},
            ["public/2020_none.district.lines2024"],
        ),
        (
            {"survey": "cces_2016", "area": "county", "frame": {"source": "census_api"}},
            ["census_api/2016_none.county"],
        ),
        (
            {"survey": "cces_cumulative", "time": "year"},
            [f"public/{x}_none" for x in range(2008, 2020)],
        ),
    ],
)
def test_the_frame_follows_the_poll(changes, frames):
    configure(**dict.fromkeys(USUAL) | changes)
    found = open_folder(WorkflowConfig).plan("mine").frames.values()
    assert sorted({*found}) == [f"results/frames/{name}.parquet" for name in frames]


def test_a_frame_is_built_from_margins_in_the_countrys_own_levels():
    cells = pd.read_csv("frame.csv")
    ages = cells.assign(Age=cells["sex"].map({"male": "16-24", "female": "25 and over"}))
    ages.drop(columns="sex").to_csv("ages.csv", index=False)
    shares = {"ward": np.repeat(WARDS, 2), "level": ["Degree", "GCSE"] * 24, "share": [30, 70] * 24}
    pd.DataFrame(shares).assign(variable="Educ").to_csv("educ.csv", index=False)
    change_poll(
        lambda x: x.assign(
            age=np.where(x.index % 2, "16-24", "25 and over"),
            educ=np.where(x.index % 6 == 0, "degree", "GCSE"),
        )
    )
    settings = {"frame": {"margins": ["ages.csv", "educ.csv"]}, "demographics": ["age", "educ"]}
    assert set(estimated(**settings, by=["educ"])["educ"].dropna()) == {"Degree", "GCSE"}
    people = opened().frame.groupby(["age", "educ"])["n"].sum() / 24
    assert people["16-24", "Degree"] < 30 < 270 < people["25 and over", "Degree"]
    assert "educ.csv" in map(str, open_folder(WorkflowConfig).estimation("mine").also_reads)
    assert "not among the poll's demographics" in refusal(**settings | {"demographics": "age"})


def test_raking_weights_the_direct_estimates():
    change_poll(
        lambda x: x.assign(agrees=(x["sex"] == "male") * 1)[x.eval("sex == 'male' | index < 500")]
    )
    table = estimated(rake=["sex", "nation"], methods="direct")
    assert table.loc[table["by"] == "nation", "estimate"].item() == pytest.approx(0.5)
    assert "design effect of 1.3" in " ".join(opened().notes)
    assert "rake names 'age'" in refusal(rake="age")


@pytest.mark.parametrize(("code", "year", "advice"), [(9001, 2024, 2021), (9110, 2020, 2022)])
def test_counties_of_other_lines_stop_only_an_analysis_of_them(code, year, advice):
    counties = pd.DataFrame({"county": [code, 13001, 13003], "state": ["CT", "GA", "GA"]})
    cells = counties.merge(pd.DataFrame({"sex": ["male", "female"], "n": 500}), how="cross")
    cells.sample(300, replace=True, random_state=0).assign(agrees=[0, 1] * 150).to_csv("raw.csv")
    Path("config/surveys").mkdir(parents=True)
    Path("config/surveys/ces.yaml").write_text(
        f"{{format_version: 1, file: ../../raw.csv, year: {year}, county: {{variable: county}},"
        " demographics: {sex: {variable: sex, codes: {male: male, female: female}}}, questions:"
        " {agrees: {variable: agrees, type: binary, codes: {yes: 1, no: 0}, dont_know: none}}}"
    )
    own = {"survey": "ces", "year": None, "region": None, "context_file": "context.csv"}
    cells.groupby(["state", "sex"])["n"].sum().to_csv("frame.csv")
    counties[["state"]].to_csv("context.csv", index=False)
    assert estimated(**own, area="state").query("by == 'state'")["respondents"].sum() == 300
    cells.to_csv("frame.csv", index=False)
    counties.to_csv("context.csv", index=False)
    configure(**own, area="county")
    with pytest.raises(PoststratError, match=f"`lines: {advice}`"):
        opened()
    assert estimated(**own, area="county", states="GA")["county"].nunique() == 2


def test_regressions_are_written_for_each_model(wards, tmp_path):
    wards.assign(Policy=3 * wards["truth"]).to_csv("policies.csv")
    asked = {"formulas": "policy ~ estimate", "areas": "policies.csv"}
    table = estimated(regress=asked, methods=["mrp", "direct"])
    write_analysis(*gather(opened(), [table]), tmp_path)
    slope = pd.read_csv("regressions.csv").set_index(["method", "term"]).loc["mrp", "estimate"]
    assert slope["lower"] < 3 < slope["upper"] < 4
    assert slope["upper"] - slope["lower"] == pytest.approx(3.3 * slope["sd"], rel=0.1)
    assert "no column 'law'" in refusal(regress=asked | {"formulas": "law ~ estimate"})


def test_an_experiments_arms_are_subgroups_and_the_map_is_the_controls(tmp_path):
    change_poll(
        lambda x: x.assign(arm=x.index % 2, agrees=x["agrees"] * (x.index % 2 | x.index % 4 // 2))
    )
    table = estimated(treatment="arm", control=1, by=["sex"])
    write_analysis(*gather(opened(), [table]), tmp_path)
    means, groups = (
        pd.read_csv("poll.csv").groupby("arm")["agrees"].mean(),
        pd.read_csv("subgroups.csv"),
    )
    nation, arms = (groups[groups["by"] == x] for x in ("nation", "arm"))
    assert nation[["raw", "direct"]].to_numpy() == pytest.approx(means[1], abs=1e-4)
    assert arms["effect"].tolist() == pytest.approx([means[0] - means[1], 0], abs=0.03)
    controls = groups.query("by == 'ward x arm' and arm == 1")["estimate"]
    assert pd.read_csv("estimates.csv")["estimate"].tolist() == controls.tolist()
    assert pd.read_csv("fits.csv")["respondents"].item() == 1500
    assert "control must name one of the arms" in refusal(treatment="arm")


@pytest.mark.parametrize(("states", "has_outlines"), [("GA", True), ("TX", False), (None, False)])
def test_districts_that_were_redrawn_for_2026_are_drawn_as_dots(states, has_outlines):
    pd.DataFrame({"zip": 30303, "sex": "male", "agrees": [0, 1]}).to_csv("poll.csv")
    configure(year=2026, area="district", states=states, region=None, frame=None)
    assert bool(open_folder(WorkflowConfig).plan("mine").map) == has_outlines


def test_a_projected_election_has_winners(wards):
    parties = ["blue", "green", "red"]
    change_poll(lambda poll: poll.assign(ward=None, vote=np.resize(parties, len(poll))))
    past = wards.reset_index()[["ward"]].merge(pd.DataFrame({"category": parties}), how="cross")
    past.assign(year=2017, value=[0.5, 0.2, 0.3] * len(WARDS)).to_csv("past.csv", index=False)
    table = estimated(questions="vote", history={"vote": "past.csv"})
    chances = table.query("by == 'ward'").groupby("ward")["winning"].sum()
    assert chances.tolist() == pytest.approx([1] * len(WARDS))


def test_check_holds_a_clean_poll_to_no_level_that_it_does_not_use():
    change_poll(lambda poll: poll.assign(race=np.resize(["white", "black"], len(poll))))
    races = pd.DataFrame({"race": ["white", "black"]})
    pd.read_csv("frame.csv").merge(races, how="cross").to_csv("frame.csv", index=False)
    configure(questions=["agrees", "misspelt"])
    problems = CliRunner().invoke(main, "check", catch_exceptions=False).stderr
    assert "misspelt" in problems
    assert problems.count("Problem:") == 1
