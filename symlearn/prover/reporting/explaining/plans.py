"""Chooses what an explanation of an obligation shows, and keeps the first that is found and confirmed."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import FORGONE, TRUE, Node, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining import networks
from symlearn.prover.reporting.explaining.arguing import argued
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.confirming import claims_of, is_confirmed
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.letters import lettered
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.summing import divides_by_cases, with_divisors_summed
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.reporting.illustrations import Illustrated
from symlearn.prover.subject import Subject
from symlearn.records.steps import OURS, Deduction, Explanation, Plan, Sizes, SquarePart
from symlearn.rules.responses import call
from symlearn.search.budget import Stuck
from symlearn.search.worlds import Worlds

T = TypeVar("T")
LONGEST_CLAIM = 12_000  # nodes, with the rule put in
MOST_LABELS = 4
# Work is counted, never timed. Once that for all of a subject is spent, each further explanation gets only the least.
WORK, WORK_IN_ALL, LEAST_WORK = 400_000, 1_200_000, 50_000
Way = tuple[Plan, Callable[[Situation], list[Deduction]]]


@dataclass
class _Shared:
    """What the explanations about one subject share."""

    worlds: Worlds = field(default_factory=Worlds)  # apart from the prover's, whose proofs must not change
    work_left: int = WORK_IN_ALL


_SHARED: WeakKeyDictionary[Subject, _Shared] = WeakKeyDictionary()


def explained(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    """None if no proof is found that is short enough to read."""
    return _unless_it_fails(partial(_explained, subject, obligation, sizes), obligation)


def restated(subject: Subject, equation: Obligation) -> Node | None:
    """The left side of an equation with the rule put in, and the author's definitions left under their names.

    None if it has none of them, or if the kernel does not confirm the result.
    """
    return _unless_it_fails(partial(_restated, subject, equation), equation)


def with_totals_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    """A proposal for the left side of an equation, with each divisor that adds up cases, as tomorrow's total does,
    at its value. None if no divisor gets shorter. The caller has to confirm it.
    """
    return _unless_it_fails(partial(_with_totals_worked_out, subject, equation), equation)


def _unless_it_fails(work: Callable[[], T | None], obligation: Obligation) -> T | None:
    """What is explained has been proved already, so a fault here costs only the explanation.

    That the kernel rejects a step is another matter: the search that made it also makes the verdicts.
    """
    try:
        return work()
    except Rejected as error:
        raise InternalError(f"the kernel rejected a step in explaining that {obligation.title}: {error}") from error
    except InternalError:
        raise
    except Exception as error:
        if "SYMLEARN_DEBUG" in os.environ and not isinstance(error, Stuck):
            raise
        return None


def _restated(subject: Subject, equation: Obligation) -> Node | None:
    assert equation.tree is not None and equation.premise is not None
    unfolding, rule = Unfolding(subject, equation), subject.rule
    draft, sizes = Draft(unfolding, LEAST_WORK), Sizes(rule.actions or 2, rule.actions)
    situation, quantity = _start(draft, TRUE, sizes), unfolding.stated(equation.tree.args[0])
    formula = lettered(settled(situation, unfolding.unfolded(quantity)), situation.taken)
    kept = {node.value for node in formula.walk() if unfolding.is_kept(node)} - {"sigma"}
    is_renamed = any(old != new for old, new in unfolding.letters.items())
    if not kept or not kept <= rule.definitions.keys() or is_renamed:
        return None
    claims = claims_of(draft, unfolding.stated(equation.premise), [situation.deduction(quantity, "==", formula)])
    return formula if all(is_confirmed(subject, sizes, each, Worlds()) for each in claims) else None


def _with_totals_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    assert equation.tree is not None
    formula, rule = equation.tree.args[0], subject.rule
    if not any(map(divides_by_cases, formula.walk())):
        return None
    start = _start(Draft(Unfolding(subject, equation), LEAST_WORK), TRUE, Sizes(rule.actions or 2, rule.actions))
    found = with_divisors_summed(start, formula)
    return found if build.size(found) < build.size(formula) else None


def _explained(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    if "definite" in obligation.reads or subject.labels.largest > MOST_LABELS:
        return None
    unfolding, shared = Unfolding(subject, obligation), _SHARED.setdefault(subject, _Shared())
    premise = unfolding.stated(obligation.premise) if obligation.premise else TRUE
    if "v" in obligation.reads and not obligation.in_rule_names:  # a claim in the rule's names is not given its range
        premise = build.conjunction(premise, *map(unfolding.stated, subject.range_of("v")))
    work = max(min(WORK, shared.work_left), LEAST_WORK)  # for all the plans together
    for plan, deduce in _ways(unfolding):
        draft = Draft(unfolding, work)
        try:
            deductions = deduce(_start(draft, premise, sizes))
        except Stuck:
            continue
        finally:
            shared.work_left -= work - draft.work_left
            work = max(draft.work_left, LEAST_WORK)
        if all(is_confirmed(subject, sizes, each, shared.worlds) for each in claims_of(draft, premise, deductions)):
            letters = tuple(unfolding.letters.items())
            return Explanation(plan, tuple(deductions), letters, unfolding.definitions_in(deductions))
    return None


def _start(draft: Draft, premise: Node, sizes: Sizes) -> Situation:
    """What the scope and the premise say."""
    unfolding = draft.unfolding
    subject, obligation = unfolding.subject, unfolding.obligation
    rule, source, low, high = subject.rule, subject.observes, unfolding.low, unfolding.high
    texts = [f"n >= {sizes.least}", *([f"n <= {sizes.most}"] if sizes.most else [])]
    if "sigma" in rule.distributions and not rule.model.holds.pinned:
        texts.append("all(sigma[k] > 0 for k in actions)")
    if "p" in rule.distributions | source.variables.keys():
        texts.append("all(p[k] >= 0 for k in actions)")
    if subject.environments.bounded:
        texts += [f"lo <= {letter} <= hi" for letter in obligation.payoffs.split()]
        vectors = ["pi"] if "pi" in obligation.reads or source.means else []
        vectors += [FORGONE] if FORGONE in obligation.reads and source.forgone else []
        texts += [f"all(lo <= {word}[k] <= hi for k in actions)" for word in vectors]
    texts += [f"0 <= {letter} <= 1" for letter in obligation.chances.split()]
    scope = [unfolding.unfolded(unfolding.stated(parse(text))) for text in texts]
    actions = [name(unfolding.letters[letter]) for letter in obligation.actions.split()]
    labels = [number(label) for label in range(1, subject.labels.largest + 1) if label <= 2 or rule.actions]
    found = Situation(draft).knowing(*scope, comparison(low, "<", high), *unfolding.assumptions())
    for action in (*labels, *actions):
        found = found.with_action(action)
    found = found.knowing(_in_full(unfolding, premise))
    return replace(found, general=frozenset(found.known))


def _in_full(unfolding: Unfolding, formula: Node) -> Node:
    """A condition with the rule put in, which may be that the assumptions are kept."""
    if formula.op == "compare" and formula.args[0].value == OURS + "keeps_assumptions":
        observation = map(unfolding.scope.read, formula.args[0].args)
        return lettered(unfolding.readings[0].assumptions_after(*observation), unfolding.taken)
    return unfolding.unfolded(formula)


def _ways(unfolding: Unfolding) -> Iterator[Way]:
    subject, obligation = unfolding.subject, unfolding.obligation
    assert obligation.tree is not None
    if isinstance(obligation, Illustrated):
        if all(isinstance(each.name, SquarePart) for each in obligation.illustrations) and obligation.illustrations:
            yield Plan.SQUARES, partial(networks.squares, obligation)
        elif obligation.illustrations:
            yield Plan.LINKS, networks.links
        return
    claim = unfolding.stated(obligation.tree)
    first = claim.args[0] if claim.op == "compare" and not obligation.in_rule_names else TRUE
    word = first.value.removeprefix(OURS) if first.op == "call" else ""
    if word == "updates_defined":
        yield Plan.DIVISORS, partial(_divisors, first)
        return
    if word == "keeps_assumptions":
        yield Plan.CLAIM, lambda situation: argued(situation, _in_full(unfolding, claim))
        return
    only_copies = all(rule.model.response.only_observed for rule in subject.rules)
    if word in ("F", "G") and only_copies and claim.args[1] == build.ZERO and first.args[-1].op == "name":
        if claim.value == "==":
            yield Plan.ONLY_COPIES, lambda situation: []
        elif claim.value == ">=" and len(subject.rules) == 1 and word == "F" and subject.observes.peers <= 2:
            yield Plan.COPYING, partial(_copying, "{chance}")
            yield Plan.COPYING, partial(_copying, "({chance} if i != {action} else 0)")
    yield Plan.CLAIM, partial(_whole, claim)
    if obligation.payoffs and (obligation.at_ends or subject.environments.ends_only):
        yield Plan.AT_ENDS, partial(_at_the_ends, claim)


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
