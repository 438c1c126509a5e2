"""Rules are made of probabilities, so a part that intervals do not keep within 0 and 1 often is so. This shows it."""

from __future__ import annotations

from flint import fmpq

from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ACTIONS, SIZE, Term, compare, number
from symlearn.search.bounding import shares
from symlearn.search.bounding.templates import LOCAL_CASES, by_template, hole
from symlearn.search.bounding.typed_signs import unfolded
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.splitting import prove
from symlearn.search.cases.world import Bound, Budget, Side, Stuck
from symlearn.search.lemmas.ruling_out import GLANCE, close_briefly
from symlearn.search.parts import ARITHMETIC, has_total, is_constant, parts_of
from symlearn.search.proofs import Proof, algebra, law, logic
from symlearn.search.terms import loops
from symlearn.search.terms.loops import Apart


def tightened(case: Case, term: Term, side: Side, known: Bound | None) -> Bound | None:
    """`known` is the bound that intervals give."""

    def at(end: fmpq) -> Bound | None:
        if known is not None and (known.end - end) * side <= 0:
            return known
        proof = _proof(case, term, side, end)
        return known if proof is None else Bound(end, proof)

    if is_constant(term) or not _may_be_tighter(case, term):
        return known
    if side is Side.BELOW:
        return at(fmpq(0))
    if (known is None or known.end > 1) and (
        (low := case.world.methods.bound(case, term, Side.BELOW)) is None or low.end < 0
    ):
        return known
    known = at(fmpq(1))
    if term.op == "sum" and known is not None and known.end == 1:
        return at(fmpq(1, 2))
    return known


def _may_be_tighter(case: Case, term: Term) -> bool:
    """Intervals lose nothing on arithmetic whose arguments have no unknown in common."""
    if term.op == "sum":
        return term.args[0] is ACTIONS and _is_weighted(case, term)
    if term.op not in ("add", "mul"):
        return term.op in ("if", "variable", "apply")
    if any(arg.op == "inverse" and arg.rational is None for arg in term.args):
        return True
    seen: set[Term] = set()
    for arg in term.args:
        own = {SIZE if part.op == "actions" else part for part in parts_of(arg) if _is_unknown(part)}
        if not seen.isdisjoint(own):
            return True
        seen |= own
    return False


def _is_weighted(case: Case, total: Term) -> bool:
    """Whether its terms are divided by something, or hold a vector whose own sum the assumptions speak of."""
    weights = {part.value for part in parts_of(*shares.assumed_sums(case)) if part.op == "apply"}
    return any(
        (part.op == "inverse" and part.rational is None) or (part.op == "apply" and part.value in weights)
        for part in parts_of(total)
    )


def _is_unknown(term: Term) -> bool:
    return term.op in ("apply", "size", "actions") or (term.op == "variable" and not term.value.startswith("#"))


def _proof(case: Case, term: Term, side: Side, end: fmpq) -> Proof | None:
    goal = side.formula(term, end)
    outcomes = case.world.tightenings.setdefault(goal, [])
    for outcome in outcomes:
        if isinstance(outcome, Proof) and case.has_assumed(outcome):
            return outcome
    decisions = frozenset(formula for level in case.levels() for formula in level.decisions)
    if decisions in outcomes and not has_total(goal):  # what a sum can be depends on the world
        return None
    proof = shares.as_mean(case, term, end) if side is Side.ABOVE and term.op == "sum" else None
    if proof is None and side is Side.ABOVE and end == 1:
        proof = shares.as_share(case, term) or shares.as_average(case, term)
    if proof is None and term.op in ARITHMETIC:
        proof = _for_any_parts(case, goal)
    if proof is None and term.op != "apply":
        proof = _searched(case, term, goal)
    outcomes.append(proof or decisions)
    return proof


def _for_any_parts(case: Case, goal: Term) -> Proof | None:
    """With each part that is not arithmetic as a variable within its bounds. A sum is also bounded through n."""
    holes: dict[Term, Term] = {}

    def shape(term: Term) -> Term:
        if term.rational is not None or term is SIZE:
            return term
        if term.op in (*ARITHMETIC, "sign"):
            return Term(term.op, tuple(map(shape, term.args)), term.value)
        return holes.setdefault(term, hole(len(holes)))

    general, conditions = shape(goal), {compare(SIZE, ">=", 2): case.proved(compare(SIZE, ">=", 2))}
    for part, variable in holes.items():
        for side in Side:
            if (bound := case.world.methods.bound(case, part, side)) is not None:
                conditions[side.formula(variable, bound.end)] = bound.proof
        if part.op == "sum" and part.args[0] is ACTIONS and (found := _through_size(case, part)):
            conditions[compare(variable, "<=", SIZE * number(found.end))] = found.proof
    return by_template(case, general, conditions, {variable: part for part, variable in holes.items()})


def _through_size(case: Case, whole: Term) -> Bound | None:
    """A bound on every term of a sum over the actions, and the proof that the sum is at most n times that."""
    named, total = [], whole  # each named action's step out of the sum, with the bound on its term
    while (unfolding := unfolded(case, total)) is not None:
        if (bound := case.world.methods.bound(case, unfolding.term.args[0], Side.ABOVE)) is None:
            return None
        named.append((total, unfolding, bound))
        total = unfolding.term.args[1]
    empty, each = loops.is_empty(case, total.args[0]), case.term_bounds.get((total, Side.ABOVE))
    if empty is None and each is None:
        return None
    end = max(bound.end for bound in [*(bound for _, _, bound in named), each] if bound)
    # The sum less n × cap is written as parts that are not positive.
    cap, others = number(end), count(total.args[0])
    gaps, why = [cap * (count(ACTIONS) - SIZE)], [law("total_weight", ACTIONS)]
    for before, unfolding, bound in named:
        (there, rest), counted = unfolding.term.args, count(before.args[0])
        fewer, reasons = loops.take_out(case, counted, rest.args[0].args[-1])
        gaps += [before - unfolding.term, there - number(bound.end), number(bound.end) - cap, -cap * (counted - fewer)]
        why += [unfolding.proof, bound.proof, logic(equal(counted, fewer), *reasons)]
    if empty is not None:
        gaps += [total - 0, -cap * (others - 0)]
        why += [empty, law("over_nothing", total)]
    elif each is not None:
        gaps += [total - Term("add", (number(each.end) * others,)), (number(each.end) - cap) * (others - 0)]
        why += [each.proof, case.proved(compare(others, ">=", 0), plainly=True)]
    return Bound(end, algebra(compare(whole, "<=", SIZE * cap), Term("add", tuple(gaps)), why))


def _searched(case: Case, term: Term, goal: Term) -> Proof | None:
    """By a short search of its own. Only a sum, or a multiple of one, is worth any lemmas."""
    factors = term.args if term.op == "mul" else (term,)
    world, close = case.world, close_briefly if any(part.op == "sum" for part in factors) else loops.glance_only
    budget, allowed = world.budget, min(LOCAL_CASES, world.budget.cases)
    world.budget = Budget(allowed, GLANCE)
    try:
        with world.in_style(tightens=False):
            return prove(case.copy, goal, close)
    except (Split, Stuck, Apart):
        return None
    finally:
        budget.cases -= allowed - world.budget.cases
        world.budget = budget
