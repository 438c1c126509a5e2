"""Makes rules from SymPy expressions."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

import sympy as sp

from symlearn import input_limits, symbols
from symlearn.errors import InputError
from symlearn.files.tables import whole_number
from symlearn.language.parser import parse
from symlearn.language.spellings import spelt
from symlearn.language.syntax import SAMPLED
from symlearn.rules.reading import read_rule, reserved, split_head, variable_head
from symlearn.rules.rule import Rule
from symlearn.rules.schema import clean_table
from symlearn.sympy_bridge.assumptions import PAYOFF_LETTERS, PAYOFF_VECTORS, sign_assumption, usual_kind
from symlearn.sympy_bridge.expressions import to_sympy
from symlearn.sympy_bridge.formulas import premise_text, to_text
from symlearn.sympy_bridge.free_symbols import expressions_in, free_symbols
from symlearn.sympy_bridge.sum_limits import refuse_mixed_limits

TRUE_OF_POSITIVES = ("plain", "real", "positive", "nonnegative", "nonzero")  # the kinds that any positive number is of
# Where one of these is out of place, it is left undeclared, and the reader of rules explains what it needs.
NEVER_PARAMETERS = (
    *(symbols.k, symbols.r, symbols.x, symbols.y, symbols.z, symbols.sigma, symbols.p, symbols.u),
    *(symbols.played, symbols.paid),
)
OF_THE_SAMPLES = (symbols.s, symbols.samples)  # these are integers, so no parameter is taken for one


def LearningRule(
    *,
    own: Any = None,
    other: Any = None,
    A: Any = None,
    B: Any = None,
    choose: Any = None,
    update: Mapping[Any, Any] | None = None,
    sigma: Any = None,
    forgone: bool | None = None,
    samples: int | None = None,
    **keys: Any,
) -> Rule:
    """A learning rule from SymPy expressions or text, under a rule file's keys. Free symbols become parameters."""
    forms = {"own": own, "other": other, "A": A, "B": B, "choose": choose, "update": update, "sigma": sigma}
    return _rule({"kind": "learning", "forgone": forgone, "samples": samples} | forms | keys)


def ImitationRule(*, switch: Any, explore: Any = None, samples: int | None = None, **keys: Any) -> Rule:
    """An imitation rule from SymPy expressions or text, under a rule file's keys. Free symbols become parameters."""
    return _rule({"kind": "imitation", "switch": switch, "explore": explore, "samples": samples} | keys)


def ProtocolRule(*, rate: Any, **keys: Any) -> Rule:
    """A revision protocol from SymPy expressions or text, under a rule file's keys. Free symbols become parameters."""
    return _rule({"kind": "protocol", "rate": rate} | keys)


def _rule(given: dict[str, Any]) -> Rule:
    """The rule whose file has these keys as text, and declares and assumes what their symbols imply."""
    size = _sample_size(given)
    texts = {key: _as_text(key, value, size) for key, value in given.items() if value is not None and key != "assume"}
    if given.get("assume") is not None:  # it comes last, since how it is read depends on what is defined
        defined = {split_head(head, "define")[0] for head in clean_table(texts).get("define", ())}
        texts["assume"] = _as_text("assume", given["assume"], size, defined)
    table = clean_table(texts)
    declared = {split_head(head, key)[0] for key in ("parameters", "update", "define") for head in table.get(key, ())}
    built_in = {*reserved(table), *(word for word in SAMPLED if size and word not in declared)}
    parameters = list(table.get("parameters", []))
    assume = list(table.get("assume", []))
    unusual_kinds = {}  # kept so that closed forms come back in the author's own symbols
    for free in free_symbols(list(given.values())):
        if free.symbol in OF_THE_SAMPLES and free.word not in declared:
            continue
        word, kind = spelt(free.word, declared.__contains__), free.kind
        if word in built_in:
            assume += _built_in_assumption(word, kind, table)
        elif word in declared:
            assume += sign_assumption(word, free.per_action, kind)
        elif free.symbol not in NEVER_PARAMETERS:
            parameters.append(variable_head(word, free.per_action))
            assume += sign_assumption(word, free.per_action, kind)
        if kind != usual_kind(word, declared=word not in built_in):
            unusual_kinds[word] = kind
    added = {"parameters": parameters, "assume": list(dict.fromkeys(assume)), "symbols": unusual_kinds}
    return read_rule(table | {key: value for key, value in added.items() if value})


def _sample_size(given: Mapping[str, Any]) -> int:
    if given.get("samples") is None:
        return 1 if given["kind"] == "imitation" else 0
    return whole_number(to_text(given["samples"]), "samples", 0, input_limits.SAMPLES)


def _as_text(key: str, value: Any, sample_size: int, defined: Collection[str] = ()) -> Any:
    """An argument as a rule file would have it under this key."""
    try:
        text = _converted(key, value, sample_size, defined)
        for expression in expressions_in(value) if sample_size else ():
            refuse_mixed_limits(expression, frozenset({symbols.s}))
    except InputError as error:
        raise error.under(key) from None
    return text


def _converted(key: str, value: Any, sample_size: int, defined: Collection[str]) -> Any:
    if key in ("assume", "parameters"):
        return _list_of_texts(value, sample_size, defined)
    if key == "sigma" and isinstance(value, sp.MatrixBase):
        return to_text(list(value))  # a row or a column, as a flat list
    if isinstance(value, Mapping):
        return {to_text(head): to_text(body, sample_size) for head, body in value.items()}
    return to_text(value, sample_size)


def _list_of_texts(value: object, sample_size: int, defined: Collection[str]) -> list[Any]:
    """One expression or several, as a list. A condition that SymPy has already found true is dropped."""
    if isinstance(value, set):
        entries = sorted(value, key=str)
    elif isinstance(value, list | tuple):
        entries = list(value)
    else:
        entries = [value]
    if any(isinstance(entry, bool) for entry in entries):
        raise InputError("Python's == and != give True or False at once: write Eq(a, b) or Ne(a, b)")
    return [premise_text(entry, defined, sample_size) for entry in entries if entry is not sp.true]


def _built_in_assumption(word: str, kind: str, table: Mapping[str, Any]) -> list[str]:
    """What must be assumed for the symbol's assumptions to hold wherever one of the language's variables ranges."""
    if word in (*PAYOFF_LETTERS, *PAYOFF_VECTORS):
        return _payoff_assumption(word, kind, table)
    if word == "p":  # a share may be 0
        is_true = kind in ("plain", "real", "nonnegative")
    else:  # The others are sigma, the actions and n. All are positive, and all but sigma are whole.
        is_true = kind in TRUE_OF_POSITIVES or ("integer" in kind and word != "sigma")
    if is_true:
        return []
    raise InputError(f"{word} cannot be a {kind} symbol: use the one in symlearn.symbols")


def _payoff_assumption(word: str, kind: str, table: Mapping[str, Any]) -> list[str]:
    """The condition on the ends of the payoff range under which every payoff is of this kind, if one is needed."""
    if kind in ("plain", "real"):
        return []
    if table["kind"] == "protocol" and "payoffs" not in table:
        raise InputError(f"{word} is a {kind} symbol, but may be any real: use the one in symlearn.symbols", "payoffs")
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
