"""Chooses how to write f and the gain. f takes the first of these shapes that the kernel confirms:

1. The replicator dynamic at some speed, as in a σᵢ (πᵢ − π̄). The gain is then the speed times the variance.
2. The shortest of a sum of flows (see `flows`), a shape from the papers (see `shapes`) and what algebra proposes.
3. The definition, with the rule put in.

The gain is Σ f(i) πᵢ with that f put in, unless a better formula is confirmed. Last, `polish` regroups each.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from symlearn.derivation import reasons, replicator
from symlearn.derivation.confirming import first_confirmed, is_confirmed
from symlearn.derivation.definition_forms import definition_form
from symlearn.derivation.flows import by_flows
from symlearn.derivation.gain import gain_from, gain_with_f_put_in
from symlearn.derivation.inlining import every_label, labels_every_action, written_out
from symlearn.derivation.lines import Steps, Working
from symlearn.derivation.polish.length import length
from symlearn.derivation.polish.polishing import polished
from symlearn.derivation.proposing import proposals
from symlearn.derivation.quantities import (
    Glossary,
    Quantity,
    at_the_mean,
    f_is_always_defined,
    motion_glossary,
)
from symlearn.derivation.shapes import by_shape
from symlearn.derivation.shortening import shortest_form
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.through_softmax import through_softmax
from symlearn.language import build
from symlearn.language.build import size
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Derivation, Form, Line

LARGE = 12  # from this many labelled actions on, forms are left as the definition gives them
LONGEST_GAIN = 40  # past this length, a regrouped gain says less than Σ f(i) πᵢ does


class Motion(NamedTuple):
    """A confirmed form of f, and what its shape suggests for the gain."""

    f: Form
    speed: Node | None = None  # where f is a multiple of the replicator dynamic
    gain_candidates: list[Node] | None = None  # None where algebra should look for some
    is_final: bool = False  # f keeps the rule's formulas whole, and is not to be regrouped


class MotionForms:
    """The forms of one rule. With `by_means` each payoff is replaced by its mean, which must have been proved exact."""

    def __init__(self, prover: Prover, by_means: bool) -> None:
        self.prover = prover
        self.rule = prover.subject.rule
        self.by_means = by_means
        expectation = at_the_mean if by_means else None
        self.glossary = motion_glossary(self.rule, expectation)
        # A protocol's rate is asked for only out of an action in use, and often divides by its share.
        if prover.subject.observes.means and not f_is_always_defined(prover, self.glossary):
            self.glossary = motion_glossary(self.rule, expectation, in_use_only=True)
        self.f = self.glossary.quantity("f(i)", "i")
        self.gain_key = self.rule.model.holds.gain.lower()
        self.is_large = labels_every_action(prover) and prover.subject.labels.largest >= LARGE
        self._definition_form = cache(partial(definition_form, prover))

    @cached_property
    def definition(self) -> Form:
        """f with the rule put in."""
        return self._for_each_action(self._definition_form, self._as_defined(self.glossary))

    def _as_defined(self, glossary: Glossary) -> Quantity:
        """f, or with one response the same as a single sum, Σⱼ σⱼ change(j, i).

        That needs no proof: `responses.learning` defines a learner's f as this sum, with its term for j = i set apart.
        """
        if self._has_one_response and not labels_every_action(self.prover):
            return glossary.quantity("sum(share(j) * change(j, i) for j in actions)", "i")
        return glossary.quantity("f(i)", "i")

    @property
    def _has_one_response(self) -> bool:
        """Whether a learner has one formula for an action's probability, whether she played it or not."""
        model = self.rule.model
        formulas = list(model.response.formulas_by_key.values())
        are_alike = len(formulas) == 2 and formulas[0] == formulas[1]
        is_a_learner = "change(j, i)" in model.response.motion  # only her f is defined through that word
        return is_a_learner and (model.holds.chosen is not None or are_alike)

    def as_defined(self) -> Derivation:
        """f and the gain with the rule put in, and no algebra done."""
        return self._citing({"f": self.definition, self.gain_key: gain_with_f_put_in(self.prover, self.definition)})

    def simplified(self, definition: Form | None) -> Derivation:
        """The shortest f and gain that are found, with the steps that lead to them.

        The steps start from `definition`, which is that of f with the payoffs still drawn. Without it, there are just
        the lines of the gain, which tell whether that is more than its definition.
        """
        motion = self.motion()
        plain_gain = gain_with_f_put_in(self.prover, motion.f)
        gain = self._shortest_gain(motion, plain_gain)
        found = self._citing({"f": motion.f, self.gain_key: gain})
        if not self.is_large:
            steps = {} if definition is None else self._steps_to(motion.f, definition)
            gain_lines = [Line(plain_gain, reasons.PUTS_IN_F)]
            if gain != plain_gain:
                why = reasons.BY_ALGEBRA if definition is None else reasons.of_the_gain(self.rule, plain_gain, gain)
                gain_lines.append(Line(gain, why))
            found = replace(found, steps=steps | {self.gain_key: tuple(gain_lines)})
        if motion.speed is None:
            return found
        dynamic = replicator.kind_of_dynamic(self.prover, motion.speed)
        return replace(found, forms={**found.forms, "speed": motion.speed}, dynamic=dynamic)

    def motion(self) -> Motion:
        """f as a paper would have it."""
        # Where f has a formula for each action, the first shows which shape suits them all.
        first = self.f.at(i=1) if labels_every_action(self.prover) else self.f
        proposed = [] if self.is_large else self.proposed(first)
        if proposed and (speed := replicator.find_speed(self.prover, self.glossary, self.proposed)):
            return self._as_replicator(polished(self.prover, Quantity(speed)))
        algebra_helps = any(size(formula) <= size(self._written_out(first)) for formula in proposed)
        return self._regrouped(self._shortest_motion(algebra_helps))

    def _shortest_motion(self, algebra_helps: bool) -> Motion:
        """f by its flows, in a shape from the papers or by algebra. If none of those offers a formula, as defined."""
        flows = by_flows(self.prover, self.by_means, self.is_large)
        shapes = by_shape(self.prover, self.glossary)
        if not (algebra_helps or flows.f or shapes.f):
            # Algebra has not helped with f, so it is not tried on the gain, even if the flows give no candidate.
            return Motion(self.definition, gain_candidates=flows.gain, is_final=True)
        f = self._for_each_action(partial(self._shortest_entry, flows.f, shapes.f), self.f)
        # Inflow less outflow is how Sandholm writes a protocol whose rates have kinks.
        is_sandholms = self.prover.subject.observes.means and f in shapes.f and _has_kinks(f)
        return Motion(f, gain_candidates=flows.gain or shapes.gain or None, is_final=is_sandholms)

    def _shortest_entry(self, by_flows: list[Node], shapes: list[Node], entry: Quantity) -> Node:
        """The shortest form of f at one action, or at any. A shape from the papers wins a tie."""
        found = shortest_form(self.prover, entry, also=[*by_flows, *self.through_sigma(entry)])
        as_short = [shape for shape in shapes if size(shape) <= size(found)]
        return first_confirmed(self.prover, entry, as_short) or found

    def _regrouped(self, motion: Motion) -> Motion:
        """The motion with f polished, or else written through the rule's one response, if that reads better."""
        if not isinstance(motion.f, Node):
            return motion
        f = motion.f
        if not motion.is_final:
            f = polished(self.prover, Quantity(f, "i"), definition=self._written_out(self.f))
        if by_response := self._through_the_response():
            is_only_the_definition = motion.f == self.definition
            if is_only_the_definition or length(by_response) < length(f):
                return motion._replace(f=by_response, is_final=True)
        return motion._replace(f=f)

    def _through_the_response(self) -> Node | None:
        """f as the mean of one response, less today's probability, if the rule has just one."""
        if not self._has_one_response or not isinstance(self.definition, Node):
            return None
        return through_softmax(self.prover, self.glossary) or self.definition

    def through_sigma(self, quantity: Quantity) -> list[Node]:
        """Proposals in sigma[i], for a rule whose state is a weight for each action, such as v[i] = sigma[i] × Σ v."""
        weights = self._weights
        if weights is None:
            return []
        found = proposals(weights.prover, weights.translated(quantity.calculation))
        return [weights.in_old_terms(formula) for formula in found]

    @cached_property
    def _weights(self) -> coordinates.Coordinates | None:
        return coordinates.find(self.prover)

    def proposed(self, quantity: Quantity) -> list[Node]:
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
        """The first candidate for the gain that is confirmed, or else the plain one, which is Σ f(i) πᵢ."""
        gain = gain_from(motion.f)
        candidates = motion.gain_candidates
        if candidates is None:
            proposed = proposals(self.prover, gain.calculation)
            candidates = [formula for formula in proposed if size(formula) < size(plain_gain)]
        found = first_confirmed(self.prover, gain, candidates) or plain_gain
        if motion.speed is not None or motion.is_final or not isinstance(motion.f, Node):
            return found
        if length(motion.f) > LONGEST_GAIN:
            return found
        return polished(self.prover, Quantity(found), longest=LONGEST_GAIN)

    def _as_replicator(self, speed: Node) -> Motion:
        """f is confirmed to be the speed times the replicator dynamic, so a form of that product is a form of f."""

        def rescaled(step: Quantity) -> Node:
            product = replace(step, tree=Node("mul", (speed, step.tree)))
            tidy = build.mul(speed, self._written_out(step))
            return tidy if is_confirmed(self.prover, product, tidy) else self._definition_form(product)

        f = self._for_each_action(rescaled, self.glossary.quantity("replicator(i)", "i"))
        variance = self._written_out(self.glossary.quantity("variance"))
        return Motion(f, speed, [build.mul(speed, variance)])

    def _steps_to(self, f: Form, definition: Form) -> Steps:
        """The lines from the definition to each formula of f. A definition is also given in the author's names."""
        working = Working(self.prover)
        steps = working.steps(definition, self.definition if self.by_means else None, f)
        if not self.rule.definitions or not isinstance(f, Node) or not isinstance(definition, Node):
            return steps
        glossaries = {self.definition: self.glossary}
        if not self.rule.forgone:
            glossaries.setdefault(definition, motion_glossary(self.rule))

        def named(line: Line) -> Line:
            glossary = glossaries.get(line.formula)
            return working.named(line, self._as_defined(glossary)) if glossary else line

        return {heading: tuple(map(named, lines)) for heading, lines in steps.items()}


def _has_kinks(f: Form) -> bool:
    return isinstance(f, Node) and any(node.op == "if" or node.value == "max" for node in f.walk())
