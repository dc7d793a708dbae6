"""The settings of a user's own analyses are defined here."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from poststrat.analysis.planning.frames import FrameChoice
from poststrat.core.errors import listing
from poststrat.core.limits import SMALLEST_GROUP
from poststrat.core.names import Columns, Name, Names, OneOrMore, Unique
from poststrat.core.settings import Settings
from poststrat.estimators.spec import SharedOptions
from poststrat.frames.us.registry import us_levels
from poststrat.frames.us.requests import Population
from poststrat.surveys.recipe import Recruitment

# These words stand for a public table where a file could be named.
ELECTIONS, TURNOUT, BORDERS, OUTLINES = map(Path, ("elections", "turnout", "borders", "outlines"))

_NameOrFile = Annotated[str, StringConstraints(pattern=r"^(\w[\w-]*|.+\.\w+)$")]
_Surveys = Annotated[list[_NameOrFile], Field(min_length=1), Unique, OneOrMore]
_Year = Annotated[int, Field(ge=1000, le=9999)]


class Known(Settings):
    """`known` names one question, and the table of its true results by area."""

    question: Name = Field(description="The question whose results are known.")
    results: Path = Field(
        description="A table of the area, any `category`, `value` and perhaps `year`; or "
        "`elections`. With `time`, it needs that column."
    )


class Extension(Settings):
    """An extension gives the known totals of a variable that the frame lacks."""

    totals: Path = Field(
        description="A table of the variable, any of the frame's columns, and `share` or `n`; "
        "`elections`, for the presidential vote; or `turnout`, for having voted."
    )
    election: _Year | None = Field(
        None, description="For `elections` and `turnout`; by default the last before the poll."
    )

    @property
    def is_public(self) -> bool:
        return self.totals in (ELECTIONS, TURNOUT)

    @model_validator(mode="before")
    @classmethod
    def _totals_may_stand_alone(cls, given: object) -> object:
        return {"totals": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _election_is_public(self) -> Self:
        if self.election and not self.is_public:
            raise ValueError("election applies only to the totals 'elections' and 'turnout'")
        return self


class Regressions(Settings):
    """`regress` explains something about the areas by each question's true opinion."""

    formulas: Annotated[list[str], Field(min_length=1), Unique, OneOrMore] = Field(
        description="Such as `policy ~ estimate + income`, where `estimate` is true opinion."
    )
    areas: Path = Field(description="A table of the area, any `time`, and the formulas' columns.")
    linear: bool = Field(default=False, description="Fit no logit, even to 0 and 1.")

    @property
    def family(self) -> str | None:
        return "gaussian" if self.linear else None


class Estimation(SharedOptions):
    """An entry of `estimates` sets up one analysis. What is left out comes from the recipes."""

    survey: _Surveys = Field(
        description="A recipe's name, or the file of a clean poll. A list of them is pooled."
    )
    year: _Year | None = Field(
        None,
        description="The year of a clean poll. If its file has a column `year`, the one to keep.",
    )
    area: Name = Field(
        "state",
        description="What to estimate: state, district, county, state_senate, state_house, metro, "
        "the name of your `county_groups`, or a column of your own frame.",
    )
    county_groups: Path | None = Field(
        None,
        description="Your own areas, such as media markets: a table of two columns, each county's "
        "FIPS code and its group.",
    )
    zip: str | None = Field(
        None, description="A clean poll's column of ZIP codes, if it is not called `zip`."
    )
    time: Literal["year", "date"] | None = Field(
        None,
        description="`year` estimates each area in each year of the polls, with that year's frame "
        "and covariates. `date` does so for each day of interviews, or for `every` period.",
    )
    region: Names | None = Field(
        None,
        description="The levels that enclose the areas, finest first. Each gets an effect. By "
        "default, `state` and `region` where the frame has them.",
    )
    states: Names | None = Field(
        None,
        description="The postal codes of the US states to estimate, or `all`. Respondents of "
        "others are left out. By default, those that the poll was taken in, or all if it is "
        "national.",
    )
    population: Population | None = Field(
        None, description="Whom a public frame counts; by default, whom the recipes stand for."
    )
    lines: _Year | None = Field(
        None, description="The year whose districts or counties are meant; by default the poll's."
    )
    frame: FrameChoice = Field(
        FrameChoice.model_validate({}),
        description="By default, the public frame of the poll's year.",
    )
    methods: Names = Field(
        ["auto"],
        description="Each applies the recipe's weights; NAME_unweighted runs one without.",
    )
    questions: Names | None = Field(
        None, description="By default, all of the recipes'. For a clean poll, its columns."
    )
    scales: dict[Name, Annotated[Names, Field(min_length=2)]] = Field(
        {},
        description="Latent scales to estimate too, each with the questions that are its items, as "
        "in `{ideology: [abortion, guns, taxes]}`. A scale rises with its first item.",
    )
    demographics: Columns | None = Field(
        None,
        description="In the order that decides their interactions. By default, those that every "
        "recipe and the census have.",
    )
    context: Columns | None = Field(
        None,
        description="Numeric covariates of the areas. In the public table, `state_` before a name "
        "gives the state's, and `auto` gives all that is known. On a public frame the default is "
        "`auto` for that method, and `dem_vote` for the others. `[]` gives none.",
    )
    context_file: Path | None = Field(
        None,
        description="Your own covariates: a table of the area or an enclosing level, and perhaps "
        "`year`, `lat` and `lon`.",
    )
    by: list[Columns] = Field(
        [], description="Subgroups: lists of the levels of areas, `stratum` and the demographics."
    )
    years: list[_Year] = Field([], description="With `time`, further years that have no poll.")
    scheme: Name | None = Field(
        None,
        description="The stratum scheme; by default the recipes'. With a scheme of counties, such "
        "as `rucc`, respondents get the stratum of their county.",
    )
    shared_clusters: list[Names] = Field(
        [], description="Groups of pooled surveys that used the same sampling points and codes."
    )
    neighbours: Path | None = Field(
        None,
        description="Lets neighbours share an effect: `borders` for the public table, or a file "
        "of pairs of areas, weighted pairs or a matrix.",
    )
    map_file: Path | None = Field(
        None,
        description="GeoJSON, a table of the area, `tile_row` and `tile_column`, or `outlines` for "
        "the public map. By default states are tiles, and districts and counties outlines.",
    )
    history: dict[Name, Path] = Field(
        {},
        description="Each question's earlier results: a table of the area, any `category`, `year` "
        "and `value`. `elections` gives the Democratic two-party shares or, for a question with "
        "categories, the shares of `democrat`, `republican` and `other`.",
    )
    recalled: Name | None = Field(
        None,
        description="For the questions that have a history: the question that recalls the vote at "
        "its last election. It is binary, or has categories if they do.",
    )
    standing: dict[Name, Path] = Field(
        {}, description="Who is on each question's ballot: a table of the area and `category`."
    )
    seats: Path | None = Field(
        None,
        description="What each area is worth to its winner, such as its electoral votes: a table "
        "of the area and `seats`. By default, one.",
    )
    turnout: Name | None = Field(
        None,
        description="The question on voting, as yes/no or a chance from 0 to 1. All other "
        "questions are then estimated among voters.",
    )
    abstention: str | None = Field(
        None,
        description="The answer of those who do not vote, which is divided out of each question "
        "that has it. With a history or `standing`, it is `did not vote`.",
    )
    party: Annotated[Columns, Field(max_length=1)] | None = Field(
        None,
        description="The question on party or past vote, by which to split the frame. By default "
        "the recipes', for `auto` and for `by`. `[]` gives none.",
    )
    sampling: Recruitment | None = Field(
        None, description="How respondents were recruited; by default, as the recipes say."
    )
    known: Known | None = Field(None, description="True results to calibrate every method to.")
    extend: dict[Name, Extension] = Field(
        {},
        description="Questions or demographics to split the frame by, each with its known totals, "
        "as in `{party: data/party.csv}`. They join the demographics.",
    )
    treatment: Name | None = Field(
        None,
        description="An experiment's arms: a clean poll's column, or one of a recipe's "
        "`demographics`. The arms and their effects are among the subgroups.",
    )
    control: str = Field(
        "control",
        coerce_numbers_to_str=True,
        description="With `treatment`, the arm that effects are measured from. Estimates that name "
        "no arm are this one's.",
    )
    rake: Columns = Field(
        [],
        description="Demographics or levels of area on which to rake each poll's weights to the "
        "frame, as `survey_weights` does. The direct estimates and the models then use them.",
    )
    regress: Regressions | None = Field(
        None, description="Regressions on the estimates of every method but `direct`."
    )
    keep_draws: bool | Literal["parquet", "csv", "dta"] = Field(
        False,
        description="Also write the joint draws, under draws/: `true` for Parquet, `csv` or `dta`.",
    )
    smallest_group: int = Field(
        SMALLEST_GROUP,
        ge=1,
        description="The fewest respondents whose raw figures are written, `direct`'s included.",
    )

    @property
    def draws_format(self) -> str:
        return self.keep_draws if isinstance(self.keep_draws, str) else "parquet"

    @property
    def grouped_by(self) -> set[str]:
        return {name for by in self.by for name in by}

    @property
    def known_questions(self) -> list[str]:
        return [self.known.question] if self.known else []

    def questions_read(self, *asked: str) -> list[str]:
        """List the only questions that the fits of those `asked` read."""
        recalled = self.recalled if self.history.keys() & asked else None
        others = [*self.known_questions, recalled, *self.extend, self.turnout, *(self.party or [])]
        items = (x for name in asked for x in self.scales.get(name, [name]))
        return list(dict.fromkeys([*items, *filter(None, others)]))

    @field_validator("level", mode="before")
    @classmethod
    def _is_no_area(cls, given: object) -> object:
        if isinstance(given, str) and given in us_levels():
            raise ValueError(f"this is the intervals' level, such as 0.95. Write `area: {given}`")
        return given

    @field_validator("by", "shared_clusters", mode="before")
    @classmethod
    def _names_are_one_group(cls, given: object) -> object:
        flat = isinstance(given, list) and given and all(isinstance(x, str) for x in given)
        return [given] if flat or isinstance(given, str) else given

    @model_validator(mode="after")
    def _sharers_are_pooled(self) -> Self:
        sharers = [survey for group in self.shared_clusters for survey in group]
        if strangers := [survey for survey in sharers if survey not in self.survey]:
            raise ValueError(f"shared_clusters names {listing(strangers)}, which survey does not")
        if len(set(sharers)) < len(sharers) or any(len(g) < 2 for g in self.shared_clusters):
            raise ValueError("shared_clusters takes groups of two or more surveys, none repeated")
        return self
