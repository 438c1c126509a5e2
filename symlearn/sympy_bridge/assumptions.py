"""SymPy's assumptions on symbols, and what a rule must assume to match them.

SymPy has already simplified with a symbol's assumptions, so each must become the rule's or be refused. A symbol's
*kind* is its assumptions in words, as in a rule's [symbols] table: one of `SYMBOL_KINDS`.
"""

import sympy as sp

from symlearn.errors import InputError
from symlearn.rules.schema import SIGN_FACTS, SYMBOL_KINDS

INTEGER_LETTERS = ("i", "j", "k", "r", "n")
PAYOFF_LETTERS = ("x", "y", "z")
PAYOFF_VECTORS = ("u", "paid", "pi")


def facts_of(kind: str) -> dict[str, bool]:
    """SymPy's assumptions for a symbol of this kind."""
    return {fact: True for fact in kind.split() if fact != "plain"}


def kind_of(symbol: sp.Basic) -> str:
    """The kind whose assumptions are exactly the symbol's. A symbol with any others is refused."""
    if isinstance(symbol, sp.Idx):
        return "integer"
    # Both sides go through a new symbol, so that each has all the facts that follow from its own.
    facts = sp.Symbol("s", **symbol.assumptions0).assumptions0
    for kind in SYMBOL_KINDS:
        if facts == sp.Symbol("s", **facts_of(kind)).assumptions0:
            return kind
    raise InputError(f"the symbol {symbol.name} may be real, {', '.join(SIGN_FACTS)}, but nothing else", "parameters")


def usual_kind(word: str, declared: bool) -> str:
    """Parameters and vectors are plain symbols, and the language's own letters are those of `symlearn.symbols`."""
    if declared:
        return "plain"
    if word in INTEGER_LETTERS:
        return "integer"
    if word in PAYOFF_LETTERS:
        return "real"
    return "plain"


def sign_assumption(word: str, per_action: bool, kind: str) -> list[str]:
    """The formula, if one is needed, which says that a real variable has the sign of its kind."""
    if "integer" in kind:
        raise InputError(f"parameters are real numbers, so {word} cannot be an integer symbol", "parameters")
    if kind not in SIGN_FACTS:
        return []
    if not per_action:
        return [f"{word} {SIGN_FACTS[kind]}"]
    action = "l" if word == "k" else "k"
    return [f"all({word}[{action}] {SIGN_FACTS[kind]} for {action} in actions)"]
