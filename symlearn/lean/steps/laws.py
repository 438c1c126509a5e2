"""The Lean proof of each of the kernel's laws. Most are one lemma of the library, which has the law's name."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from symlearn.kernel import laws
from symlearn.kernel.terms import FORMULAS, SIZE, Term, instance
from symlearn.lean import Unexportable
from symlearn.lean.names import Names
from symlearn.lean.script import applied
from symlearn.lean.spelling import Part, Spelling, loop_variable
from symlearn.lean.steps.logic import Folding, by_clash, conjunct, wholeness

Multiples = tuple[tuple[Term, int], ...]
# The lemma of each of these takes the law's own arguments, so they need no method of `Laws`.
OF_NUMBERS = ("exp_at", "exp_rises", "exp_above_cubic", "exp_of_log")


def refuse_replacing(names: Names, variable: Term, *values: Term) -> None:
    """Raises unless Lean can put these values for the variable, which it does by applying a function of a number.

    A parameter is a field of the setting, so no function binds it, and a formula is no number.
    """
    if variable.value in names.fields or any(value.op in FORMULAS for value in values):
        raise Unexportable("its proof replaces a formula or a parameter, which the library has no law for")


def implication(spelling: Spelling, formula: Term, proof: Callable[[list[str]], str]) -> str:
    """Of `implies(conditions, conclusion)`, given a proof of the conclusion from those of the conditions."""
    *conditions, denial = (conjunct("all", place) for place in range(len(formula.args)))
    return by_clash(spelling.formula(formula.args[-1]), proof(conditions), denial)


class Laws:
    """Each method takes the arguments of the law of its name."""

    def __init__(self, spelling: Spelling, folded: Folding) -> None:
        self.spelling, self.folded, self.number = spelling, folded, spelling.number

    def proof(self, name: str, arguments: tuple[Any, ...]) -> str:
        if name in OF_NUMBERS:
            return applied(name, *map(self.number, arguments))
        return str(getattr(self, name)(*arguments))

    def branches(self, choice: Term) -> str:
        if choice.op == "if":
            return applied("branches_if", self.spelling.formula(choice.args[0]), *map(self.number, choice.args[1:]))
        if choice.op in ("larger", "inverse", "named"):
            return applied(f"branches_{choice.op}", *map(self.number, choice.args))
        return "Holds.top"

    def item(self, entry: Term, place: int) -> str:
        k, items = entry.args
        return applied("item", *map(self.number, (items.args[place - 1], k, items)), str(place - 1), "rfl")

    def congruence(self, template: Term, hole: Term, old: Term, new: Term) -> str:
        refuse_replacing(self.spelling.names, hole, old, new)
        is_formula = template.op in FORMULAS
        function = self.spelling.function(hole, Part(template, is_formula))
        lemma = "congruence_formula" if is_formula else "congruence_number"
        return applied(lemma, function, self.number(old), self.number(new))

    def whole_numbers(self, term: Term) -> str:
        formula = laws.whole_numbers(term)

        def proof(conditions: list[str]) -> str:
            # The law is `not whole(a) or not whole(b) or … or its conclusion`, for the atoms a and b of the term.
            given = {denial.args[0].args[0]: text for denial, text in zip(formula.args, conditions, strict=False)}
            return applied("whole_numbers", self._whole(term, given))

        return implication(self.spelling, formula, proof)

    def _whole(self, term: Term, given: dict[Term, str]) -> str:
        if term is SIZE:
            return "(whole_size K s.n)"
        if term in given:
            return applied("step", applied("whole", self.number(term)), given[term])
        if term.op == "power":
            return applied("whole_power", str(term.value), self._whole(term.args[0], given))
        link = "whole_plus" if term.op == "add" else "whole_times"
        parts = [self._whole(arg, given) for arg in term.args] or [wholeness(term, self.folded)]
        return reduce(lambda first, second: applied(link, first, second), parts)

    def total_weight(self, among: Term) -> str:
        self.spelling.among(among)  # it refuses the draws of a bandit
        return "(total_weight K s.n)"

    def specialise(self, universal: Term, element: Term) -> str:
        return applied("specialise", *self.spelling.loop_arguments(universal), self.number(element))

    def witness(self, existential: Term) -> str:
        return applied("witness", *self.spelling.loop_arguments(existential))

    def over_nothing(self, looping: Term) -> str:
        return applied(f"over_nothing_{looping.op}", *self.spelling.loop_arguments(looping))

    def take_out(self, looping: Term, action: Term) -> str:
        return applied(f"take_out_{looping.op}", *self.spelling.loop_arguments(looping), self.number(action))

    def maximum(self, largest: Term) -> str:
        return applied("maximum_law", *self.spelling.loop_arguments(largest))

    def same_maximum(self, first: Term, second: Term) -> str:
        among, term, counts = self.spelling.loop_arguments(first)
        other_term, other_counts = self.spelling.bodies(second)
        return applied("same_maximum", among, term, other_term, counts, other_counts)

    def exchange(self, double: Term) -> str:
        inner = instance(double, k := loop_variable(double))
        among, body = self.spelling.loop_arguments(inner)
        function = f"(fun ({self.spelling.names.variable(k)} : K) => {body})"
        return applied("exchange", self.spelling.among(double.args[0]), among, function)

    def root_of(self, root: Term) -> str:
        return applied("root_of", self.number(root.args[0]), str(root.value), "rfl")

    def exp_of_sum(self, parts: Multiples) -> str:
        factors = [applied(_signed("exp_times", times), self.number(term), str(abs(times))) for term, times in parts]
        return applied("equal_of_eq", _exp_of(factors))

    def log_of_product(self, parts: Multiples) -> str:
        def proof(positive: list[str]) -> str:
            factors = [
                applied(_signed("exp_of_logs", times), self.number(term), str(abs(times)), given)
                for (term, times), given in zip(parts, positive, strict=True)
            ]
            return applied("equal_of_eq", applied("log_of_exp", _exp_of(factors)))

        return implication(self.spelling, laws.log_of_product(parts), proof)


def _signed(lemma: str, times: int) -> str:
    return f"{lemma}_negative" if times < 0 else lemma


def _exp_of(factors: list[str]) -> str:
    return reduce(lambda first, second: applied("exp_plus", first, second), factors or ["(exp_of_nothing (K := K))"])
