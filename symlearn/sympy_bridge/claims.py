"""What the SymPy symbols of a claim declare and assume."""

from collections.abc import Mapping, Sequence
from typing import Any

from symlearn import symbols
from symlearn.errors import InputError
from symlearn.language.spellings import spelt
from symlearn.rules.lowering import Form
from symlearn.rules.reading import reserved, split_head, variable_head
from symlearn.sympy_bridge.assumptions import sign_assumption
from symlearn.sympy_bridge.free_symbols import free_symbols


def with_symbols(
    table: Mapping[str, Any],
    parts: object,
    actions: Sequence[str],
    payoffs: Sequence[str],
    heads: Sequence[str],
    has_rule: bool,
) -> tuple[dict[str, Any], list[str]]:
    """The rule's table with the free symbols as parameters, and the premises that the other symbols' signs imply.

    SymPy has already simplified with each symbol's assumptions, so the claim can be meant only where they hold.
    """
    parameters = list(table["parameters"])
    assume = list(table.get("assume", []))
    premises = []

    declared = {split_head(head, "parameters")[0] for head in parameters}
    integers = {*actions, "n"}
    defined = {split_head(head, "define")[0] for head in (*heads, *table.get("define", ()), *table.get("update", ()))}
    form = Form(table)
    reals = {*defined, *payoffs, "lo", "hi", "pi", form.holds.shares, *form.observes.variables}
    if has_rule:
        reals.add(form.holds.gain)
    # As in text, these are any actions and any payoffs unless they are declared otherwise.
    letters = {symbols.i, symbols.j, symbols.k, symbols.r, *((symbols.x, symbols.y, symbols.z) if has_rule else ())}
    known = declared | integers | reals

    for free in free_symbols(parts):
        word, kind = spelt(free.word, known.__contains__), free.kind
        if word in integers:
            sign = kind.removesuffix("integer").strip()
            premises += sign_assumption(word, False, sign)
        elif word in declared:
            assume += sign_assumption(word, free.per_action, kind)
        elif word in reals:
            premises += sign_assumption(word, free.per_action, kind)
        elif free.symbol in letters:
            continue
        elif word in reserved(table) or "integer" in kind:
            advice = "name it in for_actions or for_payoffs, or use a real symbol with another name"
            raise InputError(f"{word} cannot be a parameter: {advice}", "claim")
        else:
            parameters.append(variable_head(word, free.per_action))
            assume += sign_assumption(word, free.per_action, kind)
    return {**table, "parameters": parameters, "assume": list(dict.fromkeys(assume))}, premises
