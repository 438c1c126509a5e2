"""Sums and expectations. Each is written as a combination of simpler sums, which are atoms.

With the action i named, Σₖ σₖ (a xₖ + b) is worked out in these steps:

1. `loops` takes i out. That leaves σᵢ (a xᵢ + b), and a sum over the rest.
2. The term is worked out for a generic member k of the rest, in as many cases as it needs. Here one is enough.
3. If the term keeps to one side of 0 in all those cases, so does the sum, and the case learns that.
4. `pieces` writes the term as a × σₖ xₖ + b × σₖ, where a and b are free of k.
5. So the sum over the rest is a Σ σₖ xₖ + b Σ σₖ. The sum of a single piece is an atom, and is called *canonical*.

An expectation is a sum over the payoffs that an action draws, and takes the same steps but the first.
"""

from __future__ import annotations

import contextlib

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ACTIONS, ONE, SIZE, Signs, Term, compare, has_sign, instance, loop
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact, Outcome, Unfolding, facts_of
from symlearn.search.cases.signs import MIXED
from symlearn.search.cases.splitting import Closer, Tree, generic_element, leaves, prove_on
from symlearn.search.names import HOLE
from symlearn.search.proofs import added_up, algebra, law, logic
from symlearn.search.terms import loops, pieces
from symlearn.search.terms.loops import Apart, glance_only, over_generic


def total(case: Case, term: Term) -> Outcome:
    """Works out a sum or an expectation."""
    among, body = term.args
    if among.op == "draws":  # the action is written plainly, so that E(x, x=i + 0) is E(x, x=i)
        (action,) = among.args
        plain = case.plain(action)
        if plain is not action:
            return case.congruent(Term("sum", (Term("draws", (HOLE,)), body)), action, plain)
    if body is ONE:
        return _count(case, term)
    if among.op == "draws" or len(among.args) == len(case.world.named):  # lemmas are about such sums only
        _note_for_lemmas(case, term)
    if among.op == "draws" and body.op == "bound":  # the mean E(x) is an atom as it stands
        case.world.canonical.add(term)
        return ()
    return loops.numeric(case, term, _over_the_rest)


def _note_for_lemmas(case: Case, term: Term) -> None:
    case.lemma_notes.worked_out_with[term] = len(case.every_universal())
    # A sum that is first met after the solver was asked comes from a lemma, and a canonical one is a piece.
    is_in_statement = not case.lemma_notes.has_asked and term not in case.world.canonical
    case.lemma_notes.sums.setdefault(term, is_in_statement)


def reconsider(case: Case, term: Term, universals: int) -> None:
    """Works a sum out again, if fewer than this many facts about every member were known the first time."""
    if case.lemma_notes.worked_out_with.get(term, universals) < universals:
        with contextlib.suppress(Split, Apart):
            outcome = total(case, term)
            if isinstance(outcome, Unfolding):
                case.learn(equal(term, outcome.term), outcome.proof)
            for fact in facts_of(outcome):
                case.learn(*fact)


def _count(case: Case, term: Term) -> Unfolding:
    """Works out the sum of 1: n for all actions, less 1 for each that is left out; and 1 for draws."""
    among = term.args[0]
    if among is ACTIONS or among.op == "draws":
        return Unfolding(SIZE if among is ACTIONS else ONE, law("total_weight", among))
    element = generic_element(case)
    positive = added_up(algebra(compare(ONE, ">=", 0), ONE, ()), element, among)
    fact = Fact(compare(term, ">=", 0), logic(compare(term, ">=", 0), positive))
    return _put_back(case, term)._replace(facts=(fact,))


def _put_back(case: Case, term: Term) -> Unfolding:
    """Writes a sum that leaves an action out as the sum that has it, less its term there. It undoes `take_out`."""
    *others, action = term.args[0].args
    whole = Term("sum", (Term("actions", tuple(others)), term.args[1]))
    split, why = loops.take_out(case, whole, action)
    at_action, _ = split.args
    known, rest = equal(whole, split), whole - at_action
    return Unfolding(rest, algebra(equal(term, rest), -known.args[0], [logic(known, *why)]))


def _over_the_rest(case: Case, term: Term) -> Outcome:
    """Works out a sum whose set holds no named action: as its pieces, or as an atom if it is one piece."""
    among, element = term.args[0], generic_element(case)
    body = instance(term, element)
    tree = over_generic(case, among, lambda inner: inner.reduced_value(body))
    loops.require_a_case(case, among, tree)
    facts = signs_of_sum(case, term, tree)
    if term not in case.world.canonical:
        try:
            unfolding = _in_pieces(case, term, tree)
        except OutOfWork:
            raise
        except Stuck:  # then it is left whole
            unfolding = None
        if unfolding is not None:
            return unfolding._replace(facts=facts)
        case.world.canonical.add(term)
    if loops.leaves_out_a_witness(case, among):  # only a sum over all the rest is an atom, so that the two cancel
        return _put_back(case, term)._replace(facts=facts)
    return facts


def signs_of_sum(case: Case, term: Term, tree: Tree[Ratio]) -> tuple[Fact, ...]:
    """The fact that a sum keeps to one side of 0, if its generic term does in every leaf of the tree."""
    body = instance(term, generic_element(case))
    signs = frozenset().union(*(leaf.case.signs_of(body).signs for _, leaf in leaves(tree)))
    return () if signs >= MIXED else (signed_sum(case, term, signs, tree, glance_only),)


def signed_sum(case: Case, term: Term, signs: Signs, tree: Tree[Ratio], close: Closer) -> Fact:
    """The fact that a sum has the signs that its generic term has in every leaf of the tree."""
    among, element = term.args[0], generic_element(case)
    proof = added_up(prove_on(tree, has_sign(instance(term, element) - 0, signs), close), element, among)
    if 0 not in signs and 0 not in case.signs_of(count(among)).signs:
        strict = has_sign(term - 0, signs)
        return Fact(strict, logic(strict, case.proved(compare(count(among), "!=", 0)), proof))
    weak = has_sign(term - 0, signs | IS_ZERO)  # the set may be empty
    return Fact(weak, logic(weak, proof))


def _in_pieces(case: Case, term: Term, tree: Tree[Ratio]) -> Unfolding | None:
    """Unfolds a sum into multiples of its pieces. None where it is one piece already."""
    among, element = term.args[0], generic_element(case)
    parts = pieces.of_generic_term(case, tree, element)
    sums = [loop("sum", among, element, part.piece) for part in parts]
    if sums == [term] and parts[0].coefficient is ONE:
        return None
    if term in sums:
        raise Stuck("a sum is one of its own pieces")
    case.world.canonical.update(each for each in sums if case.home(each.free) is case)

    # The pieces are only a proposal. The equation is proved for the generic member in each case, and then added up.
    pointwise = equal(instance(term, element), Term("add", tuple(part.coefficient * part.piece for part in parts)))
    proof = added_up(prove_on(tree, pointwise, glance_only), element, among)
    result = Term("add", tuple(part.coefficient * each for part, each in zip(parts, sums, strict=True)))
    return Unfolding(result, logic(lambda: equal(term, result), proof))
