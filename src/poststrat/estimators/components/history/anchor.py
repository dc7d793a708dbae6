"""With history, each area starts from its forecast, and may stray as far as areas have before."""

from dataclasses import replace

import numpy as np

from poststrat.core.columns import Floats, numbers
from poststrat.estimators.components.poll_error import LOGITS_IN_A_SHARE, poll_error_of
from poststrat.estimators.methods.builder import COMPOSITION, Blueprint, Scale, Slopes
from poststrat.estimators.methods.composition import Composition
from poststrat.estimators.problem.evidence import history_forecast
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
    """Making one shares the stray out among all the parts of a model that could move an area."""

    def __init__(self, model: Blueprint, composition: Composition) -> None:
        self.model, self.composition, held = model, composition, model.beliefs
        self.earlier = earlier = history_forecast(
            model.request, model.names, model.areas.population, model.family
        )
        model.notes |= {"history_trust": earlier.trust, "history_stray": earlier.stray}
        # What one logit of an area's effect does to its lean.
        response = composition.response(composition.linear(model.of_people.at_peak()))
        self._logit = response * model.unit * model.family.logit_unit
        self._stray = max(held.stray_factor * earlier.stray / self._logit, held.least_stray)
        self._drift = self._add_slopes()
        self.unrecorded = self._doubt_without_history(self._share_among_levels())

    def _add_slopes(self) -> Floats:
        """Returns how far each area is expected to move, on the link's scale."""
        model, held, lean = self.model, self.model.beliefs, self.earlier.lean
        names, drift = list(model.request.roles["context"]), np.zeros(len(lean))
        standard = (lean - lean.mean()) / (lean.std() or 1)
        if lean.std():
            model.add_column(LEAN, standard)
            names.append(LEAN)

        def beyond_lean(values: Floats) -> Floats:
            return np.asarray(values - values.mean() - standard * np.mean(values * standard))

        # Over time, covariates stay as they are given.
        for name in [] if model.request.roles["time"] else model.request.roles["context"]:
            values = model.areas.means(numbers(model.request.frame, name, "frame"))
            part = beyond_lean(values) / (values.std() or 1)
            model.add_column(name, held.context_weight * part / np.sqrt(part.std() + _NO_SPREAD))

        peak = model.of_people.at_peak()
        whole = beyond_lean(self.composition.leans(self.composition.linear(peak)))
        if model.has_traits and whole.std() > _NO_SPREAD:
            parts = {f"{COMPOSITION}: {x}": y for x, y in self.composition.parts(peak).items()}
            for name, values in {COMPOSITION: whole, **parts}.items():
                part = beyond_lean(values if name == COMPOSITION else values * model.unit)
                if part.std() > _NO_SPREAD:
                    # A trait that sets areas apart more has more say, but none has no say.
                    model.add_column(name, part / np.sqrt(part.std() * whole.std()))
                    names.append(name)
            usual = held.drift * self._stray * self._logit / whole.std()
            drift = whole * (held.recalled_drift if model.request.uses_recall else usual)
        if names:
            median = self._stray * np.sqrt(held.share_of_slopes / len(names))
            model.slopes.append(Slopes(names, 0.0, Scale(median, held.open_spread)))
        model.slopes.append(Slopes([FORECAST], 1.0, _AS_FIXED))
        return drift

    def _share_among_levels(self) -> dict[str, float]:
        """Returns each level's variance."""
        model, held, request = self.model, self.model.beliefs, self.model.request
        variances, left = {}, self._stray**2 * (1 - held.share_of_slopes)
        for name in request.levels:
            variances[name] = left * (1 if name == request.levels[-1] else 0.5)
            left -= variances[name]
        of_groups = dict.fromkeys(request.area_groups, variances[request.area]) | variances
        is_mapped = Term((request.recorded,), structure="car") in model.terms
        for term in model.terms:
            name, *others = term.group
            if name in of_groups and not others and not term.slopes:
                share = 0.5 if is_mapped and name == request.recorded else 1
                median = np.sqrt(share * of_groups[name])
                model.terms[term] = Scale(median, held.open_spread)
        return variances

    def _doubt_without_history(self, variances: dict[str, float]) -> list[Unrecorded]:
        """An area with no history could lean as far as any other."""
        model, request, absent = self.model, self.model.request, self.earlier.absent
        widest = max(self.earlier.lean.std() / self._logit, model.beliefs.open_scale)
        if absent.any():
            model.notes["without_history"] = np.array(model.names)[absent].tolist()
            # Such areas may all differ in one way, as when a party did not stand in them.
            model.add_column(LACK_OF_HISTORY, absent.astype(float))
            scale = Scale(widest, model.beliefs.open_spread)
            model.slopes.append(Slopes([LACK_OF_HISTORY], 0.0, scale))
        if request.unrecorded:
            own = np.sqrt(sum(variances[x] for x in request.unrecorded))
            widened = dict.fromkeys(np.array(model.names)[absent].tolist(), max(widest / own, 1))
            spread, groups = np.array([own * model.family.logit_unit]), request.unrecorded_groups
            return [Unrecorded(request.area, request.recorded, lambda _: spread, groups, widened)]
        if absent.any():
            model.areas.columns[NO_HISTORY] = np.where(absent, model.names, "with history")
            model.of_respondents[NO_HISTORY] = model.areas.columns[NO_HISTORY][
                model.areas.recorded[1]
            ]
            model.terms[Term((NO_HISTORY,))] = Scale(widest, model.beliefs.open_spread)
        return []

    def flattened(self) -> Floats:
        """Return the leans, centred so that flattening them leaves the nation as it is."""
        model, family, lean = self.model, self.model.family, self.earlier.lean
        nation = self.composition.nation(self.composition.linear(model.of_people.at_peak()))
        slopes = family.variance(family.inverse(family.link(np.array([nation])) + lean))
        return np.asarray(lean - np.average(lean, weights=model.areas.population * slopes))

    def hidden_change(self) -> list[Error]:
        """Areas also move in ways that a poll cannot show, such as by who turns out."""
        model = self.model
        held, request = model.beliefs, model.request
        size = held.hidden_stray * (held.with_recall if request.uses_recall else 1) * self._stray
        levels = request.levels[: 1 + model.has_many_areas]
        if not poll_error_of(request):
            levels = [name for name in levels if name in request.unrecorded]
        return [Error((level,), size * model.family.logit_unit) for level in levels]

    def aim(self, poll_error: float) -> None:
        """Give each area the offset with which its estimate would be its forecast.

        Places take over part of what demographics had explained, so this is done twice.
        """
        model = self.model
        self._set_offsets(model.of_people.at_peak(), poll_error)
        self._set_offsets(_effects_of_people(model.fit(), model.of_people), poll_error)

    def _set_offsets(self, effects: Draws, poll_error: float) -> None:
        model, composition, absent = self.model, self.composition, self.earlier.absent
        linear, leans = composition.linear(effects), self.earlier.lean + self._drift
        if absent.any():
            # Such an area is taken to be as far from its people's lean as the others are.
            expected = composition.leans(linear)
            leans = np.where(absent, expected + np.mean((leans - expected)[~absent]), leans)
        wanted = self._means(leans, composition.nation(linear), poll_error)
        place, of_respondent = model.areas.recorded
        model.areas.columns[FORECAST] = offsets = composition.offsets(linear, wanted) / model.unit
        if model.request.unrecorded:
            offsets = composition.offsets(linear, wanted, place) / model.unit
        model.of_respondents[FORECAST] = offsets[of_respondent]

    def _means(self, leans: Floats, nation: float, poll_error: float) -> Floats:
        """A poll's own error is alike everywhere in points, and a real swing in logits."""
        family = self.model.family
        reach = _REACH * poll_error * LOGITS_IN_A_SHARE * family.logit_unit * nation * (1 - nation)
        error = np.clip(nation - self.earlier.nation, -reach, reach) if family.are_shares else 0
        means = family.inverse(family.link(np.array([nation - error])) + leans)
        if not error:
            return means
        room = 1 - means if error > 0 else means
        return np.asarray(means + np.sign(error) * np.minimum(abs(error), _MOST_OF_ROOM * room))


def _effects_of_people(whole: Fit, part: Fit) -> Draws:
    """The whole model's effects, laid out as those of a model with some of its terms."""
    found = whole.at_peak()
    places = [whole.formula.random.index(term) for term in part.formula.random]
    terms = [
        found.terms[k][:, whole.groupings[k].places(own.labels)]
        for k, own in zip(places, part.groupings, strict=True)
    ]
    return replace(part.at_peak(), terms=terms, fixed=found.fixed[:1], cuts=found.cuts)
