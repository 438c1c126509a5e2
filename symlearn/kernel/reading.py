"""Reads a formula as written: its value as a term, and the formula that says exactly where it is defined."""

import itertools
from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from symlearn.core import reals
from symlearn.core.deciding import algebraic_number
from symlearn.kernel import terms
from symlearn.kernel.facts import Facts
from symlearn.kernel.laws import equal, exp, log
from symlearn.kernel.terms import ACTIONS, FALSE, ONE, TRUE, ZERO, Term, compare, loop, negation, number, require
from symlearn.language.syntax import FUNCTIONS, Definitions, Node

MAX_ROOT = 12  # a higher root is read through exp and log
_serial = itertools.count()


class Reading(NamedTuple):
    value: Term
    defined: Term = TRUE


Meaning = Callable[..., Reading]  # of a name, an entry or a call, given its arguments
Mean = Callable[[Callable[[Term], Reading], Term], Reading]  # of E(…), given its body and its action


def joined(op: str, *formulas: Term) -> Term:
    """`and` or `or`, without the parts that plainly do not matter."""
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    parts = dict.fromkeys(part for each in map(_settled, formulas) for part in (each.args if each.op == op else [each]))
    if decisive in parts:
        return decisive
    parts.pop(neutral, None)
    return next(iter(parts)) if len(parts) == 1 else Term(op, tuple(parts))


def _settled(formula: Term) -> Term:
    if formula.op not in ("sign", "whole") or formula.args[0].rational is None:
        return formula
    return FALSE if Facts(()).refute(formula) else TRUE


def quantified(op: str, among: Term, element: Term, formula: Term) -> Term:
    """The set is not empty, so what does not depend on the element may stand outside."""
    join = "and" if op == "all" else "or"
    parts = formula.args if formula.op == join else (formula,)
    inside = [part for part in parts if element in part.free]
    loops = [loop(op, among, element, joined(join, *inside))] if inside else []
    return joined(join, *(part for part in parts if element not in part.free), *loops)


def choice(condition: Term, then: Reading, otherwise: Reading) -> Reading:
    """Only the branch that is taken need be defined."""
    if (condition := _settled(condition)) in (TRUE, FALSE):
        return then if condition is TRUE else otherwise

    def by_branch(first: Term, second: Term) -> Term:
        ways = joined("or", negation(condition), first), joined("or", condition, second)
        return first if first is second else joined("and", *ways)

    values = then.value, otherwise.value
    is_formula = all(value.op in terms.FORMULAS for value in values)
    value = by_branch(*values) if is_formula else Term("if", (condition, *values))
    return Reading(value, by_branch(then.defined, otherwise.defined))


def strictly(function: Callable[..., Reading | Term], *arguments: Reading) -> Reading:
    """A function of some values is defined where they all are, and it is."""
    result = function(*(argument.value for argument in arguments))
    value, defined = result if isinstance(result, Reading) else Reading(result)
    value = value if value.rational is None else number(value.rational)
    return Reading(value, joined("and", *(argument.defined for argument in arguments), defined))


def quotient(top: Term, bottom: Term) -> Reading:
    return Reading(top / bottom, compare(bottom, "!=", 0))


def power(base: Term, exponent: Term) -> Reading:
    times = exponent.rational
    if times is not None and times.q <= MAX_ROOT:
        root = base if times.q == 1 else Term("root", (base,), int(times.q))
        value = root ** int(times.p)
        if times.q == 1:
            return Reading(value, TRUE if times >= 0 else compare(base, "!=", 0))
        return Reading(value, compare(base, ">=" if times > 0 else ">", 0))
    at_zero = Reading(Term("if", (equal(exponent, 0), ONE, ZERO)), compare(exponent, ">=", 0))
    sign = Term("if", (Term("whole", (exponent / 2,)), ONE, -ONE))
    below_zero = Reading(sign * exp(exponent * log(-base)), Term("whole", (exponent,)))
    above_zero = Reading(exp(exponent * log(base)))
    return choice(compare(base, ">", 0), above_zero, choice(equal(base, 0), at_zero, below_zero))


def _function(name: str, first: Term, *others: Term) -> Reading | Term:
    match name:
        case "abs":
            return Term("larger", (first, -first))
        case "max":
            return reduce(lambda a, b: Term("larger", (a, b)), others, first)
        case "min":
            return reduce(lambda a, b: -Term("larger", (-a, -b)), others, first)
        case "sqrt":
            return power(first, ONE / 2)
        case "tanh":
            return ONE - number(2) / (exp(first * 2) + 1)
        case "log":
            return Reading(log(first), compare(first, ">", 0))
    require(name == "exp", "no such function")
    return exp(first)


def new_variable() -> Term:
    """For a loop. No other variable has its name, so the loop captures nothing."""
    return terms.variable(f"#{next(_serial)}")


def over_actions(op: str, body: Callable[[Term], Reading], passes: Callable[[Term], Reading]) -> Reading:
    """A sum, `all`, `any` or `max`. Its body need be defined only at the actions that pass."""
    k = new_variable()
    term, test = body(k), passes(k)
    defined = joined("and", test.defined, joined("or", negation(test.value), term.defined))
    if op == "sum":
        value = loop("sum", ACTIONS, k, choice(test.value, term, Reading(ZERO)).value)
        return Reading(value, quantified("all", ACTIONS, k, defined))
    if op == "max":
        defined = joined("and", quantified("all", ACTIONS, k, defined), quantified("any", ACTIONS, k, test.value))
        return Reading(loop("max", ACTIONS, k, term.value, test.value), defined)
    # `all` and `any` stop at the first action that decides them, so later terms need not be defined.
    decides = joined("and", test.value, term.value if op == "any" else negation(term.value))
    m = new_variable()
    earlier = loop("any", ACTIONS, k, joined("and", compare(k, "<", m), decides))
    reached = joined("or", terms.substitute(defined, {k: m}), earlier)
    found = quantified("any", ACTIONS, k, decides)
    return Reading(found if op == "any" else negation(found), quantified("all", ACTIONS, m, reached))


def is_action(term: Term) -> Term:
    """Variables for actions are named with a leading #, and each is given with the hypothesis that it is one."""
    if term.op == "variable" and term.value.startswith("#"):
        return TRUE
    return joined("and", *terms.member(term, ACTIONS).args[0].args)


class Reader:
    """Puts definitions in by plain substitution. Their bodies see `names` and their own arguments, and nothing else."""

    def __init__(self, definitions: Definitions, names: Mapping[str, Meaning], mean: Mean | None = None) -> None:
        self.definitions, self.names, self.mean = definitions, names, mean
        self.calls: dict[tuple[str, tuple[Term, ...]], Reading] = {}

    def read(self, node: Node, local: Mapping[str, Term] = {}) -> Reading:
        word = node.value
        match node.op:
            case "number":
                return Reading(number(word))
            case "true" | "false":
                return Reading(TRUE if node.op == "true" else FALSE)
            case "root":
                return Reading(_algebraic(node))
            case "name":
                return Reading(local[word]) if word in local else self.names[word]()
            case "new":
                return self._named(f"new {node.args[0].value}", node.args[0], local)
            case "index":
                return self._named(word, node, local)
            case "sum" | "all" | "any" | "max" | "min":
                return self._loop(node, local)
            case "mean":
                require(self.mean, "a rule takes no expectation")
                return strictly(lambda action: self._mean(node, local, action), self.read(node.args[1], local))
        parts = [self.read(arg, local) for arg in node.args]
        match node.op:
            case "if":
                return strictly(lambda condition: choice(condition, *parts[1:]), parts[0])
            case "and" | "or":  # a later part is reached only if the earlier ones have not decided
                defined = TRUE
                for part in reversed(parts):
                    decided = negation(part.value) if node.op == "and" else part.value
                    defined = joined("and", part.defined, joined("or", decided, defined))
                return Reading(joined(node.op, *(part.value for part in parts)), defined)
        return strictly(lambda *values: self._operation(node, *values), *parts)

    def _operation(self, node: Node, *values: Term) -> Reading | Term:
        match node.op:
            case "add" | "mul":
                return Term(node.op, values)
            case "neg":
                return -values[0]
            case "not":
                return negation(values[0])
            case "div":
                return quotient(*values)
            case "pow":
                return power(*values)
            case "compare":
                return _settled(compare(values[0], node.value, values[1]))
        require(node.op == "call", "no such formula")
        if (definition := self.definitions.get(node.value)) is None:
            return _function(node.value, *values) if node.value in FUNCTIONS else self.names[node.value](*values)
        if (node.value, values) not in self.calls:
            arguments = dict(zip(definition.arguments, values, strict=True))
            self.calls[node.value, values] = self.read(definition.body, arguments)
        return self.calls[node.value, values]

    def _named(self, word: str, target: Node, local: Mapping[str, Term]) -> Reading:
        subscripts = [strictly(lambda k: Reading(k, is_action(k)), self.read(arg, local)) for arg in target.args]
        return strictly(self.names[word], *subscripts)

    def _mean(self, node: Node, local: Mapping[str, Term], action: Term) -> Reading:
        assert self.mean is not None
        value, defined = self.mean(lambda x: self.read(node.args[0], {**local, node.value: x}), action)
        return Reading(value, joined("and", is_action(action), defined))

    def _loop(self, node: Node, local: Mapping[str, Term]) -> Reading:
        def part(place: int) -> Callable[[Term], Reading]:
            return lambda k: self.read(node.args[place], {**local, node.value: k})

        if node.op != "min":
            return over_actions(node.op, part(0), part(1))
        return strictly(Term.__neg__, over_actions("max", lambda k: strictly(Term.__neg__, part(0)(k)), part(1)))


def _algebraic(node: Node) -> Term:
    value = algebraic_number(node.args[0], node.value)
    if not isinstance(value, reals.Real):
        return number(value)
    polynomial, rank = value.detail
    return Term("algebraic", (), (tuple(map(int, polynomial.coeffs())), rank))
