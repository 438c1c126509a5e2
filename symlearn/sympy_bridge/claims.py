"""What the SymPy symbols of a claim declare and assume."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp

from symlearn.errors import InputError
from symlearn.language.spellings import spelt
from symlearn.rules.reading import reserved, split_head
from symlearn.rules.schema import KINDS
from symlearn.sympy_bridge.constructors import _free_symbols, _kind, _sign_assumption


def with_symbols(
    table: Mapping[str, Any], parts: Any, actions: Sequence[str], payoffs: Sequence[str], heads: Sequence[str]
) -> tuple[dict[str, Any], list[str]]:
    """The rule's table with the free symbols as parameters, and the premises that the other symbols' signs imply.

    SymPy has already simplified with each symbol's assumptions, so the claim can be meant only where they hold.
    """
    parameters, assume, premises = list(table["parameters"]), list(table.get("assume", [])), []
    declared = {split_head(head, "parameters")[0] for head in parameters}
    others = {split_head(head, "define")[0] for head in (*heads, *table.get("define", ()), *table.get("update", ()))}
    others |= {*payoffs, "lo", "hi", "pi", KINDS[table["kind"]].shares}
    whole = {*actions, "n"}
    for written, symbol in sorted(_free_symbols({"claim": parts}).items()):
        word = spelt(written, {*declared, *others, *whole}.__contains__)
        each, kind = isinstance(symbol, sp.IndexedBase), _kind(symbol)
        if word in whole:
            premises += _sign_assumption(word, False, kind.removesuffix("integer").strip())
        elif word in declared:
            assume += _sign_assumption(word, each, kind)
        elif word in others:
            premises += _sign_assumption(word, each, kind)
        elif word in reserved(table) or "integer" in kind:
            advice = "name it in for_actions or for_payoffs, or use a real symbol with another name"
            raise InputError(f"{word} cannot be a parameter: {advice}", "claim")
        else:
            parameters.append(f"{word}[i]" if each else word)
            assume += _sign_assumption(word, each, kind)
    return {**table, "parameters": parameters, "assume": list(dict.fromkeys(assume))}, premises
