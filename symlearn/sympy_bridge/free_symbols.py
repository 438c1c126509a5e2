"""Finds the free symbols in the arguments of a rule or a claim."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import sympy as sp

from symlearn import symbols
from symlearn.errors import InputError
from symlearn.rules.reading import split_head
from symlearn.sympy_bridge.assumptions import kind_of
from symlearn.sympy_bridge.formulas import to_text, word_for

UNSIGNED = {"plain", "real", "integer"}  # symbols of these kinds may share a name, and then stand for one variable


class FreeSymbol(NamedTuple):
    word: str  # its name in a formula
    symbol: sp.Basic  # a Symbol, an Idx or an IndexedBase

    @property
    def per_action(self) -> bool:
        return isinstance(self.symbol, sp.IndexedBase)

    @property
    def kind(self) -> str:
        return kind_of(self.symbol)


def free_symbols(given: object) -> list[FreeSymbol]:
    """A symbol for each name, in alphabetical order. Two that a formula would wrongly take for one are refused."""
    found = _by_word(_symbols_in(given))
    return [FreeSymbol(word, found[word]) for word in sorted(found)]


def _by_word(given: Iterable[sp.Basic]) -> dict[str, sp.Basic]:
    """The first symbol of each name. Raises unless the others of that name may stand for the same variable."""
    found: dict[str, sp.Basic] = {}
    for symbol in given:
        first = found.setdefault(word_for(symbol.name), symbol)
        is_dummy = first != symbol and any(isinstance(each, sp.Dummy) for each in (first, symbol))
        if is_dummy or first.name != symbol.name:
            raise InputError(f"two different symbols would both be called {word_for(symbol.name)}; rename one")
        kinds = {kind_of(first), kind_of(symbol)}
        # `symbols.s` is the place of a sample, as in paid[s]. Any other s is a parameter, so the two are never one.
        is_a_place = symbols.s in (first, symbol)
        if len(kinds) > 1 and (is_a_place or not kinds <= UNSIGNED):
            raise InputError(f"two different symbols are both called {symbol.name}: {' and '.join(sorted(kinds))}")
    return found


def expressions_in(value: object) -> Iterator[sp.Basic]:
    """The SymPy expressions in an argument, which may be a list, matrix or table of them."""
    for entry in _entries(value):
        yield from expressions_in(list(entry.values())) if isinstance(entry, Mapping) else [entry]


def _entries(value: object) -> Iterator[sp.Basic | Mapping[object, object]]:
    """The SymPy expressions and the tables in an argument, with its lists and matrices taken apart."""
    if isinstance(value, list | tuple | set):
        for entry in value:
            yield from _entries(entry)
    elif hasattr(value, "tolist"):
        yield from _entries(value.tolist())
    elif isinstance(value, sp.Basic | Mapping):
        yield value


def _symbols_in(value: object) -> Iterator[sp.Basic]:
    """The free symbols and indexed bases of an expression, or of a list, matrix or table of them."""
    for entry in _entries(value):
        if isinstance(entry, Mapping):
            for head, body in entry.items():
                yield from _symbols_of_definition(head, body)
            continue
        # SymPy counts the label of an indexed base as a free symbol too, but it is no variable of its own.
        bases = {base.label: base for base in entry.atoms(sp.IndexedBase)}
        yield from bases.values()
        yield from (symbol for symbol in entry.free_symbols - bases.keys() if isinstance(symbol, sp.Symbol | sp.Idx))


def _symbols_of_definition(head: object, body: object) -> list[sp.Basic]:
    _, _, arguments = split_head(to_text(head), "define")  # a definition binds its arguments
    inside = list(_symbols_in([head, body]))
    _by_word(inside)  # an argument would capture another symbol of its name
    return [symbol for symbol in inside if word_for(symbol.name) not in arguments]
