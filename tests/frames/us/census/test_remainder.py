import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poststrat.frames.us.census.remainder import outside_places


@given(st.integers(0, 10**6))
def test_nobody_is_lost_or_negative_however_the_places_overshoot(seed):
    rng = np.random.default_rng(seed)
    adults = rng.lognormal(3, 2, (5, 6, 4)) * rng.integers(0, 2, (5, 6, 4))
    adults[0] = rng.dirichlet(np.ones(24)).reshape(6, 4) * (adults[1:].sum() * 1.2 + 1)
    shares = np.column_stack([rng.dirichlet(np.ones(3), 5), np.zeros(5)])
    rest = outside_places(adults, adults.sum((1, 2)), shares)
    assert (rest >= 0).all()
    assert rest.sum() + adults[1:].sum() == pytest.approx(adults[0].sum())
