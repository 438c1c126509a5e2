"""Chooses how to write f and the gain: as the replicator dynamic, by flows, by algebra, or as they are defined."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from symlearn.checks import learning
from symlearn.checks.conditions import holds
from symlearn.checks.notation import NOTATION
from symlearn.derivation import replicator
from symlearn.derivation.confirming import first_confirmed
from symlearn.derivation.gain import by_label, gain_from, gain_with_f_put_in
from symlearn.derivation.inlining import every_label, labels_every_action, written_out
from symlearn.derivation.proposing import proposals
from symlearn.derivation.quantities import Glossary, Quantity, at_the_mean, motion_glossary
from symlearn.derivation.shortening import definition_form, shortest_form
from symlearn.derivation.small_steps import coordinates
from symlearn.language import build
from symlearn.language.build import size
from symlearn.language.syntax import TRUE, Node, index, name, number
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Derivation, Form, Line

FLOWS = Glossary(NOTATION)
LARGE = 12  # from this many labelled actions on, forms are left as the definition gives them


class Motion(NamedTuple):
    """A confirmed form of f, and what its shape suggests for the gain."""

    f: Form
    speed: Node | None = None  # where f is a multiple of the replicator dynamic
    gain_candidates: list[Node] | None = None  # None where algebra should look for some


class MotionForms:
    """The forms of one rule. With `by_means` each payoff is replaced by its mean, which must have been proved exact."""

    def __init__(self, prover: Prover, by_means: bool) -> None:
        self.prover = prover
        self.rule = prover.subject.rule
        self.by_means = by_means
        self.glossary = motion_glossary(self.rule, at_the_mean if by_means else None)
        self.f = self.glossary.quantity("f(i)", "i")
        self.gain_key = self.rule.model.holds.gain.lower()
        self.is_large = labels_every_action(prover) and prover.subject.labels.largest >= LARGE
        self._definition_form = cache(partial(definition_form, prover))

    @cached_property
    def definition(self) -> Form:
        """f with the rule put in."""
        return self._for_each_action(self._definition_form, self.f)

    def as_defined(self) -> Derivation:
        """f and the gain with the rule put in, and no algebra done."""
        return self._citing({"f": self.definition, self.gain_key: gain_with_f_put_in(self.prover, self.definition)})

    def simplified(self, with_draws: "MotionForms") -> Derivation:
        """The shortest f and gain that are found. The steps start from the definition in `with_draws`."""
        motion = self.motion()
        plain_gain = gain_with_f_put_in(self.prover, motion.f)
        gain = self._shortest_gain(motion, plain_gain)
        found = self._citing({"f": motion.f, self.gain_key: gain})
        if not self.is_large:
            gain_lines = [Line(plain_gain, "the definition, with f put in")]
            if gain != plain_gain:
                gain_lines.append(Line(gain, "by algebra"))
            found = replace(found, steps=self._steps_to(motion.f, with_draws) | {self.gain_key: tuple(gain_lines)})
        if motion.speed is None:
            return found
        dynamic = replicator.kind_of_dynamic(self.prover, motion.speed)
        return replace(found, forms={**found.forms, "speed": motion.speed}, dynamic=dynamic)

    def motion(self) -> Motion:
        """f in the first style that serves: the replicator dynamic, then flows or algebra, then the definition."""
        first = self.f.at(i=1) if labels_every_action(self.prover) else self.f
        proposed = [] if self.is_large else self._proposed(first)
        if proposed:
            speed = replicator.find_speed(self.prover, self.glossary, self._proposed)
            if speed is not None:
                return self._as_replicator(speed)
        algebra_helps = any(size(formula) <= size(self._written_out(first)) for formula in proposed)
        f_by_flows, gain_by_flows = self._by_flows()
        if not algebra_helps and not f_by_flows:
            return Motion(self.definition, gain_candidates=gain_by_flows)

        def shortest(entry: Quantity) -> Node:
            return shortest_form(self.prover, entry, [*f_by_flows, *self.through_sigma(entry)])

        return Motion(self._for_each_action(shortest, self.f), gain_candidates=gain_by_flows or None)

    def through_sigma(self, quantity: Quantity) -> list[Node]:
        """Proposals that write a state of weights through the mixed strategy."""
        weights = self._weights
        if weights is None:
            return []
        found = proposals(weights.prover, weights.translated(quantity.calculation))
        return [weights.in_old_terms(formula) for formula in found]

    @cached_property
    def _weights(self) -> coordinates.Coordinates | None:
        return coordinates.find(self.prover)

    def _proposed(self, quantity: Quantity) -> list[Node]:
        return self.through_sigma(quantity) or proposals(self.prover, quantity.calculation)

    def _written_out(self, quantity: Quantity) -> Node:
        return written_out(self.prover, quantity.calculation)

    def _for_each_action(self, find: Callable[[Quantity], Node], quantity: Quantity) -> Form:
        """The form of a quantity in i: one formula, or one for each action where each has a label."""
        if not labels_every_action(self.prover):
            return find(quantity)
        return tuple(find(quantity.at(i=label)) for label in every_label(self.prover))

    def _citing(self, forms: dict[str, Form]) -> Derivation:
        """Each derivation is made here, so it cites what the definitions that it started from rest on."""
        return Derivation(self.rule, forms, theorems=self.glossary.theorems)

    def _shortest_gain(self, motion: Motion, plain_gain: Node) -> Node:
        gain = gain_from(motion.f)
        candidates = motion.gain_candidates
        if candidates is None:
            proposed = proposals(self.prover, gain.calculation)
            candidates = [formula for formula in proposed if size(formula) < size(plain_gain)]
        return first_confirmed(self.prover, gain, candidates) or plain_gain

    def _as_replicator(self, speed: Node) -> Motion:
        """f is confirmed to be the speed times the replicator dynamic, so a form of that product is a form of f."""

        def rescaled(step: Quantity) -> Node:
            product = replace(step, tree=Node("mul", (speed, step.tree)))
            tidy = build.mul(speed, self._written_out(step))
            return first_confirmed(self.prover, product, [tidy]) or self._definition_form(product)

        f = self._for_each_action(rescaled, self.glossary.quantity("replicator(i)", "i"))
        variance = self._written_out(self.glossary.quantity("variance"))
        return Motion(f, speed, [build.mul(speed, variance)])

    def _has_flows(self) -> bool:
        """Whether this is an unbiased rule that reads the agent's own draw alone, and is affine in its payoff."""
        subject = self.prover.subject
        if not self.by_means or subject.observes.size > 1 or subject.environments.riskless:
            return False
        return holds(self.prover, learning.unbiasedness(subject))

    def _by_flows(self) -> tuple[list[Node], list[Node]]:
        """Candidates for f, by formula (*), and for the gain, as a sum over pairs. A rule with no flows has none."""
        if not self._has_flows():
            return [], []
        if labels_every_action(self.prover):
            return [], [self._gain_by_labelled_pairs()]
        flow = shortest_form(self.prover, FLOWS.quantity("W(j, i)", "j i"))
        i, j = name("i"), name("j")
        others = build.compare("!=", j, i)
        f = Node("sum", (build.mul(flow, _gap(i, j, power=1)), others), "j")
        squares = Node("sum", (build.mul(flow, _gap(i, j, power=2)), others), "j")
        return [f], [build.div(Node("sum", (squares, TRUE), "i"), number(2))]

    def _gain_by_labelled_pairs(self) -> Node:
        find: Callable[[Quantity], Node] = partial(shortest_form, self.prover)
        if self.is_large or not self.prover.subject.variables:
            find = self._written_out
        weight = FLOWS.quantity("S(j, i) / 2", "i j")
        pairs = itertools.combinations(every_label(self.prover), 2)
        terms = [build.mul(find(weight.at(j=j, i=i)), _gap(number(i), number(j), power=2)) for i, j in pairs]
        return build.add(*terms)

    def _steps_to(self, f: Form, with_draws: "MotionForms") -> dict[str, tuple[Line, ...]]:
        """The lines from the definition to each formula of f. A line that repeats an earlier one is left out."""
        stages = [(with_draws.definition, "the definition, with the rule put in")]
        if self.by_means:
            why = "each payoff is sure" if self.rule.model.environments.riskless else "this is affine in each payoff"
            stages.append((self.definition, f"{why}, so only the means matter"))
        stages.append((f, "by algebra"))
        chains: dict[str, dict[Node, Line]] = {}
        for form, why in stages:
            entries = [("i", form)] if isinstance(form, Node) else by_label(form)
            for label, formula in entries:
                chain = chains.setdefault(f"f({label})", {})
                chain.setdefault(formula, Line(formula, why))
        return {heading: tuple(chain.values()) for heading, chain in chains.items()}


def _gap(first: Node, second: Node, power: int) -> Node:
    """A power of the difference between the means of two actions."""
    return build.power(build.sub(index("pi", first), index("pi", second)), number(power))
