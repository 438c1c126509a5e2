"""The laws: formulas that are true at every point, whatever terms they are given."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from symlearn.kernel import terms
from symlearn.kernel.terms import Term, both, compare, either, implies, instance, loop, member, negation, require


def equal(left: Term, right: Term | int) -> Term:
    return compare(left, "==", right)


def same(first: Term, second: Term) -> Term:
    return both(implies([first], second), implies([second], first))


def exp(term: Term) -> Term:
    return Term("exp", (term,))


def log(term: Term) -> Term:
    return Term("log", (term,))


def count(among: Term) -> Term:
    return Term("sum", (among, terms.ONE))


def _fresh(*parts: Term) -> Term:
    """A variable whose name is longer than any in the parts."""
    return terms.variable("#" * (1 + max((len(each.value) for part in parts for each in part.free), default=0)))


def branches(choice: Term) -> Term:
    """Each way for a term to come out, with its condition."""
    match choice.op, choice.args:
        case "if", (condition, then, otherwise):
            ways = [(condition, then), (negation(condition), otherwise)]
        case "larger", (first, second):
            ways = [(compare(first, ">=", second), first), (compare(first, "<=", second), second)]
        case "inverse", (divisor,):
            ways = [(equal(divisor, 0), terms.ZERO)]
        case "named", (term,):
            ways = [(terms.TRUE, term)]
        case _:
            ways = []
    return both(*(implies([condition], equal(choice, value)) for condition, value in ways))


def item(entry: Term, place: int) -> Term:
    require(entry.op == "entry" and 1 <= place <= len(entry.args[1].args), "the list has no such item")
    return implies([equal(entry.args[0], place)], equal(entry, entry.args[1].args[place - 1]))


def congruence(template: Term, hole: Term, old: Term, new: Term) -> Term:
    """Equals may be put for equals, in a term or in a formula."""
    before, after = terms.substitute(template, {hole: old}), terms.substitute(template, {hole: new})
    return implies([equal(old, new)], both(equal(before, after), implies([before], after)))


def whole_numbers(term: Term) -> Term:
    """Sums and products of whole numbers are whole, and none lies between 0 and 1."""
    parts, conditions = [term], []
    while parts:
        if (part := parts.pop()).op in ("add", "mul", "power"):
            parts += part.args
        elif part is not terms.SIZE:
            conditions.append(Term("whole", (part,)))
    return implies(conditions, both(Term("whole", (term,)), either(compare(term, "<=", 0), compare(term, ">=", 1))))


def total_weight(among: Term) -> Term:
    """There are n actions, and the probabilities of an action's payoffs sum to 1."""
    require(among is terms.ACTIONS or among.op == "draws", "expected all actions, or the draws of one")
    return equal(count(among), terms.SIZE if among is terms.ACTIONS else terms.ONE)


def specialise(universal: Term, element: Term) -> Term:
    require(universal.op == "all", "expected `all`")
    return implies([universal, member(element, universal.args[0])], instance(universal, element))


def witness(existential: Term) -> Term:
    require(existential.op == "any", "expected `any`")
    among, found = existential.args[0], Term("witness", (existential,))
    return both(
        implies([existential], both(member(found, among), instance(existential, found))),
        implies([compare(count(among), "!=", 0)], member(found, among)),
    )


def over_nothing(looping: Term) -> Term:
    """A loop over an empty set."""
    require(looping.op in terms.LOOPS, "expected a loop")
    outcome = {"all": looping, "any": negation(looping)}.get(looping.op) or equal(looping, 0)
    return implies([equal(count(looping.args[0]), 0)], outcome)


def taken_out(looping: Term, action: Term) -> Term:
    """A loop over some actions, written as its part at one of them and a loop over the others."""
    require(looping.op in terms.LOOPS and looping.args[0].op == "actions", "expected a loop over actions")
    others = Term("actions", (*looping.args[0].args, action))
    rest, there = Term(looping.op, (others, *looping.args[1:])), instance(looping, action)
    if looping.op != "max":
        return Term({"sum": "add", "all": "and", "any": "or"}[looping.op], (there, rest))
    with_rest = Term("if", (Term("any", (others, looping.args[2])), Term("larger", (there, rest)), there))
    return Term("if", (instance(looping, action, 2), with_rest, rest))


def take_out(looping: Term, action: Term) -> Term:
    relation = same if looping.op in ("all", "any") else equal
    return implies([member(action, looping.args[0])], relation(looping, taken_out(looping, action)))


def maximum(largest: Term) -> Term:
    """It bounds its candidates, it is one of them if there are any, and otherwise it is 0."""
    require(largest.op == "max", "expected `max`")
    among, k = largest.args[0], _fresh(largest)
    term, counts = instance(largest, k), instance(largest, k, 2)
    some = loop("any", among, k, counts)
    return both(
        loop("all", among, k, implies([counts], compare(largest, ">=", term))),
        implies([some], loop("any", among, k, both(counts, equal(largest, term)))),
        implies([negation(some)], equal(largest, 0)),
    )


def same_maximum(first: Term, second: Term) -> Term:
    require(first.op == second.op == "max" and first.args[0] is second.args[0], "expected maxima over one set")
    k = _fresh(first, second)
    counts = instance(first, k, 2)
    alike = both(
        same(counts, instance(second, k, 2)), implies([counts], equal(instance(first, k), instance(second, k)))
    )
    return implies([loop("all", first.args[0], k, alike)], equal(first, second))


def exchanged(double: Term) -> Term:
    """A double sum in the other order. The inner set must not depend on the outer variable."""
    require(double.op == "sum" and double.args[1].op == "sum", "expected a sum of sums")
    inner = instance(double, k := _fresh(double))
    require(k not in inner.args[0].free, "the inner set depends on the outer variable")
    m = _fresh(double, k)
    return loop("sum", inner.args[0], m, loop("sum", double.args[0], k, instance(inner, m)))


def exchange(double: Term) -> Term:
    return equal(double, exchanged(double))


def exp_of_sum(parts: tuple[tuple[Term, int], ...]) -> Term:
    """exp(Σ mᵢ uᵢ) = Π exp(uᵢ)^mᵢ, for whole mᵢ."""
    factors = tuple(exp(term) ** times for term, times in parts)
    return equal(exp(Term("add", tuple(term * times for term, times in parts))), Term("mul", factors))


def log_of_product(parts: tuple[tuple[Term, int], ...]) -> Term:
    product = Term("mul", tuple(term**times for term, times in parts))
    total = Term("add", tuple(log(term) * times for term, times in parts))
    return implies([compare(term, ">", 0) for term, _ in parts], equal(log(product), total))


def exp_at(u: Term) -> Term:
    """exp is positive, log undoes it, it lies above its tangent at 0, and tanh(u / 2) is nearer to 0 than u / 2 is."""
    gap = exp(u) * (-u + 2) - u - 2
    near_zero = both(*(implies([compare(u, way, 0)], compare(terms.ZERO, way, gap)) for way in ("<", ">")))
    above_tangent = either(equal(u, 0), compare(exp(u), ">", u + 1))
    return both(compare(exp(u), ">", 0), equal(log(exp(u)), u), above_tangent, near_zero)


def exp_of_log(term: Term) -> Term:
    return implies([compare(term, ">", 0)], equal(exp(log(term)), term))


def exp_rises(u: Term, v: Term) -> Term:
    return both(*(implies([compare(u, way, v)], compare(exp(u), way, exp(v))) for way in ("<", "==", ">")))


def exp_above_cubic(u: Term, point: Term, low: Term, high: Term) -> Term:
    """Taylor's polynomial of degree 3 lies below exp. It is used at u − point, and at point − u."""
    rising, falling = (d + 1 + d**2 / 2 + d**3 / 6 for d in (u - point, point - u))
    bounds = compare(low, ">=", 0), compare(low, "<=", exp(point)), compare(exp(point), "<=", high)
    return implies(bounds, both(compare(exp(u), ">=", low * rising), compare(exp(u) * falling, "<=", high)))


def root_of(root: Term) -> Term:
    require(root.op == "root", "expected a root")
    (term,) = root.args
    return both(
        implies([compare(term, "<=", 0)], equal(root, 0)),
        implies([compare(term, ">", 0)], both(compare(root, ">", 0), equal(root**root.value, term))),
    )


_ON_TERMS = branches, item, congruence, whole_numbers
_ON_LOOPS = total_weight, specialise, witness, over_nothing, take_out, maximum, same_maximum, exchange
_ON_EXP = exp_at, exp_of_sum, exp_rises, exp_above_cubic, exp_of_log, log_of_product, root_of
LAWS: Mapping[str, Any] = MappingProxyType({law.__name__: law for law in (*_ON_TERMS, *_ON_LOOPS, *_ON_EXP)})
