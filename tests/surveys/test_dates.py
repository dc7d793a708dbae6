import pytest

from poststrat.core.errors import ConfigError, DataError

DAYS = ["1980-10-02", "1980-10-14"]


def days(run, first, second, more=""):
    survey, _ = run(f"date: {{variable: day{more}}}", day=[first, *[second] * 4])
    return sorted(set(survey["date"].dropna().dt.strftime("%Y-%m-%d")))


@pytest.mark.parametrize(
    "written",
    [
        ("10/2/1980", "10/14/1980"),
        ("02/10/1980", "14/10/1980"),
        ("02.10.1980", "14.10.1980"),
        ("1980/10/02", "1980/10/14"),
        ("2 Oct 1980", "14 Oct 1980"),
        ("October 2nd 1980", "Tuesday 14 October 1980 at 3:15 PM"),
        ("10/2/80", "10/14/80"),
        ("02oct1980", "14oct1980"),
        ("1980-10-02 09:30:00", "1980-10-14T23:00:00Z"),
    ],
)
def test_usual_formats_need_no_declaring(run, written):
    assert days(run, *written) == DAYS


def test_day_and_month_are_never_guessed(run):
    with pytest.raises(DataError, match="any of '%m/%d/%Y', '%d/%m/%Y'"):
        days(run, "10/2/1980", "10/3/1980")
    assert days(run, "10/2/1980", "99", ", format: '%m/%d/%Y', missing: 99") == DAYS[:1]
    with pytest.raises(DataError, match="any of"):
        days(run, "14/10/1980", "10/14/1980")
    with pytest.raises(DataError, match=r"neither written as.*29496"):
        days(run, "29496", "29508")


@pytest.mark.parametrize("form", ["%Y%Y", "%", "%Q"])
def test_a_format_that_strptime_cannot_use(run, form):
    with pytest.raises(ConfigError, match="format for strptime"):
        days(run, *DAYS, f", format: '{form}'")
