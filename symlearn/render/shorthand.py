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
from collections.abc import Iterable, Iterator

from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.repeats import joined
from symlearn.language.syntax import BINDERS, TRUE, Node, free_names, index, name
from symlearn.records.derivations import Derivation
from symlearn.render import wording
from symlearn.render.part_names import Choice, Named, PartNames, chooses_a_number
from symlearn.rules.rule import Rule

LONG = 24  # a conditional of this many nodes gets a name
LONG_IF_REPEATED = 12
LONGEST_REPEATED_F = 24
LETTERS = "CDGHKM"


def only_repeats_f(derivation: Derivation) -> bool:
    """Whether the gain is no more than Σ f(i) πᵢ with a long f put in."""
    return len(derivation.steps.get(derivation.rule.model.holds.gain.lower(), ())) == 1 and has_a_long_f(derivation)


def has_a_long_f(derivation: Derivation) -> bool:
    """Whether f is too long to be written out a second time, inside the gain."""
    f = derivation.forms["f"]
    return isinstance(f, Node) and build.size(wording.with_average(f, derivation.rule)[0]) > LONGEST_REPEATED_F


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
        shown = [with_indicators(joined(formula)) for formula in formulas]
        self._parts = PartNames(self._constants, self._letters())
        conditionals = {node for formula in shown for node in formula.walk() if node.op == "if"}
        self._counts = Counter(self._parts.pattern(node)[0] for node in conditionals)

    def __call__(self, formula: Node) -> Node:
        formula, average = wording.with_average(self._with_softmax(formula), self.rule)
        if average and all(each.head != wording.AVERAGE for each in self.named):
            self.named.append(Named(wording.AVERAGE, average))
        formula = with_indicators(joined(formula))
        if self._names_conditionals:
            formula = self._parts.inside(formula, self._deserves_a_name)
            self.named += self._parts.take_new()
        return formula

    # Conditionals

    def _letters(self) -> Iterator[str]:
        while True:
            letter = fresh(LETTERS, self._taken)
            self._taken.add(letter)
            yield letter

    def _deserves_a_name(self, node: Node) -> bool:
        if not chooses_a_number(node):
            return False
        is_repeated = self._counts[self._parts.pattern(node)[0]] > 1
        return build.size(node) >= (LONG_IF_REPEATED if is_repeated else LONG)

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


def _is_a_number(choice: Node) -> bool:
    return choice.args[1].op == "number"


def with_indicators(node: Node, is_a_factor: Choice = _is_a_number, is_case: bool = False) -> Node:
    """Writes "c if … else 0" as a multiple of an indicator, if the choice's c `is_a_factor`.

    The end of a list of cases stays.
    """
    if node.op == "if" and not is_case and node.args[2] == build.ZERO and is_a_factor(node):
        indicator = Node("call", (with_indicators(node.args[0], is_a_factor),), wording.INDICATOR)
        return build.mul(node.args[1], indicator)
    last = len(node.args) - 1 if node.op == "if" else None
    return node.with_args(with_indicators(arg, is_a_factor, place == last) for place, arg in enumerate(node.args))
