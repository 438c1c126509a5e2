"""Lines for a derivation: the definition of f in the author's names, and the working from there to its closed form.

Each function takes an equation, and rewrites its left side.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import BINDERS, TRUE, Node, free_names, index, name
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.algebra import indicator
from symlearn.prover.reporting.explaining.conditions import opposite
from symlearn.prover.reporting.explaining.confirming import claims_of, is_confirmed
from symlearn.prover.reporting.explaining.draft import LEAST_WORK, Draft
from symlearn.prover.reporting.explaining.faults import unless_it_fails
from symlearn.prover.reporting.explaining.letters import reads
from symlearn.prover.reporting.explaining.premises import first_situation, premise_of
from symlearn.prover.reporting.explaining.rewriting import shortest
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.splitting import BySigns, outside_loops, pressing, splits_of
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.subject import Subject
from symlearn.records.steps import Sizes
from symlearn.search.worlds import Worlds

MUCH_SHORTER = 0.8  # of a formula's size
Rewriting = Callable[[Situation, Node], Node]


def restated(subject: Subject, equation: Obligation) -> Node | None:
    """With the rule put in, and the author's definitions left under their names.

    None if it has none of them, or if the kernel does not confirm the result.
    """
    return unless_it_fails(partial(_restated, subject, equation), equation)


def with_totals_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    """With the value of each divisor that adds up cases, as tomorrow's total does. The caller has to confirm it."""
    if not any(map(_divides_by_cases, _left_side(equation).walk())):
        return None
    return unless_it_fails(partial(_if_shorter, _with_divisors_summed, subject, equation), equation)


def with_terms_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    """With the term of each sum or expectation simplified. The caller has to confirm it."""
    return unless_it_fails(partial(_if_changed, partial(_each_term, _simplified), subject, equation), equation)


def with_one_case_for_all(subject: Subject, equation: Obligation) -> Node | None:
    """With each term as it is in its first case. The caller has to confirm it, since the cases may not agree."""
    return unless_it_fails(partial(_if_shorter, partial(_each_term, _in_its_first_case), subject, equation), equation)


def _left_side(equation: Obligation) -> Node:
    assert equation.tree is not None
    return equation.tree.args[0]


def _every_size(subject: Subject) -> Sizes:
    return Sizes(subject.rule.actions or 2, subject.rule.actions)


def _start(subject: Subject, equation: Obligation) -> Situation:
    return first_situation(Draft(Unfolding(subject, equation), LEAST_WORK), TRUE, _every_size(subject))


def _restated(subject: Subject, equation: Obligation) -> Node | None:
    situation = _start(subject, equation)
    unfolding = situation.draft.unfolding
    quantity = unfolding.stated(_left_side(equation))
    formula = lettered(settled(situation, unfolding.unfolded(quantity)), situation.taken)
    kept = {node.value for node in formula.walk() if unfolding.is_kept(node)} - {"sigma"}
    is_renamed = any(old != new for old, new in unfolding.letters.items())
    if not kept or not kept <= subject.rule.definitions.keys() or is_renamed:
        return None
    links = claims_of(situation.draft, premise_of(unfolding), [situation.deduction(quantity, "==", formula)])
    return formula if all(is_confirmed(subject, _every_size(subject), each, Worlds()) for each in links) else None


def _if_shorter(rewrite: Rewriting, subject: Subject, equation: Obligation) -> Node | None:
    found = _if_changed(rewrite, subject, equation)
    return found if found and build.size(found) < build.size(_left_side(equation)) else None


def _if_changed(rewrite: Rewriting, subject: Subject, equation: Obligation) -> Node | None:
    formula = _left_side(equation)
    found = rewrite(_start(subject, equation), formula)
    return found if found != formula else None


def _divides_by_cases(node: Node) -> bool:
    """Whether a quotient's divisor has a sum with a choice in its terms, such as Σₖ (vₖ + (x if k = j else 0))."""
    sums = (part for part in node.args[1].walk() if part.op == "sum") if node.op == "div" else ()
    return any(part.op == "if" for each in sums for part in each.walk())


def _with_divisors_summed(situation: Situation, node: Node) -> Node:
    """Each such divisor gives way to its value, if that is shorter."""
    if _divides_by_cases(node):
        top, bottom = node.args
        value = shortest(Reader(situation), settled(situation, bottom))
        return node.with_args([top, min(bottom, lettered(value, situation.taken), key=build.size)])
    if node.op == "sum":
        situation = situation.with_action(name(node.value))
    return node if node.op == "root" else node.with_args(_with_divisors_summed(situation, arg) for arg in node.args)


def _each_term(rewrite: Rewriting, situation: Situation, node: Node) -> Node:
    """Rewrites the body of each innermost sum or expectation."""
    if node.op == "root":
        return node
    if node.op == "sum":
        situation = situation.with_action(name(node.value))
    if node.op not in ("sum", "mean") or _has_a_loop_on(node.args[0], node.value):
        args = [_each_term(rewrite, situation, arg) for arg in node.args]
        return node if args == list(node.args) else _with_its_sign_out(node.with_args(args))
    body, last = node.args
    _keep_brackets(situation, body)
    if (term := rewrite(situation, body)) == body:
        return node
    return _with_its_sign_out(node.with_args([lettered(term, {*situation.taken, *free_names(body)}), last]))


def _with_its_sign_out(node: Node) -> Node:
    """Σⱼ (−vⱼ) becomes −Σⱼ vⱼ, and a (−b) becomes −a b."""
    if node.op in ("sum", "mean") and build.is_negative(node.args[0]):
        return build.neg(node.with_args([build.neg(node.args[0]), node.args[1]]))
    return build.arithmetic(node.op, node.args) or node


def _simplified(situation: Situation, term: Node) -> Node:
    """Factored, where that is much shorter: pⱼ ((a + b πᵢ) − (a + b πⱼ)) becomes b pⱼ (πᵢ − πⱼ)."""
    in_shares = _with_shares(situation, term)
    simpler = shortest(Reader(situation), in_shares)
    if in_shares != term:
        return simpler if build.size(simpler) < build.size(in_shares) else term
    return simpler if build.size(simpler) <= MUCH_SHORTER * build.size(term) else _case_by_case(situation, term)


def _case_by_case(situation: Situation, term: Node) -> Node:
    """(σᵢ + a if x > h else σᵢ − b) − σᵢ becomes a 1{x > h} − b 1{x ≤ h}. A term with other cases stays as it is."""
    tests = set(pressing(term))
    if len(tests) != 1 or (test := tests.pop()).value not in ("<", "<=", ">", ">="):
        return term
    if free_names(test).isdisjoint(["pi", *situation.draft.unfolding.subject.observes.payoffs]):  # it is only a factor
        return term
    cases = {way: situation.assuming(way) for way in (test, opposite(test))}
    terms = (build.mul(shortest(Reader(case), settled(case, term)), indicator(way)) for way, case in cases.items())
    return build.add(*terms)


def _in_its_first_case(situation: Situation, term: Node) -> Node:
    """(x − y if x > y else 0) − (y − x if y > x else 0) becomes x − y, which it is where x > y. Ties are avoided."""
    while ways := next(splits_of(Reader(situation), [term], BySigns.NEVER), None):
        situation = situation.assuming(next((way for way in ways if way.value in ("<", ">")), ways[0]))
        term = settled(situation, term)
    return shortest(Reader(situation), term)


def _has_a_loop_on(body: Node, letter: str) -> bool:
    """Whether a loop goes on inside the body. A total that does not read the letter is only a number there."""
    return any(part.op == "mean" or (part.op == "sum" and reads(part, letter)) for part in body.walk())


def _keep_brackets(situation: Situation, body: Node) -> None:
    """A factor that the author typed as a bracket is to be written her way."""
    algebra = situation.algebra
    for bracket in (part for part in outside_loops(body) if part.op == "add" and part != body):
        top, bottom = algebra.value(bracket)
        if bottom.is_one():
            algebra.written.setdefault(str(top), [bracket])


def _with_shares(situation: Situation, body: Node) -> Node:
    """Writes σᵢ Σₖ vₖ for the weight vᵢ, if the rule chooses i with the probability vᵢ / Σₖ vₖ."""
    if situation.draft.rule.model.holds.chosen is None:
        return body
    share = index("sigma", name("i"))
    choice = situation.opened(situation.draft.unfolding.unfolded(share), state=True)
    if choice.op != "div" or choice.args[0].op != "index":
        return body
    weight, total = choice.args

    def in_shares(node: Node) -> Node:
        if (node.op, node.value) == ("index", weight.value):
            return build.mul(index("sigma", *node.args), total)
        return node if node.op in ("root", *BINDERS) else node.with_args(map(in_shares, node.args))

    return in_shares(body)
