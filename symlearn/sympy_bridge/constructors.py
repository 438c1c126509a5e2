"""Makes rules from SymPy expressions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symlearn import symbols
from symlearn.errors import InputError
from symlearn.language.parser import parse
from symlearn.language.spellings import spelt
from symlearn.rules.reading import read_rule, reserved, split_head
from symlearn.rules.rule import Rule
from symlearn.rules.schema import clean_table
from symlearn.sympy_bridge.assumptions import PAYOFF_LETTERS, sign_assumption, usual_kind
from symlearn.sympy_bridge.expressions import to_sympy
from symlearn.sympy_bridge.formulas import to_text
from symlearn.sympy_bridge.free_symbols import free_symbols

TRUE_OF_POSITIVES = ("plain", "real", "positive", "nonnegative", "nonzero")  # the kinds that any positive number is of
# Where one of these is out of place, it is left undeclared, and the reader of rules explains what it needs.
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
    """The rule whose file has these keys as text, and declares and assumes what their symbols imply."""
    table = clean_table({key: _as_text(key, value) for key, value in given.items() if value is not None})
    built_in = reserved(table)
    declared = {split_head(head, key)[0] for key in ("parameters", "update", "define") for head in table.get(key, ())}
    parameters = list(table.get("parameters", []))
    assume = list(table.get("assume", []))
    unusual_kinds = {}  # kept so that closed forms come back in the author's own symbols
    for free in free_symbols(list(given.values())):
        word, kind = spelt(free.word, declared.__contains__), free.kind
        if word in built_in:
            assume += _built_in_assumption(word, kind, table)
        elif word in declared:
            assume += sign_assumption(word, free.per_action, kind)
        elif free.symbol not in NEVER_PARAMETERS:
            parameters.append(f"{word}[i]" if free.per_action else word)
            assume += sign_assumption(word, free.per_action, kind)
        if kind != usual_kind(word, declared=word not in built_in):
            unusual_kinds[word] = kind
    added = {"parameters": parameters, "assume": list(dict.fromkeys(assume)), "symbols": unusual_kinds}
    return read_rule(table | {key: value for key, value in added.items() if value})


def _as_text(key: str, value: Any) -> Any:
    """An argument as a rule file would have it under this key."""
    try:
        if key in ("assume", "parameters"):
            return _list_of_texts(value)
        if key == "sigma" and isinstance(value, sp.MatrixBase):
            return to_text(list(value))  # a row or a column, as a flat list
        if isinstance(value, Mapping):
            return {to_text(head): to_text(body) for head, body in value.items()}
        return to_text(value)
    except InputError as error:
        raise error.under(key) from None


def _list_of_texts(value: object) -> list[Any]:
    """One expression or several, as a list. A condition that SymPy has already found true is dropped."""
    if isinstance(value, set):
        entries = sorted(value, key=str)
    elif isinstance(value, list | tuple):
        entries = list(value)
    else:
        entries = [value]
    if any(isinstance(entry, bool) for entry in entries):
        raise InputError("Python's == and != give True or False at once: write Eq(a, b) or Ne(a, b)")
    return [to_text(entry) for entry in entries if entry is not sp.true]


def _built_in_assumption(word: str, kind: str, table: Mapping[str, Any]) -> list[str]:
    """What must be assumed for the symbol's assumptions to hold wherever one of the language's variables ranges."""
    if word in PAYOFF_LETTERS:
        return _payoff_assumption(word, kind, table)
    # The others that a rule may read are sigma, the actions and n. All are positive, and all but sigma are whole.
    if kind in TRUE_OF_POSITIVES or ("integer" in kind and word != "sigma"):
        return []
    raise InputError(f"{word} cannot be a {kind} symbol: use the one in symlearn.symbols")


def _payoff_assumption(word: str, kind: str, table: Mapping[str, Any]) -> list[str]:
    """The condition on the ends of the payoff range under which every payoff is of this kind, if one is needed."""
    if kind in ("plain", "real"):
        return []
    low, high = table.get("payoffs", ("0", "1"))
    conditions = {
        "nonzero": f"({low}) * ({high}) > 0",
        "positive": f"{low} > 0",
        "nonnegative": f"{low} >= 0",
        "negative": f"{high} < 0",
        "nonpositive": f"{high} <= 0",
    }
    condition = conditions.get(kind, "False")  # no range is all zero, or all integers
    holds = to_sympy(parse(condition))
    if holds is sp.false:
        message = f"{word} is a {kind} symbol, but ranges over [{low}, {high}]: use the one in symlearn.symbols"
        raise InputError(message, "payoffs")
    return [] if holds is sp.true else [condition]
