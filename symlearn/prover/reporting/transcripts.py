"""A theorem's proof as plain data, and back again through the kernel's rules.

A term is `[op, [its arguments' numbers], value]`, and a step is `[rule, argument, …]`. An argument is `{"term": k}`,
`{"step": k}`, a whole number, text, or a list of these. Each row refers to earlier rows only, so an untrusted
transcript cannot argue in a circle.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from flint import fmpz

from symlearn.errors import InvalidCertificate
from symlearn.kernel.terms import Rejected, Term, require
from symlearn.kernel.theorems import RULES, Theorem

T = TypeVar("T")
Rules = Mapping[str, Callable[..., Theorem]]


def _number_parts_first(root: T, parts: Callable[[T], Iterable[T]], places: dict[T, int]) -> None:
    """Numbers the root and all that it is made of, parts first. A proof may be too deep for recursion."""
    waiting = [root]
    while waiting:
        missing = [part for part in parts(waiting[-1]) if part not in places]
        if missing:
            waiting += reversed(missing)
        else:
            places.setdefault(waiting.pop(), len(places))


def steps_of(theorem: Theorem) -> list[Theorem]:
    """The steps of a theorem's proof. Each is listed once, and after its premises."""
    places: dict[Theorem, int] = {}
    _number_parts_first(theorem, lambda step: step.premises, places)
    return list(places)


def written(theorem: Theorem) -> str:
    """JSON for the terms and the steps. The last step is the theorem."""
    steps = {step: place for place, step in enumerate(steps_of(theorem))}
    terms: dict[Term, int] = {}

    def plain(argument: Any) -> Any:
        if isinstance(argument, Term):
            if argument not in terms:
                _number_parts_first(argument, lambda term: term.args, terms)
            return {"term": terms[argument]}
        if isinstance(argument, Theorem):
            return {"step": steps[argument]}
        if isinstance(argument, tuple):
            return list(map(plain, argument))
        return argument

    # The steps come first, since writing them is what numbers the terms.
    step_rows = [[step.rule, *plain(step.arguments)] for step in steps]
    term_rows = [[term.op, [terms[arg] for arg in term.args], *_plain_value(term)] for term in terms]
    return json.dumps([term_rows, step_rows], separators=(",", ":"))


def _plain_value(term: Term) -> list[Any]:
    """The end of a term's row: its value, if it has one. Long numbers are text, which JSON's readers keep exact."""
    match term.op:
        case "number":
            return ["/".join(str(fmpz(part)) for part in term.value)]
        case "algebraic":
            coefficients, rank = term.value
            texts = [str(fmpz(coefficient)) for coefficient in coefficients]
            return [[texts, rank]]
        case "sign":
            return [sorted(term.value)]
    return [] if term.value is None else [term.value]


def _value(op: str, plain: Any) -> Any:
    """The inverse of `_plain_value`."""
    match op, plain:
        case "number", str():
            return tuple(int(fmpz(part)) for part in plain.split("/"))
        case "algebraic", [list(coefficients), int(rank)]:
            return tuple(int(fmpz(coefficient)) for coefficient in coefficients), rank
        case "sign", list() if all(type(sign) is int for sign in plain):
            return frozenset(plain)
    require(plain is None or isinstance(plain, int | str), "a term has a value of the wrong kind")
    return plain


def _earlier(rows: Sequence[T], place: Any) -> T:
    require(type(place) is int and 0 <= place < len(rows), "it refers to no earlier row")
    return rows[place]


def replayed(term_rows: Iterable[Any], step_rows: Iterable[Any], rules: Rules = RULES) -> list[Theorem]:
    """The theorem of each step. The rows need not be trusted, since only the kernel's rules make anything of them."""
    terms: list[Term] = []
    theorems: list[Theorem] = []

    def argument(plain: Any) -> Any:
        match plain:
            case {"term": place}:
                return _earlier(terms, place)
            case {"step": place}:
                return _earlier(theorems, place)
        return tuple(map(argument, plain)) if isinstance(plain, list) else plain

    def term(op: str, args: list[int], value: Any = None) -> Term:
        return Term(op, tuple(_earlier(terms, arg) for arg in args), _value(op, value))

    def step(rule: str, *arguments: Any) -> Theorem:
        require(rule in rules, "the kernel has no such rule")
        return rules[rule](*map(argument, arguments))

    for place, row in enumerate(term_rows):
        terms.append(_made(term, row, f"term {place}"))
    for place, row in enumerate(step_rows):
        theorems.append(_made(step, row, f"step {place}"))
    return theorems


def _made(make: Callable[..., T], row: Any, where: str) -> T:
    """Makes a term or a theorem of an untrusted row. Whatever goes wrong is the certificate's fault."""
    try:
        return make(*row)
    except Rejected as error:
        raise InvalidCertificate(f"{where} fails: {error}") from error
    except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError, RecursionError) as error:
        raise InvalidCertificate(f"{where} fails: the kernel can make nothing of its arguments") from error
