"""What `derive` answers, in the order in which it is found; and the drift, which `check` gives as advice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symlearn.checks.verdicts import refuse_bad_input, verdicts
from symlearn.derivation import games
from symlearn.derivation.coefficients import coefficients, refuse_bad_population
from symlearn.derivation.cross_check import CrossCheck, checked_drift
from symlearn.derivation.inlining import labels_every_action
from symlearn.derivation.means_only import needs_only_means
from symlearn.derivation.motion_forms import LARGE, MotionForms
from symlearn.derivation.quantities import at_x, motion_glossary
from symlearn.derivation.shortening import shortest_form
from symlearn.derivation.trial_points import LARGE_GROUP
from symlearn.derivation.worlds import WorldForms
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Derivation
from symlearn.records.results import Verdict
from symlearn.rules.environments import GENERAL
from symlearn.rules.reading import narrowed

DRIFT_SPLITS = 24  # the drift is advice, and a formula with more cases is too long to read


def derivations(
    prover: Prover, population: Sequence[int] = (), game: bool = False, steps: bool = True
) -> Iterator[Derivation]:
    """Yields better and better derivations, so that a time limit still leaves a right answer.

    With `steps`, they have the lines that lead from the definition to f.
    """
    refuse_bad_input(prover)
    refuse_bad_population(prover.subject.rule, population)
    return map(CrossCheck(prover).checked, _unchecked_derivations(prover, population, game, steps))


def motion_and_gain(prover: Prover) -> Derivation:
    """Just f, the gain and any speed, with no verdict on validity. They are not yet cross-checked."""
    return _forms(prover, needs_only_means(prover)).simplified(None)


def drift(prover: Prover) -> Node:
    """f(i) when every action pays x for sure."""
    quantity = motion_glossary(prover.subject.rule, at_x).quantity("f(i)", "i", "x")
    candidates = [] if labels_every_action(prover) else MotionForms(prover, by_means=True).through_sigma(quantity)
    return checked_drift(prover, shortest_form(prover, quantity, candidates, DRIFT_SPLITS))


def _unchecked_derivations(prover: Prover, population: Sequence[int], game: bool, steps: bool) -> Iterator[Derivation]:
    """First the definitions with the rule put in, then f and the gain simplified, and last the other forms.

    Whether the rule is valid is found once, as soon as there is a derivation to show meanwhile.
    """
    with_draws = _forms(prover, by_means=False)
    valid: Verdict | None = None
    if prover.subject.labels.largest < LARGE:
        as_defined = with_draws.as_defined()
        yield as_defined
        if prover.subject.observes.size < LARGE_GROUP:
            valid = validity(prover)
            yield replace(as_defined, valid=valid)

    forms = _forms(prover, by_means=True) if needs_only_means(prover) else with_draws
    if forms.is_large:  # these are shown first, since a sum of squares for the gain can take as long again
        yield forms.as_defined()
    found = forms.simplified(with_draws.definition if steps and not forms.is_large else None)
    if valid is None:  # with many actions or samples the verdict can take longer than the forms, which were asked for
        yield found
        valid = validity(prover)
    found = replace(found, valid=valid)
    yield found

    more_forms = coefficients(prover, forms.by_means, population)
    found = replace(found, forms={**found.forms, **more_forms}, population=tuple(population))
    yield _with_game(prover, found) if game else found


def _forms(prover: Prover, by_means: bool) -> MotionForms | WorldForms:
    if prover.subject.observes.forgone and not by_means:
        return WorldForms(prover)
    return MotionForms(prover, by_means)


def validity(prover: Prover) -> Verdict:
    """Whether the rule is valid. A less patient prover is asked, so that a hard case does not cost the forms time."""
    haste = 4 if prover.subject.observes.size < LARGE_GROUP else 16  # each case of a large group costs more
    _, result = next(verdicts(Prover(prover.subject, prover.patience / haste), ["valid"], shrunk=False))
    return result.verdict


def _with_game(prover: Prover, found: Derivation) -> Derivation:
    """Adds the motions of two populations that play a game."""
    f, theorems = found.forms["f"], found.theorems
    model = found.rule.model
    if model.environments != GENERAL and not model.observes.means:
        # In a game the other's action draws the payoff, so a form for narrower environments does not serve.
        general = Prover(Subject((narrowed(found.rule, environments=GENERAL.name),)), prover.patience)
        forms = _forms(general, needs_only_means(general))
        f = forms.motion().f
        theorems = tuple(dict.fromkeys([*theorems, *forms.glossary.theorems]))
    names = games.new_names(prover, f)
    state = games.second_state(prover, names)
    with_game = {**found.forms, "game": games.motions(prover, f, names, state)}
    return replace(found, forms=with_game, game_names=names, game_state=state, theorems=theorems)
