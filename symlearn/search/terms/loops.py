"""Loops over a set: what sums, maxima and `all` have in common.

The named actions are taken out one by one, so with i named, Σₖ t(k) is t(i) plus a sum over the rest. That is
worked out for one generic member, in as many cases as its term needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel import laws
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import FALSE, TRUE, ZERO, Term, compare, instance, loop, member, negation
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact, Outcome, Truth, Unfolding, facts_of
from symlearn.search.cases.signs import NOT_ZERO, flipped
from symlearn.search.cases.splitting import Tree, explore, generic, generic_element, leaves, prove_on
from symlearn.search.parts import is_subset
from symlearn.search.proofs import Impossible, Proof, contradiction, generalised, law, logic

T = TypeVar("T")


class Apart(Exception):
    """A loop's body asks whether its variable is a certain action, so that action is taken out of the loop first."""

    def __init__(self, element: Term, action: Term) -> None:
        self.element, self.action = element, action


def glance_only(case: Case) -> Proof:
    """Closes a case by one short question to the solver, or raises `Stuck`."""
    if (proof := case.methods.glance(case)) is None:
        raise Stuck("a step that it relies on could not be shown")
    return proof


def over_generic(case: Case, among: Term, work: Callable[[Case], T]) -> Tree[T]:
    """Does the work in each case of a set's generic member.

    Raises `Apart` rather than split on whether the generic member is another that is known.
    """

    def guarded(inner: Case) -> T:
        try:
            return work(inner)
        except Split as split:
            other = _member_compared(case, split.formula) if among.op == "actions" else None
            if other is not None:
                raise Apart(generic_element(case), other) from None
            raise

    return explore(lambda: generic(case, among), guarded)


def _member_compared(case: Case, formula: Term) -> Term | None:
    """The known member m, not a named action, if the formula says that the generic member is not m."""
    element, poly = generic_element(case), case.ring.signed_by(formula)
    if poly is None or element not in poly.atoms or formula.value != NOT_ZERO:
        return None
    for other, membership in case.every_member():
        gap = case.ring.variable(element) - case.ring.variable(other)
        if is_subset(membership.among, case.world.rest) and case.ring.poly(gap) is poly:
            return other
    return None


def next_named(case: Case, among: Term) -> Term | None:
    """The first named action that a set still holds. They are taken out in order."""
    named = case.world.named
    return named[len(among.args)] if among.op == "actions" and len(among.args) < len(named) else None


def leaves_out_a_witness(case: Case, among: Term) -> bool:
    """Whether a set leaves out more than the named actions: a witness, or the member of an outer loop."""
    return among.op == "actions" and len(among.args) > len(case.world.named)


def take_out(case: Case, looping: Term, action: Term) -> tuple[Term, list[Proof]]:
    """The loop as its part at one action and a loop over the others, with the reasons why the two are equal."""
    why = [case.proved(member(action, looping.args[0])), law("take_out", looping, action)]
    return laws.taken_out(looping, action), why


def is_empty(case: Case, among: Term) -> Proof | None:
    """A proof that the set is empty, if the case plainly says so."""
    signs, _ = case.signs_of(count(among))
    return case.proved(equal(count(among), 0)) if signs == IS_ZERO else None


def apart_action(case: Case, among: Term, apart: Apart) -> Term:
    """The action to take out of a loop. Two witnesses may be one action, which is settled first."""
    if apart.element is not generic_element(case) or not case.truth(member(apart.action, among)).holds:
        raise Stuck("two actions that a loop leaves out may be one")
    return apart.action


def numeric(case: Case, looping: Term, over_rest: Callable[[Case, Term], Outcome]) -> Outcome:
    """Works out a sum or a maximum. `over_rest` does so once no named action is left in its set."""
    among = looping.args[0]
    action = next_named(case, among)
    if action is not None:
        return _taken_apart(case, looping, action)
    facts: tuple[Fact, ...] = ()
    if (empty := is_empty(case, among)) is not None:
        is_zero = logic(lambda: equal(looping, 0), empty, law("over_nothing", looping))
        # A sum that leaves out w is written as the sum with w, less its term t(w), so that it cancels against other
        # sums. A plain 0 would lose that link: the sum with w would stay an atom, not known to be t(w). The coarse
        # style keeps the link, since its tries are brief, with only the cheap lemmas to make up for a lost one.
        must_cancel = looping.op == "sum" and leaves_out_a_witness(case, among) and case.world.style.coarse
        if not must_cancel:
            return Unfolding(ZERO, is_zero)
        facts = (Fact(equal(looping, 0), is_zero),)
    try:
        outcome = _remembered(case, looping, over_rest)
    except Apart as apart:
        return _taken_apart(case, looping, apart_action(case, among, apart))
    if isinstance(outcome, Unfolding):
        return outcome._replace(facts=outcome.facts + facts)
    return outcome + facts


def _taken_apart(case: Case, looping: Term, action: Term) -> Unfolding:
    term, why = take_out(case, looping, action)
    return Unfolding(term, logic(lambda: equal(looping, term), *why))


def _remembered(case: Case, looping: Term, over_rest: Callable[[Case, Term], Outcome]) -> Outcome:
    """Reuses what another case found for the loop, if this case has all the hypotheses that it rests on."""
    known = case.world.loops.setdefault((looping, len(case.every_universal())), [])
    for outcome in known:
        proofs = [fact.proof for fact in facts_of(outcome)]
        if isinstance(outcome, Unfolding):
            proofs.append(outcome.proof)
        if all(map(case.has_assumed, proofs)):
            return outcome
    outcome = over_rest(case, looping)
    known.append(outcome)
    return outcome


def require_a_case(case: Case, among: Term, tree: Tree[T]) -> None:
    """Where no member is possible and the set is not empty, the outer case cannot occur."""
    if next(leaves(tree), None) is None:
        element = generic_element(case)
        nothing = generalised(prove_on(tree, FALSE, glance_only), element, among)
        some, found = some_member(case, among)
        raise contradiction(nothing, found, law("specialise", loop("all", among, element, FALSE), some))


@contextmanager
def generic_member(case: Case, among: Term) -> Iterator[Case]:
    """The case of a generic member, for work that makes no split."""
    try:
        yield generic(case, among)
    except Impossible as impossible:
        require_a_case(case, among, impossible.proof)


def some_member(case: Case, among: Term) -> tuple[Term, Proof]:
    """A member of a set that is not empty, with the proof that it is one."""
    existential = Term("any", (among, TRUE))
    found = Term("witness", (existential,))
    why = case.proved(compare(count(among), "!=", 0)), law("witness", existential)
    return found, logic(member(found, among), *why)


def quantifier(case: Case, universal: Term) -> Truth:
    """Decides an `all`."""
    among = universal.args[0]
    if (action := next_named(case, among)) is None:
        if (empty := is_empty(case, among)) is not None:
            return Truth(True, logic(universal, empty, law("over_nothing", universal)))
        try:
            return _for_the_rest(case, universal)
        except Apart as apart:
            action = apart_action(case, among, apart)
    formula, why = take_out(case, universal, action)
    holds, proof = case.truth(formula)
    return Truth(holds, logic(universal if holds else negation(universal), proof, *why))


def _for_the_rest(case: Case, universal: Term) -> Truth:
    """Decides an `all` by its generic member. If that may go either way, the `all` itself is split on."""
    among, element = universal.args[0], generic_element(case)
    body = instance(universal, element)
    tree = over_generic(case, among, lambda inner: inner.truth(body).holds)
    outcomes = {leaf.result for _, leaf in leaves(tree)}
    if False not in outcomes:
        return Truth(True, generalised(prove_on(tree, body, glance_only), element, among))
    if True in outcomes or not case.truth(compare(count(among), "!=", 0)).holds:
        raise Split(universal)
    never = generalised(prove_on(tree, negation(body), glance_only), element, among)
    some, found = some_member(case, among)
    instances = (law("specialise", each, some) for each in (universal, loop("all", among, element, negation(body))))
    return Truth(False, logic(negation(universal), never, found, *instances))


def plain_condition(case: Case, formula: Term) -> Term:
    """The formula of a split, written the same in every ring."""
    if formula.op != "sign":
        return formula
    poly = case.ring.written[formula.args[0]]
    signs = formula.value if poly.lead > 0 else flipped(formula.value)
    return Term("sign", (poly.standard_term(),), signs)
