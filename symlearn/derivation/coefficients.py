"""The other quantities that the papers name: A and B, switching probabilities, the rate σ, and EIP in a population."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from symlearn.checks.imitation import notation as imitation
from symlearn.checks.imitation import one_sample, two_samples
from symlearn.checks.notation import NOTATION
from symlearn.derivation.confirming import closed, stated
from symlearn.derivation.quantities import Glossary, Quantity, at_the_mean, motion
from symlearn.derivation.writing import is_literal
from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Form
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

RESPONSES, PAIRS, TRIPLES = map(Glossary, (NOTATION, imitation.PAIRS, imitation.TRIPLES))


def of(prover: Prover, by_means: bool) -> dict[str, Form]:
    environments = prover.subject.environments
    if not prover.subject.rule.model.holds.mixes:
        return {"switching": _switching(prover), **_rate(prover)}
    affine = environments.ends_only or (by_means and not environments.riskless)
    return {matrix: _matrix(prover, matrix) for matrix in "AB"} if affine else {}


def _matrix(prover: Prover, matrix: str) -> Form:
    """Equations (1) and (2) of Proposition 1, solved for A or B. A matrix that the rule gives is quoted."""
    rule, slope = prover.subject.rule, "(L({0}, hi, i) - L({0}, lo, i)) / (hi - lo)"
    given = rule.model.response.coefficients.get(matrix)
    if given and given.rows and not rule.values:
        return given.rows
    top = slope if matrix == "B" else f"(L({{0}}, lo, i) - sigma[i] - lo * {slope})"
    own = RESPONSES.quantity(f"{top.format('i')} / (1 - sigma[i])", "i")
    other = RESPONSES.quantity(f"-{top.format('j')} / sigma[i]", "j i")
    if given and given.formula == build.ZERO:
        return build.ZERO
    if not is_literal(prover):
        return build.choice(build.compare("==", name("i"), name("j")), closed(prover, own), closed(prover, other))
    actions, find = range(1, (rule.actions or 0) + 1), closed if prover.subject.variables else stated
    return tuple(tuple(find(prover, (own if i == j else other).at(i=i, j=j)) for i in actions) for j in actions)


def _switching(prover: Prover) -> Node:
    rule = prover.subject.rule
    group, words = rule.model.observes.actions, motion(rule, at_the_mean if rule.model.environments.riskless else None)
    return stated(prover, words.quantity(f"chance({', '.join(group)}, j)", " ".join(group)))


def _rate(prover: Prover) -> dict[str, Form]:
    one = prover.subject.observes.peers == 1
    form = one_sample.PROPORTIONAL if one else two_samples.HAS_THE_FORM
    if prover.prove(form.obligation) is None:
        return {}
    if one:
        return {"rate": closed(prover, PAIRS.quantity("rate(i, j)", "i j"))}
    on_two = closed(prover, TRIPLES.quantity("rate(i, j, j, y)", "i j", "y"))
    if prover.subject.rule.actions == 2:
        return {"rate": on_two}
    if prover.prove(*two_samples.THEOREM_1[:2]) is None:
        return {}
    on_three = closed(prover, TRIPLES.quantity("rate(i, j, k, y)", "i j k", "y"))
    return {"rate": build.choice(build.compare("==", name("j"), name("k")), on_two, on_three)}


def population_eip(prover: Prover, population: Sequence[int], by_means: bool) -> Node:
    """Under random sampling."""
    rule, counts = prover.subject.rule, Counter(population)
    source = rule.model.observes
    if not source.peers:
        raise InputError("is for imitation rules", "population")
    if len(population) < source.size:
        raise InputError(f"needs at least {source.size} individuals", "population")
    if max(population) > (rule.actions or max(population)):
        raise InputError(f"the rule has only {rule.actions} actions", "population")
    words, terms = motion(rule, at_the_mean if by_means else None), []
    for group in itertools.product(sorted(counts), repeat=source.size):
        ways = math.prod(math.perm(counts[action], times) for action, times in Counter(group).items())
        weight = number(Fraction(ways, math.perm(len(population), len(group))))
        if ways:
            terms += [Node("mul", (words.quantity(gain).tree, weight)) for gain in _gains(rule, group)]
    total = Node("add", tuple(terms)) if len(terms) > 1 else next(iter(terms), build.ZERO)
    named = narrowed(rule, assume=[f"n >= {max(population)}"])
    return closed(Prover(Subject((named,), named=max(population)), prover.patience), Quantity(total, glossary=words))


def _gains(rule: Rule, group: tuple[int, ...]) -> list[str]:
    """What the first of a group expects to gain, from each action that she may move to."""

    def gain(r: int | str) -> str:
        return f"chance({', '.join(map(str, group))}, {r}) * (pi[{r}] - pi[{group[0]}])"

    if not rule.model.response.only_observed:
        return [f"sum({gain('r')} for r in actions)"]
    moves = [gain(r) for r in sorted({*group}) if r != group[0]]
    return [" + ".join(moves)] if moves else []
