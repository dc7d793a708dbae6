"""A `Spec` is what was asked. Every interface builds one, and every rule about options is here.

Python's signatures, the command line's options and the config's shared keys follow from its
fields. The Snakefile imports this module, so it loads no pandas.
"""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from poststrat.core.errors import ConfigError
from poststrat.core.names import ROLES
from poststrat.core.settings import Settings, validate
from poststrat.estimators.limits import LIMITS, Limit
from poststrat.estimators.methods.catalogue import DIRECT, Method, resolve

DEFAULT_LEVEL, DEFAULT_DRAWS, FEWEST_DRAWS, MOST_DRAWS = 0.9, 4000, 100, 1_000_000
TABLES = ("history", "known", "neighbours", "standing")
ALL_KNOWN, KNOWN = "auto", "context: "  # as a `context`, and before the name of each of its columns
LAST_VOTE = "dem_vote"  # the default covariate of the other models, on a public frame
TRAIT = "(trait)"  # the outcome that a list of items stands for
DID_NOT_VOTE, TURNOUT = "did not vote", "(turnout)"  # an answer, and a column that is added
FORMULA = "formula"  # the method of a model whose terms are all given

Names = str | Sequence[str] | None


def as_list(names: Names) -> list[str]:
    """Take one column name or several, and drop any repeats."""
    listed = [names] if isinstance(names, str) else [] if names is None else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise ConfigError("Give columns by their names, not their values.")
    return list(dict.fromkeys(listed))


def one(names: Sequence[str]) -> str | None:
    """Return the column of a role that has at most one."""
    return next(iter(names), None)


def checked_level(level: object) -> float:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ConfigError(f"level must lie between 0 and 1, as 0.95 does, not {level!r}.")
    return float(level)


def _checked_poll_error(size: object) -> float | None:
    if size is not None and not (isinstance(size, Real) and 0 <= float(size) <= 0.25):
        raise ConfigError(
            f"poll_error is a share from 0 to 0.25, such as 0.02 for two points, not {size!r}."
        )
    return None if size is None else float(size)


def _just_one(names: list[str], about: ValidationInfo) -> list[str]:
    if len(names) > 1:
        raise ConfigError(f"{about.field_name} is the name of one column.")
    return names


def _by_term(priors: object) -> object:
    if priors is not None and not isinstance(priors, Mapping):
        raise ConfigError("Give priors by term, as in {'x': 'normal(0, 1)'}.")
    return {str(term): str(prior) for term, prior in (priors or {}).items()}


ColumnNames = Annotated[list[str], BeforeValidator(as_list)]
ColumnName = Annotated[ColumnNames, AfterValidator(_just_one)]
Table = Any  # a DataFrame; or its file, until an analysis has read it


def _option(default: Any, meaning: str) -> Any:
    return Field(default, description=meaning)


class SharedOptions(Settings):
    """These options are written alike in Python and in an analysis's config."""

    inference: Literal["posterior", "ml"] = _option(
        "posterior", "Fit a posterior or, for the MRP family, by maximum likelihood."
    )
    terms: ColumnNames = _option([], "Further random terms, such as `(0 + income | race)`.")
    priors: Annotated[dict[str, str], BeforeValidator(_by_term)] = _option(
        {}, "Your own priors by term, such as `half_normal(0.5)` for `sd(race)`."
    )
    level: Annotated[float, AfterValidator(checked_level)] = _option(
        DEFAULT_LEVEL, "The level of the intervals."
    )
    poll_error: Annotated[float | None, AfterValidator(_checked_poll_error)] = _option(
        None,
        "The standard deviation of the poll's own national error, such as 0.02 for two points, "
        "which each wave has anew. By default it is usual for its `sampling` with `auto`, and "
        "otherwise 0.",
    )
    every: Literal["day", "week", "month", "quarter", "year"] | None = _option(
        None, "The periods to group the dates of `time` into. Each is named by its first day."
    )


class Spec(SharedOptions):
    outcome: str = Field(
        description="The survey's column to estimate. Several are the items of one scale, which "
        "rises with the first."
    )
    area: str = Field(
        description="The column of areas. If the survey lacks it but has one of `region`, the "
        "estimates are projections from the areas' people, covariates and history."
    )
    method: str = Field(
        description="`auto`, `mrp`, `cmrp`, `deep_mrp`, `deep_cmrp`, `srp`, `direct`, or a variant."
    )
    demographics: ColumnNames = _option(
        [], "Columns of both tables. Their order decides the interactions."
    )
    context: ColumnNames = _option(
        [],
        "Numeric columns that describe the areas, or `auto` for all that is known of US areas in "
        "`year`. On a frame from `load_frame`, that is the default for the method `auto`, and the "
        "last vote is for other models. An empty list gives none.",
    )
    region: ColumnNames = _option(
        [], "Columns of the larger areas that enclose them, finest first. US states have regions."
    )
    zip: ColumnName = _option(
        [],
        "The survey's column of US ZIP codes, which place the respondents who have no area. Those "
        "of a code that is split are shared among its areas.",
    )
    time: ColumnName = _option(
        [], "A column of years or dates, to estimate each and let them inform each other."
    )
    stratum: ColumnName = _option(
        [], "The column of sampling strata, which `cmrp` and `deep_cmrp` need."
    )
    cluster: ColumnName = _option([], "The survey's column of sampling clusters.")
    coordinates: ColumnNames = _option([], "For `srp`, numeric columns that locate the areas.")
    recalled: ColumnName = _option(
        [],
        "The survey's column of votes at the history's last election: 1 for the side that the "
        "history counts, 0 for the other, and missing for anyone else. With categories, "
        "they are the history's.",
    )
    party: ColumnName = _option(
        [],
        "The survey's column of party or past vote, with any levels. The frame is split by it, so "
        "that it informs the map and can be in `by`.",
    )
    treatment: ColumnName = _option(
        [],
        "The survey's column of an experiment's randomised arms. Every group is estimated under "
        "each, and `contrast` gives the effects.",
    )
    sampling: Literal["probability", "opt_in"] | None = _option(
        None, "How respondents were recruited, which sets the usual size of the poll's own error."
    )
    weights: ColumnName = _option([], "The survey's column of weights, on any scale.")
    nuisance: ColumnNames = _option(
        [], "Survey columns, such as the firm, that are fitted but that the frame lacks."
    )
    history: Table = _option(None, "Earlier results: the area, any `category`, `year` and `value`.")
    standing: Table = _option(
        None, "Who is on the ballot where: the area and `category`. Anyone else gets zero."
    )
    turnout: ColumnName = _option(
        [], "The survey's column of chances of voting, from 0 to 1, for estimates among voters."
    )
    abstention: str | None = _option(
        None,
        "The answer of those who do not vote, who are modelled and divided out. In an election "
        "with several parties it is `did not vote`.",
    )
    year: int | None = _option(None, "The survey's year. A history that reaches it is an error.")
    known: Table = _option(
        None,
        "One question's true results to calibrate to: the area, any `time` or `category`, and a "
        "column that is named as that question is in the survey.",
    )
    count: str = _option("n", "The frame's column of counts or person weights.")
    add_up: bool = _option(False, "Add up the frame's rows that the model cannot tell apart.")
    by: ColumnNames | None = _option(
        None, "The groups to estimate, at each `time`. By default the areas; with none, the nation."
    )
    states: ColumnNames | None = _option(
        None,
        "The postal codes of the US states to estimate, or `all`. Respondents of others are left "
        "out. By default a poll of a few states is for those, and a national poll for all.",
    )
    family: str | None = _option(
        None,
        "`binomial` for 0 and 1, `gaussian` for any number, `ordinal` or `categorical` for each "
        "category's share, or `scale` for the mean of ordered answers.",
    )
    categories: list[Any] | None = _option(None, "Answers in words, from lowest to highest.")
    neighbours: Table = _option(
        None, "Areas that touch, and so share an effect: pairs, weighted pairs or a matrix."
    )
    variants: dict[str, Method] = _option(
        {}, 'Your own methods, as in `{"mine": {"extends": ["mrp"], "terms": ["sex:area"]}}`.'
    )
    learners: Any = _option(
        None, "For `srp`, what to stack: the names of ours, or scikit-learn estimators."
    )
    as_published: bool = _option(False, "Keep a paper's exact model, and the weights as they are.")
    draws: int = _option(
        DEFAULT_DRAWS, "How many joint draws to make. With `ml` or `srp`, 0 gives points alone."
    )
    seed: int = _option(0, "The seed of every random step.")

    # `fit` alone takes these two.
    formula: str | None = _option(
        None,
        "Such as `y ~ x + (1 | race) + (1 + x | state)`. `rw(year)` and `rw(year | state)` are "
        "random walks, `car(county)` is an effect that neighbours share, and `offset(x)` has a "
        "slope of one.",
    )
    counts: ColumnName = _option([], "A column that says how many respondents each row stands for.")
    # An analysis asks one fit for all its groupings, so that they add up.
    also_by: list[ColumnNames] = []
    # With these columns, the outcome is only the name of their scale.
    items: ColumnNames = []
    # A regression asks the poll how far areas follow from their people.
    learns_composition: bool = False

    @classmethod
    def of(cls, **options: Any) -> Self:
        """Check the options, of which None leaves the default."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            return cls(**given)
        except ValidationError as error:
            if isinstance(own := error.errors()[0].get("ctx", {}).get("error"), ConfigError):
                raise own from None
        return validate(cls, given, "An option")

    def changed(self, **options: Any) -> Self:
        return self.model_copy(update=options)

    # A config may give a number as text, as YAML reads 2e-2 that way, but a call may not.
    _level = field_validator("level", mode="before")(checked_level)
    _poll_error = field_validator("poll_error", mode="before")(_checked_poll_error)

    @model_validator(mode="before")
    @classmethod
    def _outcomes_are_items(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(outcome := given.get("outcome"), Iterable):
            return given
        names = as_list(outcome if isinstance(outcome, str) else list(outcome))
        return given | (
            {"outcome": TRAIT, "items": names} if names[1:] else {"outcome": one(names)}
        )

    @field_validator("draws", "seed", mode="before")
    @classmethod
    def _is_a_whole_number(cls, value: object, about: ValidationInfo) -> int:
        name = about.field_name
        least = FEWEST_DRAWS if name == "draws" and value else 0
        # R sends 500 as 500.0.
        number = int(value) if isinstance(value, float) and value.is_integer() else value
        if not isinstance(number, Integral) or int(number) < least:
            raise ConfigError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        if name == "draws" and int(number) > MOST_DRAWS:
            raise ConfigError(f"{number:,} draws are more than the limit of {MOST_DRAWS:,}.")
        return int(number)

    @model_validator(mode="after")
    def _options_go_together(self) -> Self:
        for role, names in self.roles.items():
            for outcome in self.items or [self.outcome]:
                if outcome in names and not self.formula:
                    raise ConfigError(f"The outcome {outcome!r} cannot also be {role}.")
            if role != "treatment" and set(names) & set(self.treatment):
                raise ConfigError(f"The treatment {self.treatment[0]!r} cannot also be {role}.")
        if self.family == "latent" and not self.items:
            raise ConfigError("A latent trait needs several items: give a list of outcomes.")
        for role in self.definition.requires:
            if not self.roles[role]:
                raise ConfigError(f"The method {self.method!r} needs {role}: name its column.")
        for name, limit in self._limits(are_errors=True).items():
            if self.uses(name):
                raise ConfigError(f"{name} cannot go with {limit.case}. {limit.reason}")
        if self.every and not self.time:
            raise ConfigError("every groups the dates in time, so name that column too.")
        if self.uses("history") and self.year is None:
            raise ConfigError("history needs year, the year of the survey, as a number.")
        if self.uses("recalled") and (self.history is None or not self.demographics):
            raise ConfigError(
                "recalled needs demographics, and a history whose last year is the election that "
                f"{self.recalled[0]!r} recalls."
            )
        if self.known is not None and not self.draws:
            raise ConfigError("Calibration needs draws.")
        return self

    @property
    def roles(self) -> dict[str, list[str]]:
        """These are the columns that play each part, of which a role may have none."""
        return {"area": [self.area], **{role: getattr(self, role) for role in ROLES}}

    @property
    def known_context(self) -> list[str]:
        """These covariates come from `context="auto"`, and explain most of how areas differ."""
        return [x for x in self.context if x.startswith(KNOWN)]

    @property
    def leading_context(self) -> list[str]:
        """These covariates' slopes may vary by time or subgroup. The others' are like them."""
        return [x for x in self.context if x not in self.known_context[1:]]

    @property
    def copies(self) -> list[str]:
        """The frame holds the whole population once for each level of these columns."""
        return [*self.time, *self.treatment]

    @property
    def groupings(self) -> list[list[str]]:
        first = [self.area] if self.by is None else self.by
        return [as_list([*by, *self.copies]) for by in (first, *self.also_by)]

    @property
    def definition(self) -> Method:
        """This is the method, with all that it extends and any further `terms` written out."""
        is_bare = self.method == DIRECT or self.formula
        method = Method() if is_bare else resolve(self.method, self.variants)
        if not self.terms:
            return method
        added = validate(Method, {"terms": self.terms}, "terms").terms
        return method.model_copy(update={"terms": [*method.terms, *added]})

    @property
    def kind(self) -> str:
        return DIRECT if self.method == DIRECT else self.definition.kind

    @property
    def is_ml(self) -> bool:
        return self.inference == "ml" and self.kind == "multilevel"

    @property
    def keeps_published_model(self) -> bool:
        """`auto` is in no paper, and `direct` has no model to add to."""
        return self.method == DIRECT or (self.as_published and self.kind != "auto")

    def is_given(self, name: str) -> bool:
        value, default = getattr(self, name), Spec.model_fields[name].default
        is_plain = isinstance(value, list | dict | float | str)
        return value is not None and not (is_plain and (not value or value == default))

    def _limits(self, are_errors: bool) -> dict[str, Limit]:
        return {
            name: limit
            for limit in LIMITS
            for name in limit.options
            if limit.is_error == are_errors and self.is_given(name) and limit.holds(self)
        }

    @property
    def unused(self) -> dict[str, Limit]:
        """These options were given, but mean nothing to the method."""
        return self._limits(are_errors=False)

    def uses(self, name: str) -> bool:
        return self.is_given(name) and name not in self.unused


_INTERNAL = ("also_by", "items", "learns_composition")
_OF_NO_ESTIMATE = ("outcome", "area", "method", "formula", "counts", *_INTERNAL)
_SHARED = list(SharedOptions.model_fields)
ESTIMATE_OPTIONS = [x for x in Spec.model_fields if x not in (*_OF_NO_ESTIMATE, *_SHARED)] + _SHARED
FIT_OPTIONS = ["inference", "family", "categories", "weights", "counts", "neighbours", "priors"]
FIT_OPTIONS += ["as_published", "level", "draws", "seed"]
FRAME_OPTIONS = ["by", "nuisance", "cluster", "states"]  # of `Model.poststratify`
