"""The block algebra against dense NumPy, and the gradients against finite differences."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit, logsumexp
from scipy.stats import multivariate_normal

from poststrat import FitError
from poststrat.multilevel import fitting
from poststrat.multilevel.algebra import blocks, field, layout
from poststrat.multilevel.algebra.blocks import BlockSystem
from poststrat.multilevel.algebra.cholesky import Cholesky
from poststrat.multilevel.algebra.layout import TermColumn
from poststrat.multilevel.families import FAMILIES
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import parse
from poststrat.multilevel.inference.moments import Moments
from poststrat.multilevel.inference.proposal import settle
from poststrat.multilevel.outcomes.response import read_response
from poststrat.multilevel.priors.distributions import (
    Gamma,
    HalfStudent,
    LogStudent,
    Overruled,
    Priors,
)
from poststrat.multilevel.structures.mixtures import Outliers, Student
from poststrat.multilevel.structures.neighbours import Neighbours

TERMS = [
    *("(1|race)", "(1|area)", "(1|region)", "(1|race:area)", "(1|age:race)", "(0 + z|race)"),
    *("(1 + x|area)", "(x + z|region)", "rw(age)", "rw(age|area)", "rw(age|race)", "car(area)"),
]


def random_fit(rng, terms, areas=30, family="binomial", inference="posterior", rows=150):
    survey = pd.DataFrame(
        rng.integers([areas, 3, 4], size=(rows, 3)), columns=["area", "race", "age"]
    )
    survey = survey.assign(region=survey["area"] // 4, x=rng.normal(size=rows), z=rng.random(rows))
    answers = {"binomial": 2, "ordinal": 4, "gaussian": 1000}[family]
    survey["y"] = rng.integers(answers, size=rows)
    # The map has areas with no respondents, and islands.
    pairs = pd.DataFrame(rng.integers(areas + 3, size=(areas + 1, 2)))
    neighbours = Neighbours.read(pairs, [str(x) for x in range(areas + 3)])
    formula = parse(" + ".join(["y ~ 1", *terms]))
    response = read_response(formula, survey, FAMILIES[family])
    return Fit(formula, response, inference, 0, 0, neighbours)


def random_parameters(rng, prior):
    count = len(prior.is_variance)
    return np.where(prior.is_variance, rng.uniform(0.05, 1, count), rng.uniform(0.2, 0.6, count))


def as_if_large(patch):
    patch.setattr(layout, "MAX_PADDED_ROWS", 1)
    patch.setattr(layout, "BATCH_ENTRIES", 200)
    patch.setattr(blocks, "MANY_CELLS", 1)
    patch.setattr(blocks, "COST_OF_PICKING", -np.inf)
    patch.setattr(fitting, "LARGEST_DENSE_MAP", 0)
    patch.setattr(field, "NARROWEST_STRIP", 3)


@settings(max_examples=80)
@given(st.integers(0, 10**6), st.sampled_from([1, 5, 60]), st.booleans(), st.booleans())
def test_block_algebra_equals_dense_algebra(seed, areas, is_large, is_by_period):
    rng = np.random.default_rng(seed)
    with pytest.MonkeyPatch.context() as patch:
        if is_large:
            as_if_large(patch)
        terms = [term for term in ["x", "z", *TERMS] if rng.random() < 0.5]
        if is_by_period:
            patch.setattr(layout, "COST_OF_A_PERIOD", -np.inf)
            terms += [term for term in ["rw(race)", "(1 + x|age)"] if rng.random() < 0.3]
        prior = random_fit(rng, terms, areas, rng.choice(["binomial", "ordinal"])).prior
    system, parameters = prior.system, random_parameters(rng, prior)
    design, precision = system.design.toarray(), prior.precision(parameters)
    weight, of_prior = (
        rng.random(len(design)),
        np.array([*map(precision.times, np.eye(system.size))]),
    )
    hessian = design.T * weight @ design + of_prior
    inverse = np.linalg.inv(hessian)

    cholesky = Cholesky(system, system.curvature(weight), precision)
    root = cholesky.backward(np.eye(system.size))
    assert cholesky.half_logdet == pytest.approx(np.linalg.slogdet(hessian)[1] / 2)
    np.testing.assert_allclose(cholesky.solve(np.eye(system.size)), inverse, atol=1e-10)
    np.testing.assert_allclose(root @ root.T, inverse, atol=1e-10)
    leverage = system.leverage(cholesky.inverse().stored)
    np.testing.assert_allclose(leverage, (design @ inverse * design).sum(axis=1), atol=1e-10)
    determined = Moments(parameters, precision, cholesky.inverse()).determined
    np.testing.assert_allclose(
        *map(prior.by_owner, [determined, 1 - (of_prior @ inverse).diagonal()]), atol=1e-9
    )


@pytest.mark.parametrize("family", ["binomial", "gaussian", "ordinal"])
@pytest.mark.parametrize(
    "deviations",
    [
        Gamma(2, 3),
        LogStudent(0.2, 0.5),
        Overruled(Gamma(), {1: HalfStudent(3, 0.5)}),
        Overruled(LogStudent(0.2, 0.5, are_alike=True, correlation=0.7), {1: Gamma()}),
        None,
    ],
)
def test_gradients_equal_finite_differences(family, deviations, monkeypatch):
    rng = np.random.default_rng(0)
    as_if_large(monkeypatch)
    if deviations is None:
        problem = random_fit(rng, TERMS[:8], 30, family, "ml").optimum.mode.problem
        column = 0
    else:
        priors = Priors(deviations, pools=np.array([-1, 0, -1]))
        problem = random_fit(rng, ["x", "z", *TERMS], 30, family).variant(priors).peak.problem
        column = rng.normal(size=problem.system.design.shape[0]) / 10

    def mode(point):
        start = np.zeros(problem.system.size)
        return problem.mode(point[1:], start, point[0] * column, tolerance=1e-18)

    point = np.array([0.3, *random_parameters(rng, problem.prior)])
    exact = [(mode(point).offset_gradient() * column).sum(), *mode(point).gradient()]
    numerical = approx_fprime(point, lambda point: mode(point).height, 1e-6)
    np.testing.assert_allclose(exact, numerical, rtol=1e-3, atol=2e-3)


@pytest.mark.parametrize("family", ["binomial", "gaussian"])
@pytest.mark.parametrize("tails", [Student(4), Outliers(0.05, 6)])
def test_the_linearised_models_gradient_equals_finite_differences(family, tails):
    rng = np.random.default_rng(0)
    fit = random_fit(rng, TERMS, 30, family).variant(Priors(tails={1: tails}))
    model, parameters = settle(fit.peak)[0], random_parameters(rng, fit.prior)
    numerical = approx_fprime(parameters, lambda point: model.at(point).height, 1e-7)
    np.testing.assert_allclose(model.at(parameters).gradient(), numerical, rtol=1e-3, atol=1e-3)


def test_averaged_parabolas_remove_most_of_laplaces_error_in_a_variance():
    rng = np.random.default_rng(0)
    yes = rng.binomial(3, expit(rng.normal(0, 1, 4000)))
    formula = parse("cbind(yes, no) ~ 0 + (1|area)")
    survey = pd.DataFrame({"yes": yes, "no": 3 - yes, "area": range(4000)})
    peak = Fit(formula, read_response(formula, survey), "posterior", 0, 0).peak

    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    deviations = np.linspace(0.5, 1.5, 500)
    logit = np.multiply.outer(deviations, nodes)[..., None]
    loglik = logsumexp(np.arange(4) * logit - 3 * np.logaddexp(0, logit), 1, weights[:, None])
    exact = deviations[(loglik @ np.bincount(yes)).argmax()]
    laplace, ours = peak.parameters[0] ** 0.5, settle(peak)[1].center[0] ** 3
    assert abs(ours - exact) < 0.3 * abs(laplace - exact)


def system_of(*codes):
    return BlockSystem([*map(TermColumn.of, codes)], np.ones((len(codes[0]), 1)))


def test_storage_grows_in_step_with_the_areas():
    def entries(areas):
        return system_of(*np.divmod(np.arange(3 * areas), 3), np.arange(3 * areas)).entries

    assert entries(10_000) < 10.1 * entries(1_000)


def test_one_area_with_many_clusters_does_not_widen_the_others():
    area = np.concatenate([np.zeros(300, dtype=int), np.arange(3000)])
    assert system_of(area, np.arange(3300)).entries < 1.5 * 301**2


def test_two_huge_crossed_factors_are_refused():
    first = np.arange(12_000)
    with pytest.raises(FitError, match="too large"):
        system_of(first // 2, first % 6_000)


@pytest.mark.parametrize("tails", [Student(4), Outliers(0.05, 6)])
def test_a_heavy_tailed_density_is_that_of_its_factors_and_draws(tails):
    values, (factors, chances) = np.linspace(-6, 6, 13), tails.factors()
    mixed = np.exp(-(values[:, None] ** 2) / (4 * factors)) @ (chances / np.sqrt(factors))
    density, slope = tails.log_density(values, np.full(13, 2.0))
    np.testing.assert_allclose(density - density[6], np.log(mixed / mixed[6]), atol=1e-3)
    further = tails.log_density(values + 1e-6, np.full(13, 2.0))[0]
    np.testing.assert_allclose(slope, (further - density) / 1e-6, atol=1e-4)
    drawn = tails.drawn(np.random.default_rng(0), 100_000)
    assert np.log(drawn).mean() == pytest.approx(chances @ np.log(factors), abs=0.01)


def test_alike_deviations_have_a_multivariate_prior_from_which_a_stated_one_drops_out():
    alike = np.array([True, True, False, True])
    prior = Overruled(LogStudent(1.0, 1.0, 1e9, alike, 0.6), {3: Gamma()})
    variances = np.random.default_rng(0).lognormal(size=(5, 4))
    logs, correlations = np.log(variances[:, :3]) / 2, [[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]]
    expected = multivariate_normal(cov=correlations).logpdf(logs) - logs.sum(axis=1) / 3
    found = prior.log_density(variances) - Gamma().log_density(variances[:, 3:])
    assert np.ptp(found - expected) < 1e-6
