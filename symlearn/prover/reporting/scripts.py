"""The real arithmetic of a theorem's proof, as SMT-LIB scripts that must all be unsatisfiable.

A step `by_solver` gives the query that the kernel wrote. A step `by_algebra` makes two claims, an identity and a sign,
which are far easier for a solver apart than together. For the goal σ − σ x ≥ 0, the identity is that this equals
σ (1 − x), and the sign is that p0 > 0 and p1 ≥ 0 give p0 p1 ≥ 0. Many such claims share a script.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symlearn.kernel.facts import Facts
from symlearn.kernel.solver import RELATIONS, Query
from symlearn.kernel.terms import ANY, Signs, Term, sides
from symlearn.kernel.theorems import Theorem
from symlearn.language.syntax import SIGNS
from symlearn.prover.reporting import smtlib
from symlearn.prover.reporting.identities import Identities
from symlearn.prover.reporting.term_kinds import is_arithmetic
from symlearn.prover.reporting.transcripts import steps_of

BATCH = 40  # claims in one script


def scripts_of(theorem: Theorem) -> tuple[str, ...]:
    steps = steps_of(theorem)
    scripts = _algebra_scripts(step for step in steps if step.rule == "by_algebra")
    scripts += [_solver_script(step.arguments[0]) for step in steps if step.rule == "by_solver"]
    if not scripts:
        purpose = "Logic and exact arithmetic on plain numbers settle this, and leave a solver nothing."
        return (smtlib.denial(purpose, [], []),)
    return tuple(dict.fromkeys(scripts))


def _solver_script(formulas: Sequence[Term]) -> str:
    query = Query(formulas)
    meanings = [f"; {name} is {smtlib.meaning(term)}" for term, name in (query.reals | query.truths).items()]
    return smtlib.script(
        "Z3 found that these cannot all hold. The query is the kernel's own.", [*meanings, query.script]
    )


def _has_sign(text: str, signs: Signs) -> str:
    return smtlib.applied("or", [f"({RELATIONS[sign]} {text} 0.0)" for sign in sorted(signs)], "false")


class SignClaim(NamedTuple):
    """That the signs of some parts give the sign of the whole. The parts are the unknowns p0, p1 and so on."""

    text: str
    unknowns: int


def _sign_claim(expression: Term, signs: Signs, facts: Facts) -> SignClaim | None:
    """The claim that an expression has one of these signs, or None where that is trivial or is a premise."""
    unknowns: dict[Term, str] = {}
    premises: dict[str, None] = {}

    def written(term: Term) -> str:
        """The term's text. Any sign that the facts state of it, or of a part, joins the premises."""
        if term.rational is not None:
            return smtlib.numeral(term)
        stated = facts.signs.get(term, ANY)
        if not is_arithmetic(term) or facts.possible_signs(term) == stated:  # looking inside would add nothing
            text = unknowns.setdefault(term, f"p{len(unknowns)}")
        elif term.op == "inverse":
            # The kernel takes the inverse of 0 to be 0.
            text = "(ite (= {0} 0.0) 0.0 (/ 1.0 {0}))".format(written(term.args[0]))
        elif term.op == "power":
            text = smtlib.applied("*", [written(term.args[0])] * term.value, smtlib.ONE)
        else:
            text = smtlib.applied("+" if term.op == "add" else "*", list(map(written, term.args)), "")
        if stated != ANY:
            premises[_has_sign(text, stated)] = None
        return text

    conclusion = _has_sign(written(expression), signs)
    if signs == ANY or conclusion in premises:
        return None
    return SignClaim(f"(=> {smtlib.applied('and', list(premises), 'true')} {conclusion})", len(unknowns))


def _sign_scripts(claims: Sequence[SignClaim]) -> Iterator[str]:
    for start in range(0, len(claims), BATCH):
        batch = claims[start : start + BATCH]
        declared = [f"(declare-const p{place} Real)" for place in range(max(claim.unknowns for claim in batch))]
        purpose = "Each sum, product or quotient has the sign that the kernel drew from the signs of its parts."
        yield smtlib.denial(purpose, declared, (claim.text for claim in batch))


def _algebra_scripts(steps: Iterable[Theorem]) -> list[str]:
    """The scripts for some steps `by_algebra`: first the identities, and then the signs that those leave to show."""
    scripts = []
    batch = Identities()
    sign_claims: dict[SignClaim, None] = {}
    for step in steps:
        goal, expression, premises, equations = step.arguments
        facts = Facts(premise.conclusion for premise in premises)
        (goal_term,), goal_signs = goal.args, goal.value
        replacements = dict(sides(equation.conclusion) for equation in equations)
        divisors = batch.add(goal_term, expression, facts, replacements)
        wanted = [(expression, goal_signs), *((divisor, SIGNS["!="]) for divisor in divisors)]
        for term, signs in wanted:
            claim = _sign_claim(term, signs, facts)
            if claim is not None:
                sign_claims[claim] = None
        if len(batch.claims) == BATCH:
            scripts.append(batch.script())
            batch = Identities()
    if batch.claims:
        scripts.append(batch.script())
    return [*scripts, *_sign_scripts(list(sign_claims))]
