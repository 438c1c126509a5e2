"""The other quantities that the papers name: A and B, switching probabilities, the rate σ, and EIP in a population."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from symlearn.algebra.closing import Quantity, at, closed, is_literal, written_out
from symlearn.algebra.motion import Motion
from symlearn.checks import imitation
from symlearn.checks.conditions import Condition
from symlearn.checks.notation import NOTATION
from symlearn.derivations import Form
from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.interpreter import Domain, Scope, Value
from symlearn.language.syntax import Node, name
from symlearn.prover.strategy import Prover
from symlearn.prover.theory import Theory
from symlearn.rules.reading import narrowed


def of(prover: Prover, by_means: bool) -> dict[str, Form]:
    rule = prover.theory.rule
    if rule.samples:
        return {"switching": _switching(prover), **_rate(prover)}
    affine = rule.environments == "binary" or (by_means and rule.environments == "general")
    return {matrix: _matrix(prover, matrix) for matrix in "AB"} if affine else {}


def _matrix(prover: Prover, matrix: str) -> Form:
    """Equations (1) and (2) of Proposition 1, solved for A or B."""
    rule, slope = prover.theory.rule, "(L({0}, hi, i) - L({0}, lo, i)) / (hi - lo)"
    if matrix in rule.matrices and not rule.values:
        return rule.matrices[matrix]
    top = slope if matrix == "B" else f"(L({{0}}, lo, i) - sigma[i] - lo * {slope})"
    own = Quantity(NOTATION.code(f"{top.format('i')} / (1 - sigma[i])", "i"), "i")
    other = Quantity(NOTATION.code(f"-{top.format('j')} / sigma[i]", "ij"), "j i")
    if rule.formulas.get(matrix) == build.ZERO:
        return build.ZERO
    if not is_literal(prover):
        return build.choice(build.compare("==", name("i"), name("j")), closed(prover, own), closed(prover, other))
    actions, find = range(1, (rule.actions or 0) + 1), closed if prover.theory.variables else written_out
    return tuple(tuple(find(prover, at(own if i == j else other, i=i, j=j)) for i in actions) for j in actions)


def _switching(prover: Prover) -> Node:
    group = "ijk"[: 1 + prover.theory.samples]

    def code(scope: Scope, domain: Domain) -> Value:
        actions, motion = (
            [scope[letter] for letter in group],
            Motion.of(scope, prover.theory.rule.environments == "sure"),
        )
        return motion.expected(
            lambda *x: motion.behaviour.respond(list(zip(actions, x, strict=True)), scope["j"]), *actions
        )

    return written_out(prover, Quantity(code, " ".join(group)))


def _rate(prover: Prover) -> dict[str, Form]:
    one = prover.theory.samples == 1
    form = (imitation.ONE_SAMPLE if one else imitation.TWO_SAMPLES)[1]
    assert isinstance(form, Condition)
    if prover.prove(form.obligation) is None:
        return {}
    if one:
        return {"rate": closed(prover, Quantity(imitation.PAIRS.code("rate(i, j)", "ij"), "i j"))}
    on_two = closed(prover, Quantity(imitation.TRIPLES.code("rate(i, j, j, y)", "ijy"), "i j", "y"))
    if prover.theory.rule.actions == 2:
        return {"rate": on_two}
    if prover.prove(*imitation.THEOREM_1[:2]) is None:
        return {}
    on_three = closed(prover, Quantity(imitation.TRIPLES.code("rate(i, j, k, y)", "ijky"), "i j k", "y"))
    return {"rate": build.choice(build.compare("==", name("j"), name("k")), on_two, on_three)}


def population_eip(prover: Prover, population: Sequence[int], by_means: bool) -> Node:
    """Under random sampling."""
    rule, counts = prover.theory.rule, Counter(population)
    if not rule.samples or len(population) <= rule.samples:
        raise InputError(
            f"needs at least {rule.samples + 1} individuals" if rule.samples else "is for imitation rules", "population"
        )
    if max(population) > (rule.actions or max(population)):
        raise InputError(f"the rule has only {rule.actions} actions", "population")

    def code(scope: Scope, domain: Domain) -> Value:
        motion, total = Motion.of(scope, by_means), 0
        for group in itertools.product(sorted(counts), repeat=1 + rule.samples):
            ways = math.prod(math.perm(counts[action], times) for action, times in Counter(group).items())

            def gain(r: Value, group: tuple[int, ...] = group) -> Value:
                chance = motion.expected(
                    lambda *x: motion.behaviour.respond(list(zip(group, x, strict=True)), r), *group
                )
                return chance * (motion.means(r) - motion.means(group[0]))

            if ways:
                moves = [r for r in sorted({*group}) if r != group[0]]
                found = domain.loop("sum", gain) if "explore" in rule.formulas else sum(map(gain, moves))
                total += found * domain.number(Fraction(ways, math.perm(len(population), len(group))))
        return total

    named = narrowed(rule, assume=[f"n >= {max(population)}"])
    return closed(Prover(Theory((named,), named=max(population)), prover.patience), Quantity(code))
