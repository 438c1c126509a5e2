"""What an explanation may take for granted: the rule's scope and assumptions, and the obligation's premise."""

from collections.abc import Iterator
from dataclasses import replace

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.parser import parse
from symlearn.language.syntax import FORGONE, TRUE, Node, name, number
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.records.steps import OURS, Sizes


def premise_of(unfolding: Unfolding) -> Node:
    """The obligation's premise, with the range of the deviations v if it speaks of them."""
    obligation = unfolding.obligation
    premise = unfolding.stated(obligation.premise) if obligation.premise else TRUE
    if "v" not in obligation.reads or obligation.in_rule_names:  # in a user's claim, v is her own
        return premise
    return build.conjunction(premise, *map(unfolding.stated, unfolding.subject.range_of("v")))


def first_situation(draft: Draft, premise: Node, sizes: Sizes) -> Situation:
    """What is known before any split into cases."""
    unfolding = draft.unfolding
    texts = [*_range_of_n(sizes), *_ranges_of_shares(unfolding), *_ranges_of_payoffs(unfolding)]
    texts += [f"0 <= {letter} <= 1" for letter in unfolding.obligation.chances.split()]
    scope = [unfolding.unfolded(unfolding.stated(parse(text))) for text in texts]
    has_a_range = comparison(unfolding.low, "<", unfolding.high)
    found = Situation(draft).knowing(*scope, *unfolding.assumptions(), has_a_range)
    for action in _actions_in_play(unfolding):
        found = found.with_action(action)
    found = found.knowing(in_full(unfolding, premise))
    return replace(found, general=frozenset(found.known))


def in_full(unfolding: Unfolding, condition: Node) -> Node:
    """A condition with the rule put in. "The assumptions are kept" becomes those assumptions, in the new state."""
    if condition.op == "compare" and condition.args[0].value == OURS + "keeps_assumptions":
        observation = map(unfolding.scope.read, condition.args[0].args)
        return lettered(unfolding.readings[0].assumptions_after(*observation), unfolding.taken)
    return unfolding.unfolded(condition)


def _range_of_n(sizes: Sizes) -> Iterator[str]:
    yield f"n >= {sizes.least}"
    if sizes.most:
        yield f"n <= {sizes.most}"


def _ranges_of_shares(unfolding: Unfolding) -> Iterator[str]:
    rule, source = unfolding.subject.rule, unfolding.subject.observes
    if "sigma" in rule.distributions and not rule.model.holds.pinned:
        yield "all(sigma[k] > 0 for k in actions)"
    if "p" in rule.distributions or "p" in source.variables:
        yield "all(p[k] >= 0 for k in actions)"


def _ranges_of_payoffs(unfolding: Unfolding) -> Iterator[str]:
    subject, obligation = unfolding.subject, unfolding.obligation
    if not subject.environments.bounded:
        return
    for letter in obligation.payoffs.split():
        yield f"lo <= {letter} <= hi"
    if "pi" in obligation.reads or subject.observes.means:
        yield "all(lo <= pi[k] <= hi for k in actions)"
    if FORGONE in obligation.reads and subject.observes.forgone:
        yield f"all(lo <= {FORGONE}[k] <= hi for k in actions)"


def _actions_in_play(unfolding: Unfolding) -> list[Node]:
    """The rule's labels, and then the obligation's letters. Where n is open, only actions 1 and 2 surely exist."""
    subject = unfolding.subject
    last = subject.labels.largest if subject.rule.actions else min(subject.labels.largest, 2)
    letters = [name(unfolding.letters[letter]) for letter in unfolding.obligation.actions.split()]
    return [*map(number, range(1, last + 1)), *letters]
