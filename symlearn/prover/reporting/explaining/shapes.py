"""Claims that compare one function at several values of one payoff: that it is affine, convex, or never rises.

An author would not set h(x) beside the line through h(lo) and h(hi). She would write h(x) = c + d x, and say so.
"""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from symlearn.kernel.facts import plus, times
from symlearn.kernel.terms import ANY
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import SIGNS, Node, name, number
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.letters import reads, replaced
from symlearn.prover.reporting.explaining.readings import INCREASING, NOT_NEGATIVE, POSITIVE, Signed
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.records.steps import OURS, Shape

CONVEX, CONCAVE, STRAIGHT = SIGNS[">="], SIGNS["<="], SIGNS["=="]  # the signs of a second derivative
CURVATURES = {"exp": CONVEX, "max": CONVEX, "log": CONCAVE, "sqrt": CONCAVE, "min": CONCAVE}  # all of these rise
NOT_AFFINE = 2  # stands for any higher degree, and for what is no polynomial


class Varied(NamedTuple):
    """A call with a letter for the payoff that a claim varies, and the shapes of it that would each give the claim."""

    call: Node
    letter: str
    shapes: list[Shape]


def varied(situation: Situation, claim: Node) -> Varied | None:
    """The function that a claim compares with itself at several payoffs, if some shape of it would give the claim.

        h(y) ≤ h(x), where x ≤ y            follows if h never rises
        2 h((x + y) / 2) ≤ h(x) + h(y)      follows if h is affine, or convex
        any claim that lines make exact     follows if h is affine

    The calls of h must differ in just one argument.
    """
    calls = list(dict.fromkeys(node for node in claim.walk() if node.op == "call" and node.value.startswith(OURS)))
    calls = [call for call in calls if call.value == calls[-1].value]
    differing = [
        place for place, args in enumerate(zip(*(call.args for call in calls), strict=False)) if len({*args}) > 1
    ]
    if claim.op != "compare" or len(differing) != 1:
        return None
    (place,), unfolding = differing, situation.draft.unfolding
    payoffs = [unfolding.letters[letter] for letter in unfolding.obligation.payoffs.split()]
    letters = [call.args[place].value for call in calls if call.args[place].value in payoffs]
    if not letters:
        return None
    letter = letters[0] if claim.value == "==" else fresh("xyzw", unfolding.taken)
    shapes = []
    # The claim holds of every affine function if it holds, with equality, of c + d t.
    line = {call: build.add(name("#c"), build.mul(name("#d"), call.args[place])) for call in calls}
    left, right = [unfolding.unfolded(replaced(side, line)) for side in claim.args]
    if 0 in SIGNS[claim.value] and situation.algebra.are_equal(left, right):
        shapes.append(Shape.AFFINE)
        if claim.value == "<=" and _is_on_a_midpoint(situation, claim, calls):
            shapes.append(Shape.CONVEX)
    elif claim.value == "<=" and list(claim.args) == calls:
        later, earlier = (call.args[place] for call in calls)
        if situation.decide(comparison(earlier, "<=", later)):
            shapes.append(Shape.FALLING)
    args = [*calls[0].args[:place], name(letter), *calls[0].args[place + 1 :]]
    return Varied(calls[0].with_args(args), letter, shapes) if shapes else None


def _is_on_a_midpoint(situation: Situation, claim: Node, calls: list[Node]) -> bool:
    """Whether a claim is that 2 h(m) ≤ h(a) + h(b). If so m is the midpoint, since the claim holds of lines."""
    sides = build.mul(number(2), calls[0]), build.add(*calls[1:])
    return len(calls) == 3 and all(map(situation.algebra.are_equal, claim.args, sides))


def has_shape(reader: Reader, node: Node, letter: str, shape: Shape) -> Signed | None:
    """The grounds for it, if the form of the formula shows that it has the shape."""
    if shape is Shape.AFFINE:
        return Signed() if is_affine(reader, node, letter) else None
    found = _bend(reader, node, letter) if shape is Shape.CONVEX else slope(reader, node, letter)
    return found if found.signs <= SIGNS[">=" if shape is Shape.CONVEX else "<="] else None


def _bend(reader: Reader, node: Node, letter: str) -> Signed:
    """The signs that the second derivative in the letter may have, as far as the form shows.

    So ≥ 0 is convex, ≤ 0 is concave, 0 is affine, and any sign is unknown. Sums and multiples follow the rule of signs.
    """
    if is_affine(reader, node, letter):
        return Signed(STRAIGHT)
    constant, above, below = build.factors(node)
    varying = [part for part in above if reads(reader.situation.opened(part, state=True), letter)]
    if node.op in ("mul", "div", "neg") and len(varying) == 1 and not any(reads(part, letter) for part in below):
        scale = build.div(
            build.mul(number(constant), *(part for part in above if part not in varying)), build.mul(*below)
        )
        return _product([reader.sign(scale), _bend(reader, varying[0], letter)])
    if node.op == "div" and not varying:  # 1/t is convex and falls where t > 0, so it makes a concave t convex
        divisor = reader.sign(node.args[1])
        bend = _bend(reader, node.args[1], letter)
        if divisor.signs == POSITIVE and bend.signs <= CONCAVE:
            return _product([reader.sign(node.args[0]), Signed(CONVEX, divisor.grounds + bend.grounds)])
    if node.op == "add":
        return _total([_bend(reader, arg, letter) for arg in node.args])
    if node.op not in ("call", "pow"):
        return Signed()
    is_even = node.value == "abs" or (node.op == "pow" and node.args[1].value in (2, 4, 6))
    if is_even and is_affine(reader, node.args[0], letter):
        return Signed(CONVEX)
    # A rising function that is convex keeps convexity, and one that is concave keeps concavity.
    own = _bend_of_a_power(reader, node, letter) if node.op == "pow" else _bend_of_a_function(reader, node)
    return _total([own, *(_bend(reader, arg, letter) for arg in node.args)]) if own.is_known else Signed()


def _bend_of_a_function(reader: Reader, call: Node) -> Signed:
    if call.value == "tanh" and (argument := reader.sign(call.args[0])).signs <= NOT_NEGATIVE:
        return Signed(CONCAVE, argument.grounds)
    return Signed(CURVATURES.get(call.value, ANY))


def _bend_of_a_power(reader: Reader, power: Node, letter: str) -> Signed:
    """For t ≥ 0 and a fixed r > 0, the power t^r rises, and bends as the sign of r − 1 says."""
    base, exponent = power.args
    of_base, of_exponent = reader.sign(base), reader.sign(exponent)
    if reads(exponent, letter) or of_exponent.signs != POSITIVE or not of_base.signs <= NOT_NEGATIVE:
        return Signed()
    signs, grounds = reader.sign(build.sub(exponent, build.ONE))
    return Signed(signs | STRAIGHT, (*of_base.grounds, *of_exponent.grounds, *grounds))


def is_affine(reader: Reader, node: Node, letter: str) -> bool:
    """Whether the formula as it is written has the degree 1 or 0 in the letter."""

    def degree(part: Node) -> int:
        if not reads(reader.situation.opened(part, state=True), letter):
            return 0
        match part.op:
            case "name":
                return 1
            case "add" | "neg":
                return max(map(degree, part.args))
            case "mul":
                return sum(map(degree, part.args))
            case "div" | "sum":
                body, divisor_or_filter = part.args
                return NOT_AFFINE if degree(divisor_or_filter) else degree(body)
            case "if":
                test, *ways = part.args
                return NOT_AFFINE if degree(test) else max(map(degree, ways))
        return NOT_AFFINE

    return degree(node) <= 1


def slope(reader: Reader, node: Node, letter: str) -> Signed:
    """The ways in which the formula may move as the letter rises, as far as its form shows."""
    if not reads(reader.situation.opened(node, state=True), letter):
        return Signed(SIGNS["=="])
    if node.op == "name":
        return Signed(POSITIVE)
    if node.op == "add" or (node.op == "call" and node.value in (*INCREASING, "max", "min")):
        return _total([slope(reader, arg, letter) for arg in node.args])
    match node.op, node.args:
        case "neg", (arg,):
            return _product([Signed(SIGNS["<"]), slope(reader, arg, letter)])
        case "mul", factors:
            terms = []
            for place, factor in enumerate(factors):
                if (own := slope(reader, factor, letter)).signs != {0}:
                    terms.append(_product([own, *map(reader.sign, factors[:place] + factors[place + 1 :])]))
            return _total(terms)
        case "div", (top, bottom) if 0 not in reader.sign(bottom).signs:
            by_top = _product([slope(reader, top, letter), reader.sign(bottom)])
            return _total([by_top, _product([slope(reader, build.mul(number(-1), bottom), letter), reader.sign(top)])])
        case "pow", (base, exponent) if not reads(exponent, letter) and reader.sign(base).signs <= NOT_NEGATIVE:
            found = _product([slope(reader, base, letter), reader.sign(exponent)])
            return found._replace(grounds=found.grounds + reader.sign(base).grounds)
        case "if", (test, then, build.ZERO):
            by_value = _total([Signed(SIGNS["=="]), slope(reader, then, letter)])
            jump = _product([_truth(reader, test, letter), reader.assuming(test).sign(then)])
            return _total([by_value, jump])
        case "sum", (_, test) if not reads(test, letter):
            return slope(*reader.inside(node), letter)
    return Signed()


def _truth(reader: Reader, test: Node, letter: str) -> Signed:
    """Whether a condition can only become true as the letter rises, or only false."""
    if not reads(test, letter):
        return Signed(SIGNS["=="])
    if test.op in ("and", "or"):
        return _total([_truth(reader, part, letter) for part in test.args])
    if test.op != "compare" or test.value in ("==", "!="):
        return Signed()
    left, right = test.args
    margin = build.sub(left, right) if test.value.startswith(">") else build.sub(right, left)
    return slope(reader, margin, letter)


def _total(parts: list[Signed]) -> Signed:
    return Signed(reduce(plus, (part.signs for part in parts), SIGNS["=="]), sum((part.grounds for part in parts), ()))


def _product(parts: list[Signed]) -> Signed:
    signs = reduce(times, (part.signs for part in parts))
    return Signed(signs, sum((part.grounds for part in parts), ()) if signs != {0} else ())
