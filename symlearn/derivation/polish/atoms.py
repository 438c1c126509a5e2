"""The parts of formulas that are not arithmetic, such as σᵢ, exp(x) or a sum over the actions. Each gets a number."""

from __future__ import annotations

import itertools
from collections.abc import Collection

from symlearn.derivation.polish.length import TYPED, is_advantage, is_average, length
from symlearn.derivation.polish.letters import numbered, with_variable
from symlearn.derivation.polish.polynomials import Monomial, Polynomial, term
from symlearn.language import build
from symlearn.language.syntax import BINDERS, Node, free_names, name, number


class Atoms:
    """`constants` are the rule's parameters and state, and `shares` names today's distribution: sigma or p."""

    def __init__(self, constants: Collection[str], shares: str) -> None:
        self.constants, self.shares = constants, shares
        self.nodes: list[Node] = []
        self.reads: list[set[str]] = []  # the free names of each
        self.divisors: dict[int, Polynomial] = {}  # the atoms that are brackets below a bar, multiplied out
        self._numbers: dict[Node, int] = {}
        self._variables = itertools.count()

    def number_of(self, node: Node) -> int:
        node = numbered(node)
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
            self.reads.append(free_names(node))
        return self._numbers[node]

    def __call__(self, node: Node) -> Polynomial:
        return term([(self.number_of(node), 1)])

    def is_payoff(self, atom: int) -> bool:
        """Whether an atom is a payoff, a mean payoff or their average."""
        node = self.nodes[atom]
        is_letter = node.op == "name" and node.value not in {*self.constants, "n"}
        return is_letter or (node.op == "index" and node.value == "pi") or is_average(node)

    def new_variable(self) -> str:
        """A name that no loop binds, so that none can capture it."""
        return f"@{next(self._variables)}"

    def opened(self, loop: Node) -> Node:
        return with_variable(loop, self.new_variable())

    def factors(self, powers: Monomial) -> list[tuple[Node, int]]:
        return [(self.nodes[atom], power) for atom, power in powers]

    def product(self, factors: list[tuple[Node, int]]) -> Node:
        """The factors to their powers, in the order of writing."""
        ordered = sorted(factors, key=lambda factor: (self._place(factor[0]), str(_label(factor[0]))))
        above = (build.power(node, number(power)) for node, power in ordered if power > 0)
        below = (build.power(node, number(-power)) for node, power in ordered if power < 0)
        return build.div(build.mul(*above), build.mul(*below))

    def is_backwards(self, factor: Polynomial) -> bool:
        """Whether a factor reads better negated. Its first term should be positive: 1 − σᵢ and πᵢ − π̄, but n − 1."""
        _, coefficient = min(factor, key=lambda each: place_in_a_sum(self.product(self.factors(each[0]))))
        return coefficient < 0

    def _place(self, factor: Node) -> int:
        """Parameters come first, then shares and other variables, brackets, functions, and last the loops."""
        if factor.op == "name":
            return 0 if factor.value in self.constants else 2
        if factor.op == "index":
            return 1 if factor.value in ("sigma", "p") else 2
        if is_average(factor):
            return 3
        if is_advantage(factor):
            return 5
        if factor.op in ("add", TYPED):
            return 4
        return 7 if factor.op in BINDERS else 6


def place_in_a_sum(summand: Node) -> tuple[bool, bool, bool, float]:
    """A sum starts with n or a number. Terms with an action's own payoff come next, and those with loops last."""
    _, above, _ = build.factors(summand)
    if not above:  # a number, which only n comes before
        return True, False, False, 0
    has_loop = any(factor.op in BINDERS for factor in above)
    has_payoff = any(is_advantage(factor) or factor.value in ("pi", "u", "x") for factor in above)
    return above != [name("n")], has_loop, not has_payoff, length(summand)


def _label(factor: Node) -> tuple[str, ...]:
    """Orders the factors of one place: σᵢ comes before σⱼ, and both before σ at a loop's variable."""
    return tuple(str(part.value).replace("@", "~").replace("#", "~") for part in itertools.islice(factor.walk(), 6))
