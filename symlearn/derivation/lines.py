"""The lines that lead from the definition of f to its closed form, each with its reason.

For proportional imitation at the rate s they are

    pᵢ Σⱼ pⱼ E(s [x − y]₊ − s [y − x]₊)    the definition
    pᵢ Σⱼ pⱼ E(s (x − y))                  with each term simplified, which shows it to be affine
    pᵢ Σⱼ pⱼ s (πᵢ − πⱼ)                   with the means for the payoffs
    s pᵢ (πᵢ − π̄)                          the closed form

The kernel confirms each equality, unless the means go straight into the definition, which is `ours.means_only`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from symlearn.derivation import reasons
from symlearn.derivation.confirming import equality, is_confirmed
from symlearn.derivation.gain import by_label
from symlearn.derivation.quantities import Quantity, motion_heading, with_means
from symlearn.language.build import size
from symlearn.language.repeats import joined
from symlearn.language.syntax import Node, free_names
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining import working
from symlearn.prover.reporting.explaining.splitting import is_a_branch
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Form, Line

PATIENCE = 1 / 16  # for a line of working, which a derivation can do without
Stage = tuple[Form, str]  # a form of f, and why it equals the one before
Steps = dict[str, tuple[Line, ...]]


def steps_through(stages: Sequence[Stage]) -> Steps:
    """The lines through some forms of f. A line that repeats an earlier one is left out."""
    chains: dict[str, dict[Node, Line]] = {}  # under each heading, the first line that is shown as each formula
    for form, why in stages:
        entries = [("i", form)] if isinstance(form, Node) else by_label(form)
        for label, formula in entries:
            chain = chains.setdefault(motion_heading(label), {})
            chain.setdefault(joined(formula), Line(formula, why))
    return {heading: tuple(chain.values()) for heading, chain in chains.items()}


@dataclass(frozen=True)
class Working:
    """Finds the lines for one rule."""

    prover: Prover

    def steps(self, definition: Form, at_the_means: Form | None, f: Form) -> Steps:
        """`at_the_means` is the definition with the means for the payoffs, where that has been proved exact."""
        rule = self.prover.subject.rule
        stages: list[Stage] = [(definition, reasons.by_definition(rule))]
        if rule.forgone and at_the_means == definition:  # the mean has gone inside already
            stages = [(definition, reasons.by_definition_at_the_means(rule))]
        elif at_the_means is not None:
            stages += self._to_the_means(definition, at_the_means)
        last, _ = stages[-1]
        if isinstance(last, Node) and isinstance(f, Node):
            return steps_through([*stages, *self._to_the_form(last, f)])
        return steps_through([*stages, (f, reasons.by_algebra_at_each_action(rule, last, f))])

    def named(self, line: Line, quantity: Quantity) -> Line:
        """Gives a line that is the quantity with the rule put in a shorter formula, in the author's definitions."""
        named = working.restated(self.prover.subject, equality(quantity, quantity.tree))
        return replace(line, named=named) if named and size(named) < size(line.formula) else line

    def _to_the_means(self, definition: Form, at_the_means: Form) -> list[Stage]:
        """Where the terms do not look affine, the working that shows them to be so comes first."""
        why = reasons.by_means(self.prover.subject.rule)
        if isinstance(definition, Node) and not _looks_affine(definition) and (stages := self._working(definition)):
            simplified, _ = stages[-1]
            if _looks_affine(simplified) and self._are_equal(simplified, plain := with_means(simplified)):
                return [*stages, (plain, why)]
        return [(at_the_means, why)]

    def _to_the_form(self, line: Node, f: Node) -> list[Stage]:
        if joined(f) == joined(line):
            return []
        stages = self._working(line)
        last = stages[-1][0] if stages else line
        return [*stages, (f, reasons.by_algebra(self.prover.subject.rule, last, f))]

    def _working(self, line: Node) -> list[tuple[Node, str]]:
        """Adds up a divisor, and then simplifies the terms. One formula for all the cases of a term is preferred."""
        stages = []
        if summed := self._next_line(line, working.with_totals_worked_out):
            stages.append((summed, reasons.BY_THE_DIVISOR))
            line = summed
        if reasons.has_cases(line) and (merged := self._next_line(line, working.with_one_case_for_all)):
            stages.append((merged, reasons.IN_EACH_CASE))
        elif simplified := self._next_line(line, working.with_terms_worked_out):
            stages.append((simplified, reasons.by_terms(self.prover.subject.rule, line, simplified)))
        return stages

    def _next_line(self, line: Node, propose: Callable[[Subject, Obligation], Node | None]) -> Node | None:
        """What is proposed to follow the line, if the kernel confirms it."""
        found = propose(self.prover.subject, equality(Quantity(line, "i"), line))
        return found if found and self._are_equal(line, found) else None

    def _are_equal(self, line: Node, other: Node) -> bool:
        return is_confirmed(self.prover, Quantity(line, "i"), other, PATIENCE)


def _looks_affine(formula: Node) -> bool:
    """Whether no payoff is read by a branch or by a divisor."""
    payoffs = {part.value for part in formula.walk() if part.op == "mean"}
    branches = [part for part in formula.walk() if is_a_branch(part)]
    divisors = [part.args[1] for part in formula.walk() if part.op == "div"]
    return all(payoffs.isdisjoint(free_names(part)) for part in (*branches, *divisors))
