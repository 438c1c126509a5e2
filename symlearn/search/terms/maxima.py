"""The largest term of a loop. It is an atom, with the facts that it bounds every term and is one of them.

A maximum may have a filter, as in max(cₖ for k in actions if σₖ > 0). A member that passes it is said to *count*.
If none does, the kernel's maximum is 0.
"""

from __future__ import annotations

from symlearn.kernel import laws
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import (
    ANY,
    FALSE,
    TRUE,
    ZERO,
    Signs,
    Term,
    both,
    either,
    has_sign,
    implies,
    instance,
    loop,
    negation,
    number,
)
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact, Outcome, Unfolding
from symlearn.search.cases.splitting import Leaf, Tree, generic_element, leaves, prove_on
from symlearn.search.proofs import Proof, algebra, assumed, discharged, generalised, law, logic
from symlearn.search.terms.loops import glance_only, numeric, over_generic, plain_condition

LANDMARKS = (0, 1, -1)  # a maximum is compared with these as soon as it is met


def maximum(case: Case, largest: Term) -> Outcome:
    return numeric(case, largest, _maximum_of_the_rest)


def _candidate(largest: Term, element: Term) -> tuple[Term, Term]:
    """The maximum's term at a member, and the condition under which that member counts."""
    return instance(largest, element), instance(largest, element, 2)


def _maximum_of_the_rest(case: Case, largest: Term) -> Outcome:
    """Rewrites a maximum in a standard way, so that equal ones are one atom; or gives that atom's facts."""
    among, element = largest.args[0], generic_element(case)
    term, counts = _candidate(largest, element)

    def value_if_it_counts(inner: Case) -> Term | None:
        return inner.plain(term) if inner.truth(counts).holds else None

    tree = over_generic(case, among, value_if_it_counts)
    if largest not in case.world.canonical:
        value, condition = _as_choices(case, tree)
        plain = loop("max", among, element, value or ZERO, condition)
        if case.home(plain.free) is case:
            case.world.canonical.add(plain)
        if plain is not largest:
            alike = negation(laws.same_maximum(largest, plain).args[0])  # the law's condition, on every member
            proof = generalised(prove_on(tree, instance(alike, element), glance_only), element, among)
            return Unfolding(plain, logic(equal(largest, plain), proof, law("same_maximum", largest, plain)))
    return _facts_of_the_atom(case, largest, tree)


def _facts_of_the_atom(case: Case, largest: Term, tree: Tree[Term | None]) -> tuple[Fact, ...]:
    """The law of the maximum, and the side of each landmark that all its terms keep to."""
    term, counts = _candidate(largest, generic_element(case))
    candidates = [leaf.case for _, leaf in leaves(tree) if leaf.result is not None]
    facts = []
    for landmark in LANDMARKS:
        signs = frozenset().union(*(inner.signs_of(term - landmark).signs for inner in candidates))
        if signs and signs != ANY:
            each = prove_on(tree, implies([counts], has_sign(term - landmark, signs)), glance_only)
            facts.append(as_its_terms(case, largest, number(landmark), signs, each))
    return (*facts, Fact(laws.maximum(largest), law("maximum", largest)))


def as_its_terms(case: Case, largest: Term, end: Term, signs: Signs, each: Proof) -> Fact:
    """Unless no member counts, the maximum lies on the side of a number that `each` shows for every term."""
    among, element = largest.args[0], generic_element(case)
    term, counts = _candidate(largest, element)
    universal = loop("all", among, element, implies([counts], has_sign(term - end, signs)))
    none_or_attained = laws.maximum(largest).args[1]  # no member counts, or the maximum is the term of one
    none, attained = none_or_attained.args
    some, found = negation(none), Term("witness", (attained,))
    there = instance(largest, found)
    why = assumed(some), law("maximum", largest), law("witness", attained)
    equation = logic(equal(largest, there), *why)
    for_all = generalised(each, element, among)
    sided = logic(has_sign(there - end, signs), *why, for_all, law("specialise", universal, found))
    goal = has_sign(largest - end, signs)
    proof = algebra(goal, (largest - there) + (there - end), [equation, sided])
    return Fact(implies([some], goal), discharged(proof, some))


def _as_choices(case: Case, tree: Tree[Term | None]) -> tuple[Term | None, Term]:
    """Writes a tree out, with an `if` for each fork: the term of a member, and the condition under which it counts."""
    if isinstance(tree, Proof):
        return None, FALSE
    if isinstance(tree, Leaf):
        return tree.result, FALSE if tree.result is None else TRUE
    sides = [side for side in (tree.if_true, tree.if_false) if next(leaves(side), None)]
    if not sides:
        return None, FALSE
    if len(sides) == 1:
        return _as_choices(case, sides[0])
    (first, if_true), (second, if_false) = (_as_choices(case, side) for side in sides)
    test = plain_condition(case, tree.formula)
    value = first or second  # a side on which no member counts has no value, and needs none
    if first and second and first is not second:
        value = Term("if", (test, first, second))
    if if_true is if_false:
        return value, if_true
    return value, either(both(test, if_true), both(negation(test), if_false))
