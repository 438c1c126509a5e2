"""The forms of a learner who sees forgone payoffs, where more than their means matters.

A *world* is a vector u of every action's payoff. Her motion is the mean, over the worlds, of the motion that she would
have if u were paid for sure (`ours.forgone`). The kernel has no term for that mean. So it confirms a form for sure
payoffs, in which pi stands for u, and `over_worlds` takes the mean of that form.
"""

from dataclasses import replace
from functools import cached_property

from symlearn.derivation import reasons
from symlearn.derivation.gain import gain_as_defined
from symlearn.derivation.lines import steps_through
from symlearn.derivation.motion_forms import Motion, MotionForms
from symlearn.language import build
from symlearn.language.syntax import FORGONE, Node, free_names
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Derivation, Form, Line
from symlearn.rules.environments import SURE
from symlearn.rules.reading import narrowed


class WorldForms:
    """Answers as `MotionForms` does for payoffs that are still drawn."""

    by_means = False

    def __init__(self, prover: Prover) -> None:
        self.rule = prover.subject.rule
        with_sure_payoffs = Subject((narrowed(self.rule, environments=SURE.name),))
        self.in_one_world = MotionForms(Prover(with_sure_payoffs, prover.patience), by_means=True)
        self.glossary, self.is_large = self.in_one_world.glossary, self.in_one_world.is_large

    @cached_property
    def definition(self) -> Form:
        return _each_over_worlds(self.in_one_world.definition)

    def as_defined(self) -> Derivation:
        return self._with_gain(self.definition)

    def simplified(self, definition: Form | None) -> Derivation:
        f = self.motion().f
        found = self._with_gain(f)
        if self.is_large:
            return found
        steps = {}
        if definition is not None:
            steps = steps_through([(definition, reasons.by_definition(self.rule)), (f, reasons.BY_ALGEBRA)])
        gain_line = Line(gain_as_defined(f), reasons.PUTS_IN_F)
        return replace(found, steps=steps | {self.in_one_world.gain_key: (gain_line,)})

    def motion(self) -> Motion:
        """A speed that differs between the worlds is no speed of their mean, so none is given."""
        return Motion(_each_over_worlds(self.in_one_world.motion().f))

    def _with_gain(self, f: Form) -> Derivation:
        forms = {"f": f, self.in_one_world.gain_key: gain_as_defined(f)}
        return Derivation(self.rule, forms, theorems=self.glossary.theorems)


def _each_over_worlds(form: Form) -> Form:
    return over_worlds(form) if isinstance(form, Node) else tuple(map(_each_over_worlds, form))


def over_worlds(formula: Node) -> Node:
    """The mean of a formula in which pi stands for u. This is trusted, and uses only that a mean is linear.

    So E(…) goes inside sums, and past the factors and choices that read no payoff. Of u[k] alone it is pi[k].
    """
    if not _reads_payoffs(formula):
        return formula
    match formula.op, formula.args:
        case "index", (action,) if not _reads_payoffs(action):
            return formula
        case "add" | "neg", terms:
            return formula.with_args(map(over_worlds, terms))
        case "sum", (body, passes) if not _reads_payoffs(passes):
            return formula.with_args([over_worlds(body), passes])
        case "if", (condition, *sides) if not _reads_payoffs(condition):
            return formula.with_args([condition, *map(over_worlds, sides)])
        case "mul", factors if sum(map(_reads_payoffs, factors)) == 1:
            return formula.with_args(map(over_worlds, factors))
        case "div", (top, bottom) if not _reads_payoffs(bottom):
            return formula.with_args([over_worlds(top), bottom])
    outside, inside = build.separated("pi", formula)
    return build.mul(outside, Node("worlds", (_in_u(inside),)))


def _reads_payoffs(formula: Node) -> bool:
    return "pi" in free_names(formula)


def _in_u(formula: Node) -> Node:
    is_mean = (formula.op, formula.value) == ("index", "pi")
    return Node(formula.op, tuple(map(_in_u, formula.args)), FORGONE if is_mean else formula.value)
