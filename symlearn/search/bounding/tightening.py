"""Looks for tighter bounds than intervals give.

Intervals lose the link between parts: they put x + (1 − x) y, with x and y in [0, 1], between 0 and 2. But rules
are made of probabilities, so such a part is often within 0 and 1, and those bounds are worth a short search.

So a bound is guessed, and not worked out. `_may_be_tighter` says whether intervals may have lost anything, `tightened`
makes the guess, and `_proof` tries these methods on it, in order:

    method          suits
    `shares`        a share or an average, such as exp(qᵢ) / Σ exp(qₖ)
    `any_parts`     arithmetic in which one part occurs twice, as x does above
    `_searched`     anything else but an entry of a vector, by splitting into cases
"""

from __future__ import annotations

from flint import fmpq

from symlearn.kernel.terms import ACTIONS, SIZE, Term
from symlearn.search.bounding import shares
from symlearn.search.bounding.any_parts import for_any_parts
from symlearn.search.bounding.templates import LOCAL_CASES
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Bound, Side
from symlearn.search.cases.splitting import prove
from symlearn.search.lemmas.ruling_out import close_briefly
from symlearn.search.names import is_member
from symlearn.search.parts import ARITHMETIC, has_total, is_constant, parts_of
from symlearn.search.proofs import Proof
from symlearn.search.terms import loops
from symlearn.search.terms.loops import Apart


def tightened(case: Case, term: Term, side: Side, known: Bound | None) -> Bound | None:
    """The bound 0 from below, or 1 from above, if that can be shown and beats `known`, which intervals gave.

    A sum that is at most 1 is also tried against 1/2.
    """

    def at(end: fmpq) -> Bound | None:
        """The bound `end`, if it is tighter than the known one and can be proved."""
        if known is not None and (known.end - end) * side <= 0:  # a side is 1 above, and −1 below
            return known
        proof = _proof(case, term, side, end)
        return known if proof is None else Bound(end, proof)

    if is_constant(term) or not _may_be_tighter(case, term):
        return known
    if side is Side.BELOW:
        return at(fmpq(0))
    if known is None or known.end > 1:
        low = case.methods.bound(case, term, Side.BELOW)
        if low is None or low.end < 0:  # then it is no probability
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
    has_a_divisor = any(arg.op == "inverse" and arg.rational is None for arg in term.args)
    return has_a_divisor or _arguments_share_an_unknown(term)


def _arguments_share_an_unknown(term: Term) -> bool:
    """A loop over the actions counts as reading n."""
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
    return term.op in ("apply", "size", "actions") or (term.op == "variable" and not is_member(term))


def _proof(case: Case, term: Term, side: Side, end: fmpq) -> Proof | None:
    """Seeks a proof of one bound, by each method in turn. Successes and failures are both remembered."""
    goal = side.formula(term, end)
    outcomes = case.world.tightenings.setdefault(goal, [])
    # An outcome is a proof, or else the decisions of a case in which none was found.
    for outcome in outcomes:
        if isinstance(outcome, Proof) and case.has_assumed(outcome):
            return outcome
    decisions = frozenset(formula for level in case.levels() for formula in level.decisions)
    if decisions in outcomes and not has_total(goal):  # what a sum can be depends on the world
        return None
    proof = _by_some_method(case, term, side, end, goal)
    outcomes.append(proof or decisions)
    return proof


def _by_some_method(case: Case, term: Term, side: Side, end: fmpq, goal: Term) -> Proof | None:
    proof = None
    if side is Side.ABOVE and term.op == "sum":
        proof = shares.as_mean(case, term, end)
    if proof is None and side is Side.ABOVE and end == 1:
        proof = shares.as_share(case, term) or shares.as_average(case, term)
    if proof is None and term.op in ARITHMETIC:
        proof = for_any_parts(case, goal)
    if proof is None and term.op != "apply":
        proof = _searched(case, term, goal)
    return proof


def _searched(case: Case, term: Term, goal: Term) -> Proof | None:
    """Proves the goal by a short search, paid for from the budget. Only a sum, or a multiple of one, gets lemmas."""
    factors = term.args if term.op == "mul" else (term,)
    close = close_briefly if any(part.op == "sum" for part in factors) else loops.glance_only
    world = case.world
    # The search gets a small budget of its own, and what it spends is then taken from the real one.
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
