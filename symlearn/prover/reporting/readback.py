"""Turns the kernel's terms and formulas back into those of the rule language.

A term is arithmetic on *atoms*, such as σᵢ, exp(x) or a sum over actions. `factoring` lays out the arithmetic, and
calls back here for each atom, whose own arguments are terms again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from symlearn.kernel.terms import FORMULAS, ZERO, Signs, Term, instance
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, PAYOFF_LETTERS, fresh
from symlearn.language.syntax import RELATIONS, TRUE, Node, index, name, number
from symlearn.prover.reporting.case_copies import detached
from symlearn.prover.reporting.factoring import Factoring, Rational
from symlearn.search.cases.case import Case
from symlearn.search.cases.signs import MIXED, flipped
from symlearn.search.names import action_variable, own_name, payoff_variable


class Readback:
    """Writes what one case has worked out. It never changes the case, and never splits it.

    `names` gives a formula for each action or other atom that has no name of its own. Loops avoid the names in `taken`.
    `functions` are written as calls, and any other name with an argument as a vector.
    """

    def __init__(
        self, case: Case, names: Mapping[Term, Node], taken: Iterable[str], functions: Collection[str] = ()
    ) -> None:
        self.case = detached(case)
        self.names = dict(names)
        self.functions = functions
        self.taken = {*taken, *(str(node) for node in names.values())}
        self.factoring = Factoring(self.case, self._atom)

    def formula(self, value: Rational) -> Node:
        return self.factoring.formula(value)

    def condition(self, formula: Term) -> Node:
        """Any formula of the kernel. Those that the language cannot say are written as calls, for a reader only."""
        match formula.op:
            case "sign":
                return self._comparison(formula.args[0], formula.value)
            case "and":
                return build.conjunction(*map(self.condition, formula.args))
            case "or":
                return build.disjunction(*map(self.condition, formula.args))
            case "not":
                return Node("not", (self.condition(formula.args[0]),))
            case "all" | "any":
                return self._loop(formula)
            case "whole" | "pays" | "definite":
                return Node("call", tuple(map(self.formula, formula.args)), formula.op)
        return self._comparison(formula, MIXED)

    def _comparison(self, term: Term, signs: Signs) -> Node:
        """Says that a term has one of these signs. What it subtracts goes to the right, and so does a lone number.

        So y − x > 0 is written y > x, and 1 − x ≥ 0 is written x ≤ 1.
        """
        if signs not in RELATIONS:
            return build.conjunction() if signs else build.disjunction()  # any sign will do, or none
        node, constant_sign = self.factoring.up_to_sign(term)
        if constant_sign == 0:
            return build.compare(RELATIONS[signs], build.ZERO, build.ZERO)
        signs = signs if constant_sign > 0 else flipped(signs)
        terms = node.args if node.op == "add" else (node,)
        left = build.add(*(term for term in terms if not build.is_negative(term)))
        right = build.add(*(build.neg(term) for term in terms if build.is_negative(term)))
        if left.op == "number":
            left, right, signs = right, left, flipped(signs)
        return build.compare(RELATIONS[signs], left, right)

    def _atom(self, atom: Term) -> Node:
        """Writes a term that is not arithmetic."""
        if atom in self.names:
            return self.names[atom]
        match atom.op:
            case "size":
                return name("n")
            case "variable":
                return name(own_name(atom))
            case "witness":  # an action that is known to exist keeps the first letter that it is given
                letter = fresh(ACTION_LETTERS, self.taken)
                self.taken.add(letter)
                return self.names.setdefault(atom, name(letter))
            case "algebraic":
                coefficients, place = atom.value
                return Node("root", (build.polynomial(coefficients, "t"),), place + 1)  # the language counts from 1
            case "sum" | "max":
                return self._loop(atom)
            case "if":
                return build.choice(self.condition(atom.args[0]), *map(self.formula, atom.args[1:]))
            case "entry":
                return build.item(self.formula(atom.args[0]), list(map(self.formula, atom.args[1].args)))
        if atom.op in FORMULAS:  # a condition that is used as a number
            return build.choice(self.condition(atom), build.ONE, build.ZERO)
        return self._application(atom, list(map(self.formula, atom.args)))

    def _application(self, atom: Term, args: list[Node]) -> Node:
        """Writes an atom that is a function of its arguments, which are already written."""
        match atom.op:
            case "named":
                return args[0]
            case "root":
                return build.power(args[0], number(Fraction(1, atom.value)))
            case "apply" if len(args) == 1 and own_name(atom) not in self.functions:
                return index(own_name(atom), args[0])
            case "apply":
                return build.call(own_name(atom), *args)
            case "larger":
                return build.call("max", *args)
        return build.call(atom.op, *args)

    def _loop(self, looping: Term) -> Node:
        return self._over_draws(looping) if looping.args[0].op == "draws" else self._over_actions(looping)

    def _with_name(self, element: Term, letter: str) -> Readback:
        """A writer for the body of a loop, which calls the loop's element by this letter."""
        return Readback(self.case, {**self.names, element: name(letter)}, self.taken, self.functions)

    def _over_draws(self, looping: Term) -> Node:
        """A sum over draws is an expectation. `all` and `any` say that a chance is 1, or is positive."""
        letter = fresh(PAYOFF_LETTERS, self.taken)
        element = payoff_variable(f"written {letter}")
        inner, body = self._with_name(element, letter), instance(looping, element)
        action = self.formula(looping.args[0].args[0])
        if looping.op == "sum":
            return build.mean(letter, inner.formula(body), action)
        chance = Node("mean", (build.choice(inner.condition(body), build.ONE, build.ZERO), action), letter)
        if looping.op == "all":
            return Node("compare", (chance, build.ONE), "==")
        return Node("compare", (chance, build.ZERO), ">")

    def _over_actions(self, looping: Term) -> Node:
        """A loop whose filter has the actions that it leaves out, and any condition that its terms must meet."""
        among = looping.args[0]
        letter = fresh(ACTION_LETTERS, self.taken)
        element = action_variable(f"written {letter}")
        inner, body = self._with_name(element, letter), instance(looping, element)
        passes = self._left_out(name(letter), among)
        if looping.op in ("all", "any"):
            return Node(looping.op, (inner.condition(body), passes), letter)
        if looping.op == "max":  # its filter is an argument of its own
            passes = build.conjunction(passes, inner.condition(instance(looping, element, 2)))
        elif body.op == "if" and body.args[2] is ZERO:  # a sum's filter makes the other terms 0
            passes, body = build.conjunction(passes, inner.condition(body.args[0])), body.args[1]
        term = inner.formula(body)
        if looping.op == "max" and build.is_negative(term):  # max −v is −min v
            return build.neg(Node("min", (build.neg(term), passes), letter))
        return Node(looping.op, (term, passes), letter)

    def _left_out(self, element: Node, among: Term) -> Node:
        """The filter of a loop that leaves some actions out. Leaving out 1, 2 and i is written k > 2 and k ≠ i."""
        labels = 0
        while labels < len(among.args) and among.args[labels].rational == labels + 1:
            labels += 1
        others = (build.compare("!=", element, self.formula(action)) for action in among.args[labels:])
        return build.conjunction(build.compare(">", element, number(labels)) if labels else TRUE, *others)
