"""Reads a formula as written: its value as a term, and the formula that says exactly where it is defined."""

import itertools
from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any, NamedTuple

from symlearn.core import reals
from symlearn.core.deciding import algebraic_number
from symlearn.kernel import terms
from symlearn.kernel.facts import Facts
from symlearn.kernel.laws import equal, exp, log
from symlearn.kernel.terms import ACTIONS, FALSE, ONE, TRUE, ZERO, Term, compare, loop, negation, number
from symlearn.language.products import by_sums
from symlearn.language.samples import unrolled
from symlearn.language.syntax import LOOPS, Definitions, Node, updated_name

MAX_ROOT = 12  # a higher root is read through exp and log
# A mark at the start of a variable's name gives its role, so two roles never share a variable. Whoever makes one for
# an action also gives the hypothesis that it is one. The last mark is for parameters, state and unknown functions.
ACTION, PAYOFF, CHANCE, OF_THE_RULE = "#", "payoff ", "chance ", "'"
_serial = itertools.count()


class Reading(NamedTuple):
    value: Term
    defined: Term = TRUE

    @property
    def holds(self) -> Term:
        """Of a formula: that it is defined and true."""
        return joined("and", self.defined, self.value)


Meaning = Callable[..., Reading]  # of a name, an entry or a call, given its arguments


def constant(value: Term) -> Meaning:
    return lambda *ignored: Reading(value)


def unknown(name: str, is_function: bool = True) -> Meaning:
    return lambda *args: Reading(Term("apply", args, name) if is_function else terms.variable(name))


def new_variable(role: str = ACTION) -> Term:
    """For a loop. Its name is a number, which no claim's variable can be, so the loop captures nothing."""
    return terms.variable(f"{role}{next(_serial)}")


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


def each_action(formula: Callable[[Term], Term]) -> Term:
    return quantified("all", ACTIONS, k := new_variable(), formula(k))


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


def indicator(formula: Term) -> Reading:
    return choice(formula, Reading(ONE), Reading(ZERO))


def strictly(function: Callable[..., Reading | Term], *arguments: Reading) -> Reading:
    """A function of some values is defined where they all are, and it is. A plain term is defined everywhere."""
    result = function(*(argument.value for argument in arguments))
    value, defined = result if isinstance(result, Reading) else Reading(result)
    value = value if value.rational is None else number(value.rational)
    return Reading(value, joined("and", *(argument.defined for argument in arguments), defined))


def power(base: Term, exponent: Term) -> Reading:
    """A short fraction gives a power of a root. Any other exponent goes through exp and log, by the base's sign."""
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


OPERATIONS: dict[str, Any] = {
    "add": lambda *values: Term("add", values),
    "mul": lambda *values: Term("mul", values),
    "neg": Term.__neg__,
    "not": negation,
    "div": lambda top, bottom: Reading(top / bottom, compare(bottom, "!=", 0)),
    "pow": power,
}
FUNCTIONS: dict[str, Any] = {
    "abs": lambda t: Term("larger", (t, -t)),
    "max": lambda *values: reduce(lambda a, b: Term("larger", (a, b)), values),
    "min": lambda *values: reduce(lambda a, b: -Term("larger", (-a, -b)), values),
    "sqrt": lambda t: power(t, ONE / 2),
    "tanh": lambda t: ONE - number(2) / (exp(t * 2) + 1),
    "log": lambda t: Reading(log(t), compare(t, ">", 0)),
    "exp": exp,
}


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


def vector(entry: Meaning) -> Meaning:
    """With no subscript it is a whole vector, to be an argument. The sum of its entries carries it, for `instance`."""
    return lambda *k: entry(*k) if k else over_actions("sum", entry, constant(TRUE))


def is_action(term: Term) -> Term:
    if term.op == "variable" and term.value.startswith(ACTION):  # that it is one is a hypothesis already
        return TRUE
    return joined("and", *terms.member(term, ACTIONS).args[0].args)


class Reader:
    """Puts definitions in by plain substitution. Their bodies see `names` and their own arguments, and nothing else."""

    def __init__(self, definitions: Definitions, names: Mapping[str, Meaning]) -> None:
        self.definitions, self.names, self.call = definitions, names, cache(self._call)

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
                return self._named(updated_name(node.args[0].value), node.args[0], local)
            case "index":
                return self._named(word, node, local)
            case "samples" | "sample":
                return self.read(unrolled(node), local)
            case "undefined":
                return Reading(ZERO, FALSE)
            case "prod":
                return self.read(by_sums(node), local)
            case op if op in LOOPS:
                return self._loop(node, local)
            case "mean":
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
            case "compare":
                return strictly(lambda left, right: _settled(compare(left, word, right)), *parts)
            case "call":
                return strictly(lambda *values: self.call(word, *values), *parts)
        return strictly(OPERATIONS[node.op], *parts)

    def _call(self, word: str, *values: Term) -> Reading:
        if definition := self.definitions.get(word):
            return self.read(definition.body, dict(zip(definition.arguments, values, strict=True)))
        return strictly(FUNCTIONS.get(word) or self.names[word], *map(Reading, values))

    def _named(self, word: str, target: Node, local: Mapping[str, Term]) -> Reading:
        subscripts = [strictly(lambda k: Reading(k, is_action(k)), self.read(arg, local)) for arg in target.args]
        return strictly(self.names[word], *subscripts)

    def _mean(self, node: Node, local: Mapping[str, Term], action: Term) -> Reading:
        value, defined = self.names["E()"](lambda x: self.read(node.args[0], {**local, node.value: x}), action)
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
