"""Makes rules from SymPy expressions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from symlearn import symbols
from symlearn.errors import InputError
from symlearn.language.parser import parse
from symlearn.language.spellings import spelt
from symlearn.rules.reading import read_rule, reserved, split_head
from symlearn.rules.rule import Rule
from symlearn.rules.schema import SIGN_FACTS, SYMBOL_KINDS, clean_table
from symlearn.sympy_bridge.expressions import facts_of, to_sympy, usual_kind
from symlearn.sympy_bridge.formulas import to_text, word_for

POSITIVE_ANYWAY = ("plain", "real", "positive", "nonnegative", "nonzero")
NEVER_PARAMETERS = (symbols.k, symbols.r, symbols.y, symbols.z, symbols.sigma, symbols.p)


def LearningRule(
    *,
    own: Any = None,
    other: Any = None,
    A: Any = None,
    B: Any = None,
    choose: Any = None,
    update: Mapping[Any, Any] | None = None,
    sigma: Any = None,
    **keys: Any,
) -> Rule:
    """A learning rule from SymPy expressions or text, under a rule file's keys. Free symbols become parameters."""
    forms = {"own": own, "other": other, "A": A, "B": B, "choose": choose, "update": update, "sigma": sigma}
    return _rule({"kind": "learning"} | forms | keys)


def ImitationRule(*, switch: Any, explore: Any = None, samples: int | None = None, **keys: Any) -> Rule:
    """An imitation rule from SymPy expressions or text, under a rule file's keys. Free symbols become parameters."""
    return _rule({"kind": "imitation", "switch": switch, "explore": explore, "samples": samples} | keys)


def _rule(given: dict[str, Any]) -> Rule:
    table = clean_table({key: _texts(key, value) for key, value in given.items() if value is not None})
    built_in, kinds = reserved(table), {}
    declared = {split_head(head, key)[0] for key in ("parameters", "update", "define") for head in table.get(key, ())}
    parameters, assume = table.get("parameters", []), table.get("assume", [])
    for word, symbol in sorted(_free_symbols(given).items()):
        word, each, kind = spelt(word, declared.__contains__), isinstance(symbol, sp.IndexedBase), _kind(symbol)
        if word in built_in:
            assume += _within_range(word, kind, table)
        elif word in declared or symbol not in NEVER_PARAMETERS:  # the reader explains what the others need
            parameters += [word + "[i]" * each] * (word not in declared)
            assume += _sign_assumption(word, each, kind)
        if kind != usual_kind(word, word not in built_in):
            kinds[word] = kind
    added = {"parameters": parameters, "assume": list(dict.fromkeys(assume)), "symbols": kinds}
    return read_rule(table | {key: value for key, value in added.items() if value})


def _texts(key: str, value: Any) -> Any:
    try:
        if key in ("assume", "parameters"):
            entries = sorted(value, key=str) if isinstance(value, set) else value
            entries = entries if isinstance(entries, list | tuple) else [entries]
            if any(isinstance(entry, bool) for entry in entries):
                raise InputError("Python's == and != give True or False at once: write Eq(a, b) or Ne(a, b)")
            return [to_text(entry) for entry in entries if entry is not sp.true]
        if key == "sigma" and isinstance(value, sp.MatrixBase):
            return to_text(list(value))
        if isinstance(value, Mapping):
            return {to_text(head): to_text(body) for head, body in value.items()}
        return to_text(value)
    except InputError as error:
        raise error.under(key) from None


def _symbols_in(value: Any) -> Iterator[Any]:
    """The free symbols and indexed bases of whatever stands under a key."""
    if isinstance(value, Mapping):
        for head, body in value.items():
            arguments = split_head(to_text(head), "define")[2]
            yield from (symbol for symbol in _symbols_in([head, body]) if word_for(symbol.name) not in arguments)
    elif isinstance(value, list | tuple | set):
        for entry in value:
            yield from _symbols_in(entry)
    elif hasattr(value, "tolist"):
        yield from _symbols_in(value.tolist())
    elif isinstance(value, sp.Basic):
        bases = {base.label: base for base in value.atoms(sp.IndexedBase)}
        yield from bases.values()
        yield from (symbol for symbol in value.free_symbols - bases.keys() if isinstance(symbol, sp.Symbol | sp.Idx))


def _free_symbols(given: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for symbol in _symbols_in(list(given.values())):
        first = found.setdefault(word_for(symbol.name), symbol)
        if _kind(first) != _kind(symbol) and {_kind(first), _kind(symbol)} - {"plain", "real", "integer"}:
            kinds = " and ".join(sorted(map(_kind, (first, symbol))))
            raise InputError(f"two different symbols are both called {symbol.name}: {kinds}")
    return found


def _kind(symbol: Any) -> str:
    """SymPy has already simplified with a symbol's assumptions, so each must become the rule's or be refused."""
    if isinstance(symbol, sp.Idx):
        return "integer"
    facts = sp.Symbol("s", **symbol.assumptions0).assumptions0
    for kind in SYMBOL_KINDS:
        if facts == sp.Symbol("s", **facts_of(kind)).assumptions0:
            return kind
    raise InputError(f"the symbol {symbol.name} may be real, {', '.join(SIGN_FACTS)}, but nothing else", "parameters")


def _sign_assumption(word: str, each: bool, kind: str) -> list[str]:
    if "integer" in kind:
        raise InputError(f"parameters are real numbers, so {word} cannot be an integer symbol", "parameters")
    if kind not in SIGN_FACTS:
        return []
    k = "l" if word == "k" else "k"
    return [f"all({word}[{k}] {SIGN_FACTS[kind]} for {k} in actions)" if each else f"{word} {SIGN_FACTS[kind]}"]


def _within_range(word: str, kind: str, table: Mapping[str, Any]) -> list[str]:
    """What must be assumed for the symbol's assumptions to hold wherever one of the language's variables ranges."""
    if word not in ("x", "y", "z"):
        if kind not in POSITIVE_ANYWAY and ("integer" not in kind or word == "sigma"):
            raise InputError(f"{word} cannot be a {kind} symbol: use the one in symlearn.symbols")
        return []
    if kind in ("plain", "real"):
        return []
    low, high = table.get("payoffs", "01")
    conditions = {"nonzero": f"({low}) * ({high}) > 0", "positive": f"{low} > 0", "nonnegative": f"{low} >= 0"}
    conditions |= {"negative": f"{high} < 0", "nonpositive": f"{high} <= 0"}
    if (holds := to_sympy(parse(conditions.get(kind, "False")))) is sp.false:
        message = f"{word} is a {kind} symbol, but ranges over [{low}, {high}]: use the one in symlearn.symbols"
        raise InputError(message, "payoffs")
    return [] if holds is sp.true else [conditions[kind]]
