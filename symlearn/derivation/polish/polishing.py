"""Proposes forms as a paper has them, and keeps one only if the kernel shows it to equal the form that it replaces."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symlearn.derivation.confirming import is_confirmed
from symlearn.derivation.inlining import names_in_use
from symlearn.derivation.polish.atoms import Atoms
from symlearn.derivation.polish.conditions import with_typed_conditions
from symlearn.derivation.polish.expanding import Basis, Folding
from symlearn.derivation.polish.extremes import with_an_extreme
from symlearn.derivation.polish.guards import without_borders, without_guards
from symlearn.derivation.polish.length import TYPED, length
from symlearn.derivation.polish.letters import numbered, renamed, unnumbered
from symlearn.derivation.polish.polynomials import TooLong
from symlearn.derivation.polish.regrouping import PAYOFF, Regrouper
from symlearn.derivation.polish.softmax import softmax_of
from symlearn.derivation.polish.typed import constants_of, typed_parts
from symlearn.derivation.quantities import Quantity
from symlearn.derivation.tidying import tidied
from symlearn.language import build
from symlearn.language.repeats import joined
from symlearn.language.syntax import Node, free_names, name
from symlearn.prover.strategy import Prover

PATIENCE = 1 / 16  # the form in hand is right already
SHORT_ENOUGH = 6  # a form of this length is left alone
LONGEST = 100  # and so is a longer one, but for its equal branches
MARGIN = 0.06  # a rewriting that saves less of the length is not worth a proof
HIDDEN_STATE = 25  # the length that it is worth to have a motion in σ alone, without the state behind a softmax
EACH_ENTRY = 5  # of that state, where it stays
MOST_TRIED = 2
ARITHMETIC = ("add", "mul", "neg", "div", "pow", "number", "name")


def polished(prover: Prover, form: Quantity, longest: float = math.inf, definition: Node | None = None) -> Node:
    """The best rewriting of a form that the kernel confirms, or else the form. None may be over the `longest`.

    A `definition` of the same quantity still has the author's brackets, which algebra has multiplied out in the form.
    A confirmed rewriting is defined wherever the form is, so it equals whatever the form was proved to equal.
    """
    rewritings = Polisher(prover, form).rewritings(longest, definition)
    return next((formula for formula in rewritings if is_confirmed(prover, form, formula, PATIENCE)), form.tree)


class Polisher:
    """Rewrites one form."""

    def __init__(self, prover: Prover, form: Quantity) -> None:
        self.rule, self.form = prover.subject.rule, numbered(form.tree)
        self.softmax = softmax_of(prover)
        letters = f"{form.actions} {form.payoffs}".split()
        self.taken = {*names_in_use(prover), *self.rule.definitions, *letters, *free_names(form.tree)}
        if any(node.op == "sum" and node.value == "i" for node in form.tree.walk()):  # as the gain is
            self.taken -= {"i"} - free_names(form.tree)
        self.typed = self._not_in_the_form(self._typed_brackets())

    def rewritings(self, longest: float = math.inf, definition: Node | None = None) -> Iterator[Node]:
        """Those that are worth a proof, the best first."""
        tidy = joined(_with_signs_out(numbered(with_typed_conditions(self.rule, self.form))))
        found = [self._regrouped(tidy, basis) for basis in self._bases(tidy)]
        found += [*with_an_extreme(self.rule, tidy), *without_guards(tidy)]
        if (smooth := without_borders(tidy)) != tidy:
            found += [smooth, *(self._regrouped(smooth, basis) for basis in self._bases(smooth))]
        if definition and any(node.op in ("pow", "mul") for bracket in self.typed for node in bracket.walk()):
            start = numbered(definition)
            found += [self._regrouped(start, replace(basis, whole_brackets=True)) for basis in self._bases(start)]
        to_beat = self._cost(tidy) - MARGIN * length(tidy)
        shorter = [formula for formula in found if self._cost(formula) <= to_beat and length(formula) <= longest]
        best = dict.fromkeys(numbered(_unmarked(formula)) for formula in sorted(shorter, key=self._cost))
        for formula in dict.fromkeys([*itertools.islice(best, MOST_TRIED), tidy]):
            if formula != self.form:
                yield unnumbered(formula, self.taken)

    def _cost(self, formula: Node) -> float:
        vector = self.softmax.vector if self.softmax else None
        entries = sum(node.op == "index" and node.value == vector for node in formula.walk())
        return length(formula) + (HIDDEN_STATE + EACH_ENTRY * entries if entries else 0)

    def _bases(self, formula: Node) -> Iterator[Basis]:
        """Each basis that could make a difference to this formula."""
        if length(formula) > LONGEST or (length(formula) <= SHORT_ENOUGH and not self.typed):
            return
        names = free_names(formula)
        has_payoffs = "pi" in names or any(node.op == "mean" for node in formula.walk())
        has_tests = any(node.op == "compare" and node.value in ("==", "!=") for node in formula.walk())
        has_logarithms = any(node.value == "log" for node in formula.walk())
        centrings = (False, True) if has_payoffs else (False,)
        summings = (False, True) if has_tests else (False,)
        for centred, whole_sums in itertools.product(centrings, summings):
            if self.softmax and (self.softmax.vector in names or has_logarithms):
                yield from (Basis(centred, whole_sums, softmax=self.softmax, folding=folding) for folding in Folding)
            else:
                yield Basis(centred, whole_sums)

    def _regrouped(self, formula: Node, basis: Basis) -> Node:
        """The formula regrouped in one basis. A choice is regrouped branch by branch."""
        if formula.op == "if":
            condition, *sides = formula.args
            return joined(formula.with_args([condition, *(self._regrouped(side, basis) for side in sides)]))
        with suppress(TooLong):
            regrouper = Regrouper(Atoms({*self.rule.parameters, *self.rule.state}, self.rule.shares), basis, self.typed)
            return min(formula, regrouper.regrouped(formula), key=self._cost)
        return formula

    def _typed_brackets(self) -> list[Node]:
        """The sums in the rule's formulas that read one payoff, some parameters, and nothing else."""
        rule, constants = self.rule, constants_of(self.rule)
        found = []
        for node in (node for node in typed_parts(rule) if node.op == "add"):
            letters = free_names(node) - constants
            if len(letters) == 1 and all(part.op in ARITHMETIC for part in node.walk()):
                found.append(tidied(renamed(node, {**rule.values, letters.pop(): name(PAYOFF)})))
        return [bracket for bracket in dict.fromkeys(found) if bracket.op == "add"]

    def _not_in_the_form(self, brackets: list[Node]) -> list[Node]:
        """The brackets that the form does not have already, with some letter of its own for the payoff."""
        constants = constants_of(self.rule)
        in_the_form = set()
        for node in (node for node in self.form.walk() if node.op == "add"):
            letters = free_names(node) - constants
            if len(letters) <= 1:
                in_the_form.add(renamed(node, dict.fromkeys(letters, name(PAYOFF))))
        return [bracket for bracket in brackets if bracket not in in_the_form]


def _with_signs_out(node: Node) -> Node:
    """Writes a Σₖ vₖ for −a Σₖ (−vₖ), and −minₖ vₖ for maxₖ (−vₖ)."""
    if node.op == "root":
        return node
    args = list(map(_with_signs_out, node.args))
    if node.op in ("sum", "mean") and args[0].op == "neg":
        return build.neg(node.with_args([build.neg(args[0]), args[1]]))
    if node.op == "max" and args[0].op == "neg":
        return build.neg(Node("min", (build.neg(args[0]), args[1]), node.value))
    if args == list(node.args):
        return node
    return build.arithmetic(node.op, args) or node.with_args(args)


def _unmarked(node: Node) -> Node:
    """The formula with no marks on the author's brackets, which then merge into any sum around them."""
    if node.op == TYPED:
        return node.args[0]
    args = list(map(_unmarked, node.args))
    return build.add(*args) if node.op == "add" and args != list(node.args) else node.with_args(args)
