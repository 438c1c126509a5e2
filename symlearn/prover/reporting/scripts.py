"""The real arithmetic of a theorem's proof, as SMT-LIB scripts that must all be unsatisfiable.

A step `by_solver` gives the query that the kernel wrote. A step `by_algebra` makes two claims, an identity and a sign,
which are far easier for a solver apart than together. Many such claims share a script.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from symlearn.kernel.facts import Facts
from symlearn.kernel.solver import RELATIONS, Query
from symlearn.kernel.terms import ANY, Signs, Term, sides
from symlearn.kernel.theorems import Theorem
from symlearn.language.syntax import SIGNS
from symlearn.prover.reporting.readback import Readback
from symlearn.prover.reporting.term_kinds import is_arithmetic
from symlearn.prover.reporting.transcripts import steps_of
from symlearn.search.budget import Budget
from symlearn.search.cases.world import Style
from symlearn.search.names import own_name
from symlearn.search.setting_up import first_case

BATCH = 40  # claims in one script
ONE = "1.0"
MOST_PARTS = 60  # a larger unknown is not written out in a comment


def scripts_of(theorem: Theorem) -> tuple[str, ...]:
    steps = steps_of(theorem)
    scripts = _algebra_scripts(step for step in steps if step.rule == "by_algebra")
    scripts += [_solver_script(step.arguments[0]) for step in steps if step.rule == "by_solver"]
    if not scripts:
        return (
            _denial("Logic and exact arithmetic on plain numbers settle this, and leave a solver nothing.", [], []),
        )
    return tuple(dict.fromkeys(scripts))


def _script(purpose: str, lines: Iterable[str]) -> str:
    return "\n".join([f"; {purpose}", "(set-logic QF_NRA)", *lines, "(check-sat)", ""])


def _denial(purpose: str, lines: Iterable[str], claims: Iterable[str]) -> str:
    """A script that is unsatisfiable just if all the claims hold."""
    listed = "".join(f"\n  {claim}" for claim in claims)
    return _script(purpose, [*lines, f"(assert (not (and true{listed or ' true'})))"])


def _solver_script(formulas: Sequence[Term]) -> str:
    query = Query(formulas)
    meanings = [f"; {name} is {_meaning(term)}" for term, name in (query.reals | query.truths).items()]
    return _script("Z3 found that these cannot all hold. The query is the kernel's own.", [*meanings, query.script])


@lru_cache(maxsize=1024)
def _meaning(unknown: Term) -> str:
    """What an unknown stands for, as one line of ASCII, so that a user's names stay in the comment."""
    parts = [unknown]
    for part in parts:
        parts += part.args
        if len(parts) > MOST_PARTS:
            return f"a long `{unknown.op}`"
    nothing_known = first_case((), (), 8, Budget(1, 0), Style())
    text = str(Readback(nothing_known, {}, map(own_name, unknown.free)).formula(unknown))
    return text.encode("unicode_escape").decode()[:200]


def _numeral(term: Term) -> str:
    return Query(()).term(term)


def _applied(operator: str, parts: Sequence[str], empty: str) -> str:
    """An operator applied to any number of parts. `empty` is its value for none."""
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else empty


def _has_sign(text: str, signs: Signs) -> str:
    return _applied("or", [f"({RELATIONS[sign]} {text} 0.0)" for sign in sorted(signs)], "false")


class SignClaim(NamedTuple):
    """That the signs of some parts give the sign of the whole. The parts are the unknowns p0, p1 and so on."""

    text: str
    unknowns: int


def _sign_claim(expression: Term, signs: Signs, facts: Facts) -> SignClaim | None:
    """The claim that an expression has one of these signs, or None where that is trivial or is a premise."""
    unknowns: dict[Term, str] = {}
    premises: dict[str, None] = {}

    def written(term: Term) -> str:
        if term.rational is not None:
            return _numeral(term)
        stated = facts.signs.get(term, ANY)
        if not is_arithmetic(term) or facts.possible_signs(term) == stated:  # looking inside would add nothing
            text = unknowns.setdefault(term, f"p{len(unknowns)}")
        elif term.op == "inverse":
            # The kernel takes the inverse of 0 to be 0.
            text = "(ite (= {0} 0.0) 0.0 (/ 1.0 {0}))".format(written(term.args[0]))
        elif term.op == "power":
            text = _applied("*", [written(term.args[0])] * term.value, ONE)
        else:
            text = _applied("+" if term.op == "add" else "*", list(map(written, term.args)), "")
        if stated != ANY:
            premises[_has_sign(text, stated)] = None
        return text

    conclusion = _has_sign(written(expression), signs)
    if signs == ANY or conclusion in premises:
        return None
    return SignClaim(f"(=> {_applied('and', list(premises), 'true')} {conclusion})", len(unknowns))


def _sign_scripts(claims: Sequence[SignClaim]) -> Iterator[str]:
    for start in range(0, len(claims), BATCH):
        batch = claims[start : start + BATCH]
        declared = [f"(declare-const p{place} Real)" for place in range(max(claim.unknowns for claim in batch))]
        purpose = "Each sum, product or quotient has the sign that the kernel drew from the signs of its parts."
        yield _denial(purpose, declared, (claim.text for claim in batch))


class Quotient(NamedTuple):
    """Products of named polynomials, with their powers. Nothing is multiplied out: that is left to the solver."""

    top: Counter[str]
    bottom: Counter[str]


class Identities:
    """The identities of one script, each put over a common denominator."""

    def __init__(self) -> None:
        self.unknowns: dict[Term, str] = {}
        self.definitions: dict[str, str] = {}
        self.claims: dict[str, None] = {}

    def add(self, left: Term, right: Term, facts: Facts, equations: Mapping[Term, Term]) -> list[Term]:
        """Adds the claim that left, with the equations put in, is right. Returns the divisors taken not to be 0."""
        divisors: list[Term] = []
        first = self._side(left, equations, facts, divisors)
        second = self._side(right, {}, facts, divisors)
        (one, other), _ = self._over_common([first, second])
        if one != other:
            self.claims[f"(= {one} {other})"] = None
        return divisors

    def _side(self, whole: Term, equations: Mapping[Term, Term], facts: Facts, divisors: list[Term]) -> Quotient:
        """One side of an identity. Each divisor that it goes through is added to `divisors`."""
        done: dict[Term, Quotient] = {}

        def quotient(term: Term) -> Quotient:
            if term not in done:
                done[term] = worked_out(term)
            return done[term]

        def worked_out(term: Term) -> Quotient:
            if term.rational is not None:
                return Quotient(Counter([_numeral(term)]), Counter())
            if term in equations:
                return quotient(equations[term])
            if term.op == "add":
                tops, bottom = self._over_common(list(map(quotient, term.args)))
                return Quotient(Counter([self._named("+", tops)]), bottom)
            if term.op in ("mul", "power"):
                factors = list(map(quotient, term.args if term.op == "mul" else term.args * term.value))
                top = sum((factor.top for factor in factors), Counter[str]())
                return Quotient(top, sum((factor.bottom for factor in factors), Counter[str]()))
            if term.op == "inverse" and 0 not in facts.possible_signs(term.args[0]):
                divisors.append(term.args[0])
                top, bottom = quotient(term.args[0])
                return Quotient(bottom, top)
            return Quotient(Counter([self.unknowns.setdefault(term, f"v{len(self.unknowns)}")]), Counter())

        return quotient(whole)

    def _over_common(self, parts: Sequence[Quotient]) -> tuple[list[str], Counter[str]]:
        """The numerators of some quotients over their common denominator, and that denominator."""
        common: Counter[str] = Counter()
        for part in parts:
            common |= part.bottom
        return [self._named("*", list((top + (common - bottom)).elements())) for top, bottom in parts], common

    def _named(self, operator: str, parts: Sequence[str]) -> str:
        """A short name for a sum or product, so that a script writes it out only once."""
        text = _applied(operator, parts, ONE)
        return self.definitions.setdefault(text, f"t{len(self.definitions)}") if len(parts) > 1 else text

    def script(self) -> str:
        lines = [f"(declare-const {name} Real) ; {_meaning(term)}" for term, name in self.unknowns.items()]
        lines += [f"(define-fun {name} () Real {text})" for text, name in self.definitions.items()]
        return _denial("Each term is identically what the kernel took it to be.", lines, self.claims)


def _algebra_scripts(steps: Iterable[Theorem]) -> list[str]:
    """The scripts for some steps `by_algebra`: first the identities, and then the signs that those leave to show."""
    scripts = []
    batch = Identities()
    sign_claims: dict[SignClaim, None] = {}
    for step in steps:
        goal, expression, premises, equations = step.arguments
        facts = Facts(premise.conclusion for premise in premises)
        divisors = batch.add(goal.args[0], expression, facts, dict(sides(each.conclusion) for each in equations))
        wanted = [(expression, goal.value), *((divisor, SIGNS["!="]) for divisor in divisors)]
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
