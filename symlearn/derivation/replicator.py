"""Recognises a motion as the replicator dynamic, run at some speed: f(i) = speed × share(i) × (πᵢ − π̄).

The speed may read the parameters, the state and the payoffs, but is the same for every action. Algebra proposes it as
the ratio of f(i) to the replicator dynamic, and the kernel confirms the product.
"""

import itertools
from collections.abc import Callable
from contextlib import suppress

from symlearn.core.definitions import Play
from symlearn.derivation.case_by_case import labels_named
from symlearn.derivation.confirming import equality, is_confirmed
from symlearn.derivation.quantities import Glossary, Quantity, with_means
from symlearn.derivation.trial_points import NO_VALUE, TrialPoints, differ, replicator_steps
from symlearn.language import build
from symlearn.language.syntax import Node, free_names
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover

TRIES = 16  # points


def find_speed(prover: Prover, glossary: Glossary, propose: Callable[[Quantity], list[Node]]) -> Node | None:
    """The factor by which the kernel shows f to be the replicator dynamic, if there is one."""
    if _is_ruled_out(prover, glossary):
        return None
    f = glossary.quantity("f(i)", "i")
    replicator = glossary.quantity("replicator(i)", "i").tree
    ratio = glossary.quantity("f(i) / replicator(i)", "i")
    if labels_named(prover):  # at any one action the ratio is the speed, with no choice on i in it
        ratio = ratio.at(i=1)
    for speed in propose(ratio):
        if _may_be_a_speed(speed) and is_confirmed(prover, f, Node("mul", (speed, replicator))):
            return speed
    return None


def kind_of_dynamic(prover: Prover, speed: Node) -> str:
    """Samuelson and Zhang (1992): a dynamic is aggregate monotone just if it is the replicator at a positive speed."""
    # The prover's points have no bandit, so they can refute the claim only once each payoff is taken to be sure.
    fails_at_a_point = prover.sample(_is_positive(with_means(speed)), size_count=2, tries=TRIES) is not None
    if any(part.op == "mean" for part in speed.walk()):  # the sign of an expectation is found at once, or not at all
        prover = Prover(prover.subject, prover.patience / 16)
    if fails_at_a_point or prover.prove(_is_positive(speed)) is None:
        return "rescaled replicator"
    rule = prover.subject.rule
    moving = {*rule.distributions, *rule.state}  # any variable of the state may stand for a share
    if free_names(speed) & moving or _reads_payoffs(speed):
        return "aggregate monotone"
    return "replicator"


def _is_positive(speed: Node) -> Obligation:
    return Obligation("the speed is positive", build.compare(">", speed, build.ZERO))


def _is_ruled_out(prover: Prover, glossary: Glossary) -> bool:
    """Whether some point shows that f is no multiple of the replicator dynamic. That is cheaper than any algebra."""
    points = TrialPoints(prover)
    plays = points.plays(least=3)  # with two actions, any motion is such a multiple
    if any(map(_is_off_the_replicator, itertools.islice(plays, 2))):
        return True
    if points.is_large_group:  # there the prover's own points cost more than the algebra
        return False
    cross_product = glossary.quantity("f(i) * replicator(j) - f(j) * replicator(i)", "i j")
    return prover.sample(equality(cross_product, build.ZERO), size_count=2, tries=TRIES) is not None


def _is_off_the_replicator(play: Play) -> bool:
    """Whether f is certainly no multiple of the replicator dynamic at this point."""
    with suppress(*NO_VALUE):
        steps = replicator_steps(play)
        # f(i) / step(i) must equal f(1) / step(1). They are compared as products, since a step may be 0.
        return any(differ(f * steps[0], play.f[0] * step) for f, step in zip(play.f, steps, strict=True))
    return False


def _may_be_a_speed(formula: Node) -> bool:
    """A speed is not 0, is the same for every action, and does not divide by payoffs."""
    if formula == build.ZERO or "i" in free_names(formula):
        return False
    _, _, divisors = build.factors(formula)
    return not any(map(_reads_payoffs, divisors))


def _reads_payoffs(formula: Node) -> bool:
    return "pi" in free_names(formula) or any(node.op == "mean" for node in formula.walk())
