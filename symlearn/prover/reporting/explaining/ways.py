"""The ways in which an obligation may be explained, the most readable first.

Most are explained by arguing their claim as it stands. These have a better way, or need another:

    obligation                              what is shown in its place
    the flows connect all actions           that some particular flows are positive
    the gain is a definite form             the pivots of its elimination
    every update is defined                 that no divisor is 0, and each root and logarithm is defined
    no unobserved action is adopted         nothing, where the rule can only copy
    an imitator's response is not negative  that her chances of copying are not, and add up to at most 1
"""

import itertools
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.parser import parse
from symlearn.language.syntax import Node, name, number
from symlearn.prover.reporting.explaining import networks
from symlearn.prover.reporting.explaining.arguing import MOST_CASES, argued
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.premises import in_full
from symlearn.prover.reporting.explaining.settling import MOST_WRITTEN_OUT
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.splitting import is_a_branch
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.reporting.illustrations import Illustrated
from symlearn.records.steps import OURS, Deduction, Plan, SquarePart
from symlearn.rules.responses import call
from symlearn.search.budget import Stuck

LONGEST_CLAIM = 12_000  # nodes, with the rule put in


class Way(NamedTuple):
    plan: Plan
    deduce: Callable[[Situation], list[Deduction]]  # raises `Stuck` if it finds nothing
    splits_kinks: bool = False  # it splits at every max, min, abs and threshold before it looks for an argument
    by_label: bool = False  # it goes through the few actions by number, and writes out the sums


def ways_to_explain(unfolding: Unfolding) -> list[Way]:
    """A search for one argument across a kink may use up its work, so each is tried again with the kinks split.

    Last, a few actions may be taken one by one, which a rule needs that does arithmetic on their numbers.
    """
    if isinstance(unfolding.obligation, Illustrated):
        return _about_all_flows(unfolding.obligation)
    ways = list(_about_a_claim(unfolding))
    if any(map(is_a_branch, unfolding.subject.nodes)):
        ways += [way._replace(splits_kinks=True) for way in ways]
    if (size := unfolding.subject.rule.actions) and size <= MOST_WRITTEN_OUT:
        claims = [way for way in ways if way.plan is Plan.CLAIM and not way.splits_kinks]
        ways += [Way(way.plan, partial(_action_by_action, way, size), by_label=True) for way in claims]
    return ways


def _about_all_flows(obligation: Illustrated) -> list[Way]:
    if not obligation.illustrations:
        return []
    if all(isinstance(each.name, SquarePart) for each in obligation.illustrations):
        return [Way(Plan.SQUARES, partial(networks.squares, obligation))]
    return [Way(Plan.LINKS, networks.links)]


def _about_a_claim(unfolding: Unfolding) -> Iterator[Way]:
    obligation = unfolding.obligation
    assert obligation.tree is not None
    claim = unfolding.stated(obligation.tree)
    word = _word_compared(unfolding, claim)
    if word == "updates_defined":
        yield Way(Plan.DIVISORS, partial(_divisors, claim.args[0]))
        return
    if word == "keeps_assumptions":
        yield Way(Plan.CLAIM, partial(argued, claim=in_full(unfolding, claim)))
        return
    if word in ("F", "G"):
        yield from _about_copying(unfolding, claim, word)
    yield Way(Plan.CLAIM, partial(_whole, claim))
    if obligation.payoffs and (obligation.at_ends or unfolding.subject.environments.ends_only):
        yield Way(Plan.AT_ENDS, partial(_at_the_ends, claim))


def _word_compared(unfolding: Unfolding, claim: Node) -> str:
    """The F of a claim of ours such as F(…) ≥ 0. It is empty for a claim of any other form, and for a user's."""
    if unfolding.obligation.in_rule_names or claim.op != "compare" or claim.args[0].op != "call":
        return ""
    return str(claim.args[0].value).removeprefix(OURS)


def _about_copying(unfolding: Unfolding, claim: Node, word: str) -> Iterator[Way]:
    """For a claim that compares an imitator's response with 0, where she can adopt an action only by copying it."""
    subject, (response, bound) = unfolding.subject, claim.args
    only_copies = all(rule.model.response.only_observed for rule in subject.rules)
    is_on_any_action = response.args[-1].op == "name"
    if not only_copies or bound != build.ZERO or not is_on_any_action:
        return
    if claim.value == "==":
        yield Way(Plan.ONLY_COPIES, lambda situation: [])
    elif claim.value == ">=" and word == "F" and len(subject.rules) == 1 and subject.observes.peers <= 2:
        yield Way(Plan.COPYING, partial(_copying, "{chance}"))
        yield Way(Plan.COPYING, partial(_copying, "({chance} if i != {action} else 0)"))


def _whole(claim: Node, situation: Situation) -> list[Deduction]:
    size = sum(build.size(situation.draft.unfolding.unfolded(side)) for side in claim.args)
    situation.draft.spend(5 * size)
    if size > LONGEST_CLAIM:
        raise Stuck("the claim is too long")
    return argued(situation, claim)


def _at_the_ends(claim: Node, situation: Situation) -> list[Deduction]:
    unfolding = situation.draft.unfolding
    payoffs = [name(unfolding.letters[letter]) for letter in unfolding.obligation.payoffs.split()]
    found: list[Deduction] = []
    for ends in itertools.product((unfolding.low, unfolding.high), repeat=len(payoffs)):
        corner = build.conjunction(*(comparison(x, "==", end) for x, end in zip(payoffs, ends, strict=True)))
        if situation.decide(corner) is not False:
            found += _whole(claim, situation.assuming(corner))
    return found


def _action_by_action(way: Way, size: int, situation: Situation) -> list[Deduction]:
    unfolding, labels = situation.draft.unfolding, list(map(number, range(1, size + 1)))
    situation = reduce(Situation.with_action, labels, situation)
    letters = [name(unfolding.letters[letter]) for letter in unfolding.obligation.actions.split()]
    cases = [
        build.conjunction(*(comparison(letter, "==", label) for letter, label in zip(letters, each, strict=True)))
        for each in itertools.product(labels, repeat=len(letters))
    ]
    if not letters or len(cases) > MOST_CASES:
        raise Stuck("the actions cannot be gone through")
    possible = [case for case in cases if situation.decide(case) is not False]
    situation.draft.covers.append((situation.conditions, build.disjunction(*possible)))
    return [each for case in possible for each in way.deduce(situation.assuming(case))]


def _copying(leaving: str, situation: Situation) -> list[Deduction]:
    """A probability is a sum of chances of copying, or 1 less those of copying peers who play another action.

    So it is enough that no chance is negative, and that the `leaving` terms add up to at most 1.
    """
    unfolding = situation.draft.unfolding
    own, *peers = unfolding.subject.observes.draws
    chances = {peer: call("C", [own, peer, *(other for other in peers if other != peer)]) for peer in peers}
    total = " + ".join(leaving.format(chance=chance, action=peer.action) for peer, chance in chances.items())
    claims = [f"{chances[peers[0]]} >= 0", f"{total} <= 1"]
    return [each for claim in claims for each in argued(situation, unfolding.stated(parse(claim)))]


def _divisors(defined: Node, situation: Situation) -> list[Deduction]:
    unfolding = situation.draft.unfolding
    *observation, action = map(unfolding.scope.read, defined.args)
    seen, _ = unfolding.readings[0].scopes_after(*observation)
    found: list[Deduction] = []
    for update in unfolding.subject.rule.updates.values():
        formula = lettered(seen.given({"i": action}).read(update), situation.taken)
        found += _defined(situation, situation.opened(formula, state=False))
    return list(dict.fromkeys(found))


def _defined(situation: Situation, node: Node) -> Iterator[Deduction]:
    """Why each division, root and logarithm in a formula is defined, where it is reached."""
    needs = None
    if node.op == "div":
        needs = comparison(node.args[1], "!=", build.ZERO)
    elif node.op == "call" and node.value in ("log", "sqrt"):
        needs = comparison(node.args[0], ">" if node.value == "log" else ">=", build.ZERO)
    elif node.op == "pow" and not (node.args[1].op == "number" and node.args[1].value in range(1000)):
        is_root = node.args[1].op == "number" and node.args[1].value > 0
        needs = comparison(node.args[0], ">=" if is_root else ">", build.ZERO)
    if needs and needs.args[0].op != "number":
        yield from argued(situation, needs)
    if node.op == "if":
        test, then, otherwise = node.args
        for here, part in (
            (situation, test),
            (situation.assuming(test), then),
            (situation.assuming(opposite(test)), otherwise),
        ):
            yield from _defined(here, part)
    elif node.op in ("sum", "prod", "max", "min"):
        yield from _defined(*situation.inside(node))
    else:
        for arg in node.args:
            yield from _defined(situation, arg)
