import pytest

from poststrat.core.levels import postal_code, state_named, state_of_district


@pytest.mark.parametrize(
    ("label", "state"),
    [("District of Columbia", "DC"), ("georgia", "GA"), ("01", "AL"), ("District 1", None)],
)
def test_the_state_that_a_label_names(label, state):
    assert state_named(label) == state
    assert postal_code(label) == (None if label.isdecimal() else state)


def test_dcs_seat_by_name():
    assert state_of_district("District of Columbia At-Large") == "DC"
