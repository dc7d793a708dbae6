"""Each area starts from its forecast, and may depart from it as far as areas have before."""

from dataclasses import replace

import numpy as np

from poststrat.core.columns import Floats, numbers
from poststrat.estimators.components.history.forecast import FURTHEST, forecast_of
from poststrat.estimators.components.poll_error import LOGITS_IN_A_SHARE, poll_error_of
from poststrat.estimators.methods.builder import COMPOSITION, ModelBuilder, ScalePrior, Slopes
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.prediction.unseen import Error, Unrecorded

FORECAST, LEAN = "forecast", "forecast lean"
NO_HISTORY, LACK_OF_HISTORY = "area without history", "area without history: all"
_AS_FIXED, _NO_SPREAD = 1e-4, 1e-9
# A poll that is further from the last result than this many poll errors shows a real swing.
_REACH = 3
_MOST_OF_ROOM = 0.7


class Anchor:
    """An anchor divides the forecast's error variance among the terms that vary by area."""

    def __init__(self, model: ModelBuilder) -> None:
        assert model.problem.history is not None
        self.model, usual = model, model.usual
        self.composition = composition = model.composition
        # A small party's strongholds lie far out, and are no accident.
        furthest = np.inf if model.problem.response.family.has_categories else FURTHEST
        self.earlier = earlier = forecast_of(
            model.problem.history, model.areas.names, model.areas.population, model.family, furthest
        )
        model.notes |= {"history_trust": earlier.trust, "history_stray": earlier.error}
        # The response is how far an area's lean moves for one logit of its effect.
        response = composition.response(composition.linear(model.of_people.at_peak()))
        self._logit = response * model.unit * model.family.logit_unit
        self._error = max(
            usual.forecast_error_factor * earlier.error / self._logit, usual.least_forecast_error
        )
        self._drift = self._add_slopes()
        self.unrecorded = self._doubt_without_history(self._share_among_levels())

    def _add_slopes(self) -> Floats:
        """Add the slopes, and return how far each area is expected to move, on the link scale."""
        model, usual, lean = self.model, self.model.usual, self.earlier.lean
        slopes = model.slopes
        names, drift = list(model.problem.spec.context), np.zeros(len(lean))
        standard = (lean - lean.mean()) / (lean.std() or 1)
        if lean.std():
            model.areas.add(LEAN, standard)
            names.append(LEAN)

        def beyond_lean(values: Floats) -> Floats:
            return np.asarray(values - values.mean() - standard * np.mean(values * standard))

        # Over time, covariates stay as they are given.
        for name in [] if model.problem.spec.time else model.problem.spec.context:
            values = model.areas.means(numbers(model.problem.frame, name, "frame"))
            part = beyond_lean(values) / (values.std() or 1)
            weight = usual.context_weight / np.sqrt(part.std() + _NO_SPREAD)
            model.areas.add(name, usual.context_weight * part / np.sqrt(part.std() + _NO_SPREAD))
            model.units[name] = 0.0, (values.std() or 1) / weight
        peak = model.of_people.at_peak()
        whole = beyond_lean(self.composition.leans(self.composition.linear(peak)))
        if model.has_traits and whole.std() > _NO_SPREAD:
            parts = {f"{COMPOSITION}: {x}": y for x, y in self.composition.parts(peak).items()}
            for name, values in {COMPOSITION: whole, **parts}.items():
                part = beyond_lean(values if name == COMPOSITION else values * model.unit)
                if part.std() > _NO_SPREAD:
                    # A trait that sets areas apart more has more say, but none has no say.
                    model.areas.add(name, part / np.sqrt(part.std() * whole.std()))
                    names.append(name)
            ratio = usual.drift * self._error * self._logit / whole.std()
            drift = whole * (usual.recalled_drift if model.problem.spec.recalled else ratio)
        if names:
            median = self._error * np.sqrt(usual.share_of_slopes / len(names))
            slopes.append(Slopes(names, 0.0, ScalePrior(median, usual.open_spread)))
        slopes.append(Slopes([FORECAST], 1.0, _AS_FIXED))
        return drift

    def _share_among_levels(self) -> dict[str, float]:
        """Divide the forecast's error variance among the levels of area, and return the parts."""
        model, usual, problem = self.model, self.model.usual, self.model.problem
        variances, left = {}, self._error**2 * (1 - usual.share_of_slopes)
        for name in problem.levels:
            variances[name] = left * (1 if name == problem.levels[-1] else 0.5)
            left -= variances[name]
        of_groups = dict.fromkeys(problem.area_groups, variances[problem.area]) | variances
        is_mapped = Term((problem.recorded,), structure="car") in model.terms
        for term in model.terms:
            name, *others = term.group
            if name in of_groups and not others and not term.slopes:
                share = 0.5 if is_mapped and name == problem.recorded else 1
                median = np.sqrt(share * of_groups[name])
                model.scales[term] = ScalePrior(median, usual.open_spread)
        return variances

    def _doubt_without_history(self, variances: dict[str, float]) -> list[Unrecorded]:
        """Widen the priors of areas with no history, which could lean as far as any other."""
        model, problem, absent = self.model, self.model.problem, self.earlier.absent
        widest = max(self.earlier.lean.std() / self._logit, model.usual.open_scale)
        if absent.any():
            model.notes["without_history"] = np.array(model.areas.names)[absent].tolist()
            # Such areas may all differ in one way, as when a party did not stand in them.
            model.areas.add(LACK_OF_HISTORY, absent.astype(float))
            scale = ScalePrior(widest, model.usual.open_spread)
            model.slopes.append(Slopes([LACK_OF_HISTORY], 0.0, scale))
        if problem.unrecorded:
            own = np.sqrt(sum(variances[x] for x in problem.unrecorded))
            widened = dict.fromkeys(
                np.array(model.areas.names)[absent].tolist(), max(widest / own, 1)
            )
            where = problem.area, problem.recorded, problem.unrecorded_groups
            return [Unrecorded(*where, own * model.family.logit_unit, widened=widened)]
        if absent.any():
            # One level for all the other areas would cross the areas, which is far more costly.
            areas = model.areas
            areas.columns[NO_HISTORY] = areas.of_recorded[NO_HISTORY] = areas.names
            term = Term((NO_HISTORY,), ((LACK_OF_HISTORY,),), is_switched=True)
            model.add_term(term, ScalePrior(widest, model.usual.open_spread))
        return []

    def flattened(self) -> Floats:
        """Return the leans, centred so that flattening them leaves the nation as it is."""
        model, family, lean = self.model, self.model.family, self.earlier.lean
        nation = self.composition.nation(self.composition.linear(model.of_people.at_peak()))
        slopes = family.variance(family.inverse(family.link(np.array([nation])) + lean))
        return np.asarray(lean - np.average(lean, weights=model.areas.population * slopes))

    def hidden_change(self) -> list[Error]:
        """Return errors for changes in areas that a poll cannot show, such as in turnout."""
        model = self.model
        usual, problem = model.usual, model.problem
        with_recall = usual.hidden_with_recall if problem.spec.recalled else 1
        size = usual.hidden_change * with_recall * self._error
        levels = problem.levels[: 1 + model.has_many_areas]
        if not poll_error_of(problem.spec):
            levels = [name for name in levels if name in problem.unrecorded]
        sd = size * model.family.logit_unit
        # Among several parties, the backtests of all the contests have already counted such change,
        # so it is added only as far as an area's own respondents have narrowed its interval.
        is_counted = problem.response.family.has_categories
        return [
            Error((x,), sd, x if is_counted else None, is_of_poll=x not in problem.unrecorded)
            for x in levels
        ]

    def aim(self) -> None:
        """Give each area the offset with which its estimate would be its forecast.

        Places take over part of what demographics had explained, so this is done twice.
        """
        model = self.model
        self._set_offsets(model.of_people.at_peak())
        self._set_offsets(_effects_of_people(model.fit(), model.of_people))

    def _set_offsets(self, effects: Draws) -> None:
        model, composition, absent = self.model, self.composition, self.earlier.absent
        linear, leans = composition.linear(effects), self.earlier.lean + self._drift
        if absent.any():
            # Such an area is taken to be as far from its people's lean as the others are.
            expected = composition.leans(linear)
            leans = np.where(absent, expected + np.mean((leans - expected)[~absent]), leans)
        wanted = self._means(leans, composition.nation(linear))
        model.areas.columns[FORECAST] = offsets = composition.offsets(linear, wanted) / model.unit
        if model.problem.unrecorded:
            offsets = composition.offsets(linear, wanted, model.areas.recorded) / model.unit
        model.areas.of_recorded[FORECAST] = offsets

    def _means(self, leans: Floats, nation: float) -> Floats:
        """Return the areas' means, with poll error added in points and real swing in logits."""
        family, size = self.model.family, poll_error_of(self.model.problem.spec)
        reach = _REACH * size * LOGITS_IN_A_SHARE * family.logit_unit * nation * (1 - nation)
        error = np.clip(nation - self.earlier.nation, -reach, reach) if family.are_shares else 0
        means = family.inverse(family.link(np.array([nation - error])) + leans)
        if not error:
            return means
        room = 1 - means if error > 0 else means
        return np.asarray(means + np.sign(error) * np.minimum(abs(error), _MOST_OF_ROOM * room))


def _effects_of_people(whole: Fit, part: Fit) -> Draws:
    """Return the whole model's effects, laid out as those of a model with some of its terms."""
    found = whole.at_peak()
    places = [whole.formula.random.index(term) for term in part.formula.random]
    terms = [
        found.terms[k][:, whole.groupings[k].places(own.labels)]
        for k, own in zip(places, part.groupings, strict=True)
    ]
    return replace(part.at_peak(), terms=terms, fixed=found.fixed[:1], cuts=found.cuts)
