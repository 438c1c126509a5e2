"""The notation in which a paper would show closed forms, for the terminal and for LaTeX alike. No value changes.

π̄              the average payoff
σᵢ             a softmax, where the rule has no other σ
𝟙[x > y]       1 if x > y else 0
C(i, j, x)     a conditional that is long or recurs, which is then set out once, case by case
Σ f(i) πᵢ      the gain, where its form only repeats a long f

Branches that have one value are shown as one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.repeats import joined
from symlearn.language.syntax import BINDERS, CONDITIONS, TRUE, Node, free_names, index, name
from symlearn.records.derivations import Derivation
from symlearn.render import wording
from symlearn.rules.rule import Rule

LONG = 24  # a conditional of this many nodes gets a name
LONG_IF_REPEATED = 12
LONGEST_REPEATED_F = 24
LETTERS = "CDGHKM"


class Named(NamedTuple):
    """A symbol, and what it stands for."""

    head: Node
    formula: Node


def only_repeats_f(derivation: Derivation) -> bool:
    """Whether the gain is no more than Σ f(i) πᵢ with a long f put in."""
    f, lines = derivation.forms["f"], derivation.steps.get(derivation.rule.model.holds.gain.lower(), ())
    return len(lines) == 1 and isinstance(f, Node) and build.size(wording.with_average(f)[0]) > LONGEST_REPEATED_F


def as_cases(node: Node) -> Node:
    """A conditional as one chain, in which the first case that applies is meant, with no conditional as a value."""
    if node.op != "if":
        return node
    test, then, otherwise = node.args
    if then.op == "if":
        inner, first, second = then.args
        return as_cases(
            node.with_args([build.conjunction(test, inner), first, node.with_args([test, second, otherwise])])
        )
    return node.with_args([test, then, as_cases(otherwise)])


class Shorthand:
    """Shortens the formulas of one page, which must all be given at the start. `named` grows as symbols are used.

    A page that has its own names for conditionals does without `names_conditionals`.
    """

    def __init__(self, rule: Rule, formulas: Iterable[Node], names_conditionals: bool = True) -> None:
        self.rule, self._names_conditionals = rule, names_conditionals
        self.named: list[Named] = []
        self._constants = {*rule.parameters, *rule.state, "n", wording.AVERAGE.value}
        self._taken = {*self._constants, *rule.definitions}
        self._softmax: Node | None = None  # its weight, in i
        self._symbols: dict[Node, tuple[str, list[int]]] = {}  # by pattern: its letter, and the order of its arguments
        shown = [_with_indicators(joined(formula)) for formula in formulas]
        self.has_indicators = any(node.value == wording.INDICATOR for formula in shown for node in formula.walk())
        conditionals = {node for formula in shown for node in formula.walk() if node.op == "if"}
        self._counts = Counter(self._pattern(node)[0] for node in conditionals)

    def __call__(self, formula: Node) -> Node:
        formula, average = wording.with_average(self._with_softmax(formula))
        if average and all(each.head != wording.AVERAGE for each in self.named):
            self.named.append(Named(wording.AVERAGE, average))
        formula = _with_indicators(joined(formula))
        return self._inside(formula) if self._names_conditionals else formula

    # Conditionals

    def _inside(self, node: Node) -> Node:
        """Names the conditionals inside the node. A chain of them counts as one node."""
        if node.op != "if":
            return node.with_args(map(self._part, node.args))
        test, then, otherwise = node.args
        return node.with_args([self._part(test), self._inside(then), self._inside(otherwise)])

    def _part(self, node: Node) -> Node:
        if node.op != "if" or node.args[1].op in CONDITIONS:
            return self._inside(node)
        pattern, variables = self._pattern(node)
        if pattern not in self._symbols:
            if build.size(node) < (LONG_IF_REPEATED if self._counts[pattern] > 1 else LONG):
                return self._inside(node)
            letter = fresh(LETTERS, self._taken)
            self._taken.add(letter)
            self._symbols[pattern] = letter, sorted(range(len(variables)), key=lambda place: variables[place].value)
            place = len(self.named)  # before the symbols that its own cases bring in
            self.named.insert(place, Named(self._call(pattern, variables), self._inside(node)))
        return self._call(pattern, variables)

    def _call(self, pattern: Node, variables: Sequence[Node]) -> Node:
        letter, order = self._symbols[pattern]
        return Node("call", tuple(variables[place] for place in order), letter)

    def _pattern(self, node: Node) -> tuple[Node, list[Node]]:
        """The node with its free letters numbered, and those letters."""
        free = free_names(node) - self._constants
        variables = list(dict.fromkeys(part for part in node.walk() if part.op == "name" and part.value in free))
        return build.substitute(node, {each: name(f"#{place}") for place, each in enumerate(variables)}), variables

    # A softmax

    def _with_softmax(self, node: Node) -> Node:
        """Writes σ for exp(tᵢ) / Σ exp(tₖ). The numerator may be inside a sum, since the divisor reads no action."""
        if "sigma" in {*self._taken, *self.rule.distributions}:
            return node
        node = node.with_args(map(self._with_softmax, node.args))
        if node.op != "div":
            return node
        coefficient, above, below = build.factors(node)
        for total in below:
            weight = self._weight_in(total)
            if weight and self._softmax in (None, weight) and (folded := _with_share(above, weight)):
                if self._softmax is None:
                    self._softmax = weight
                    self.named.append(Named(index("sigma", name("i")), Node("div", (weight, total))))
                below.remove(total)
                return build.div(build.mul(Node("number", value=coefficient), *folded), build.mul(*below))
        return node

    def _weight_in(self, total: Node) -> Node | None:
        """exp(tᵢ), if the formula is Σ exp(tₖ) and is the same wherever it stands."""
        if total.op != "sum" or total.args[1] != TRUE or total.value == "i":
            return None
        body = total.args[0]
        is_closed = free_names(total) <= {*self._constants, "p", "pi"}
        binds_i = any(part.op in BINDERS and part.value == "i" for part in body.walk())
        if (body.op, body.value) != ("call", "exp") or not is_closed or binds_i:
            return None
        return build.substitute(body, {name(total.value): name("i")})


def _with_share(factors: list[Node], weight: Node) -> list[Node] | None:
    """The factors with σₖ for one that is the weight of an action k, or None if there is none."""
    for place, factor in enumerate(factors):
        found = None
        if factor.op == "call":
            letters = (part for part in factor.walk() if part.op == "name")
            k = next((k for k in letters if build.substitute(weight, {name("i"): k}) == factor), None)
            found = k and index("sigma", k)
        elif factor.op == "sum" and factor.args[0].op == "mul":
            inner = _with_share(list(factor.args[0].args), weight)
            found = factor.with_args([build.mul(*inner), factor.args[1]]) if inner else None
        if found:
            return [*factors[:place], found, *factors[place + 1 :]]
    return None


def _with_indicators(node: Node, is_case: bool = False) -> Node:
    """Writes "c if … else 0", for a number c, as a multiple of an indicator, unless it ends a longer list of cases."""
    if node.op == "if" and not is_case and node.args[1].op == "number" and node.args[2] == build.ZERO:
        return build.mul(node.args[1], Node("call", (_with_indicators(node.args[0]),), wording.INDICATOR))
    last = len(node.args) - 1 if node.op == "if" else None
    return node.with_args(_with_indicators(arg, place == last) for place, arg in enumerate(node.args))
