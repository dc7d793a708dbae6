import contextlib
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poststrat import FormulaError, PoststratError, fit
from poststrat.multilevel.formula.parsing import Formula, parse
from poststrat.multilevel.formula.terms import Term


def test_reads_crossed_nested_and_interacted_terms():
    formula = parse("y ~ a*b + factor(c) + (1|race:sex) + (1 | region/state) + (1|sex:race)")
    assert formula.fixed == (("a",), ("b",), ("c",), ("a", "b"))
    assert [term.name for term in formula.random] == ["race:sex", "region", "region:state"]
    assert formula.factors == {"c"}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("(x|g)", "(1 + x|g)"),
        ("(x + z||g)", "(1|g) + (0 + x|g) + (0 + z|g)"),
        ("(x - 1|a/b)", "(0 + x|a) + (0 + x|a:b)"),
        ("(a + b) * c", "a + b + c + a:c + b:c"),
        ("(a + b):(c + d)", "a:c + a:d + b:c + b:d"),
        ("(a + b + c)^2", "a + b + c + a:b + a:c + b:c"),
        ("(a + b + c)^2 - b:a", "a + b + c + a:c + b:c"),
        ("a*b*c - (a + b):c", "a + b + c + a:b + a:b:c"),
        ("a/b/c", "a + a:b + a:b:c"),
        ("(a + b)/c", "a + b + a:b:c"),
        ("a/(b + c)", "a + a:b + a:c"),
        ("a + b %in% a", "a + b:a"),
        ("a - a + b - c", "b"),
        ("0 + a + 1", "a"),
        ("(a - 1) * b + (1|g)", "0 + a + b + a:b + (1|g)"),
        ("((a + b)^2|g)", "(1 + a + b + a:b|g)"),
        ("(1|a/(b + c))", "(1|a) + (1|a:b) + (1|a:c)"),
        ("rw(t|g)", "(1|g) + rw(t|g)"),
        ("rw(t|g) + (x|g)", "rw(t|g) + (1 + x|g)"),
    ],
)
def test_short_forms_are_written_out(text, meaning):
    assert str(parse(f"y ~ {text}")) == f"y ~ {meaning}"


@pytest.mark.parametrize("text", ["y ~ 0 + x", "y ~ x - 1", "y ~ -1 + x"])
def test_the_intercept_can_be_removed(text):
    assert not parse(text).intercept


@pytest.mark.parametrize(
    "text",
    [
        "y ~ 1",
        "cbind(yes, no) ~ 0 + x",
        "cbind(yes, n - yes) ~ factor(x):z + (1|a:b)",
        "`my vote` ~ état + (1|`age (years)`)",
        "y ~ (1 + x + factor(z)|a) + (0 + x:z2|b) + rw(t) + (1|g) + rw(t|g) + (1|c) + car(c)",
    ],
)
def test_prints_what_it_read(text):
    assert str(parse(text)) == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("y ~ (0|state)", "an intercept or a slope"),
        ("y ~ a * (1|g)", "can only be added"),
        ("y ~ age + age^2", "compute a square"),
        ("y ~ (a + b)^x", "expected a power"),
        ("y ~ a:(1)", "only columns"),
        ("y ~ rw(year|year)", "both the time and the group"),
        ("y ~ log(x)", "compute it as a column"),
        ("y x", "expected '~'"),
        ("y ~ x +", "at the end"),
        ("y ~ (1|state", r"expected '\)'"),
        ("y ~ x - (1|g)", "can only be added"),
        ("y ~ y", "also a predictor"),
        ("cbind(a, n - b) ~ 1", "total - yes"),
        ("y ~ " + "*".join("abcdefgh"), "more than 200 terms"),
        ("y ~ 0", "no terms"),
    ],
)
def test_says_what_it_cannot_read(text, reason):
    with pytest.raises(FormulaError, match=reason):
        parse(text)


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from(
            [*"ab012^()|:/*+-`,~ ", "%in%", "(1|", "factor(", "cbind(", "rw(", "car(", "||"]
        ),
        max_size=12,
    )
)
def test_any_text_is_read_faithfully_or_refused(pieces):
    for text in ("".join(pieces), "y ~ " + "".join(pieces)):
        with contextlib.suppress(FormulaError):
            parse(text)
            break
    else:
        return
    assert parse(str(parse(text))) == parse(text)


NAMES = st.text(st.sampled_from([*"ab1é _.`'\":+(|)<>\\\n"]), min_size=1, max_size=6)


@settings(max_examples=200)
@given(st.lists(NAMES, min_size=4, max_size=4, unique=True))
def test_any_name_can_be_written_and_read_back(names):
    y, a, b, c = names
    formula = Formula(
        y, None, None, True, ((a,), (a, b)), (Term((c, b), ((), (a,))),), frozenset([a])
    )
    assert parse(str(formula)) == formula


@settings(max_examples=200)
@given(st.text(max_size=30))
def test_arbitrary_text_is_read_or_refused(text):
    with contextlib.suppress(FormulaError):
        formula = parse("y ~ " + text)
        assert parse(str(formula)) == formula


@pytest.mark.parametrize("piece", ["(", "`", "`a", "a/", "a*", "a:", "a+", "factor(", "(1|"])
def test_a_huge_formula_is_refused_at_once(piece):
    start = time.process_time()
    for text in ("y ~ " + piece * 50_000 + "~", "y ~ (1|" + piece * 4_000):
        with pytest.raises(FormulaError):
            parse(text)
    assert time.process_time() - start < 2


VARIABLES = st.sampled_from(["x", "w", "race", "state", "factor(race)", "y", "score", "absent"])
TERMS = st.tuples(
    st.sampled_from(
        ["{}", "{}:{}", "{}*{}", "(1|{})", "(1|{}:{})", "(1|{}/{})", "0", "({}|{})", "({}||{})"]
    ),
    VARIABLES,
    VARIABLES,
).map(lambda parts: parts[0].format(*parts[1:]))


@settings(max_examples=60)
@given(st.sampled_from(["y", "score", "cbind(y, y)"]), st.lists(TERMS, min_size=1, max_size=3))
def test_any_formula_gives_estimates_or_a_clear_error(make_poll, left, terms):
    survey, frame = make_poll(areas=4, size=80)
    with contextlib.suppress(PoststratError):
        model = fit(f"{left} ~ {' + '.join(terms)}", survey, inference="ml", draws=100)
        assert model.poststratify(frame, "state")["estimate"].notna().all()
