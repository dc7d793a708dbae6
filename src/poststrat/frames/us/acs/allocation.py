"""Each state's cells are allocated to its areas, so that they add up to it.

An area's own tables are of other years than the state's. So each of its margins keeps its contrasts
with the other areas, and is first brought to the state's totals.
"""

from poststrat.core.columns import Floats
from poststrat.frames.arrays import shares
from poststrat.frames.checks import Check, compare_shares
from poststrat.frames.raking import Margin, rake_subpopulation, rake_towards
from poststrat.frames.us.acs.education import education_margin
from poststrat.frames.us.cells import AGE, EDUC, RACE, SEX, AreaIndex, People, margin_of

# A tiny county's table is mostly zeros, which can bar it from its margins. So this much is added
# of a table in which race is unrelated to sex and age.
_UNRELATED = 0.01


def allocate(
    states: People,
    areas: AreaIndex,
    *,
    adults: Floats,
    education: Floats,
    older_education: Floats,
    citizen_odds: Floats,
    citizen_rates: Floats,
) -> People:
    """Fit the areas, from what their own tables say or imply.

    Args:
        adults: By area, race, sex and age.
        education: Starting shares by education in each of those cells.
        older_education: Shares by area and education, at ages 25 and over.
        citizen_odds: Starting odds of citizenship in each cell.
        citizen_rates: By area, and by race if known. NaN leaves the starting odds.
    """
    adults, checks = _adults(areas, adults, states.adults.sum(EDUC))
    older = adults[..., 1:].sum((RACE, SEX, AGE))[:, None]
    statewide = states.adults[:, :, :, 1:].sum((RACE, SEX, AGE))
    share = shares(reconciled(areas, older_education * older, statewide), 1)
    from_25 = education_margin(share, adults)
    cells = Margin(adults[..., None])
    fitted = rake_towards(
        cells.totals * education, [from_25, cells, Margin(states.adults, areas.state)]
    )
    checks.append(compare_shares("education from age 25, by area", fitted, from_25))

    rates = citizen_rates[:, :, None, None, None]
    wanted = Margin(rates * Margin(rates).of(fitted))
    citizens = rake_subpopulation(
        fitted, citizen_odds, [wanted, Margin(states.citizens, areas.state)], 6
    )
    return People(areas, fitted, citizens, [*states.checks, *checks])


def reconciled(areas: AreaIndex, counts: Floats, statewide: Floats) -> Floats:
    """Rake a table by area to the states', keeping each area's share of its state."""
    others = tuple(range(1, counts.ndim))
    sizes = areas.scaled(counts.sum(others, keepdims=True), statewide.sum(others, keepdims=True))
    return rake_towards(counts, [Margin(sizes), Margin(statewide, areas.state)], 50)


def _adults(areas: AreaIndex, adults: Floats, statewide: Floats) -> tuple[Floats, list[Check]]:
    margins = {
        name: Margin(
            reconciled(areas, margin_of(adults, *axes).totals, margin_of(statewide, *axes).totals)
        )
        for name, axes in [("race, by area", [RACE]), ("sex and age, by area", [SEX, AGE])]
    }
    races, ages = (margin.totals for margin in margins.values())
    seed = adults + _UNRELATED * races * shares(ages, (SEX, AGE))
    fitted = rake_towards(seed, [*margins.values(), Margin(statewide, areas.state)], 100)
    return fitted, [compare_shares(name, fitted, margin) for name, margin in margins.items()]
