"""Formulas as plain text in the papers' notation: σᵢ (πᵢ − π̄), Σⱼ, [y − x]₊."""

import unicodedata

from symlearn.language import build, printer
from symlearn.language.parser import ADD, MUL, POWER
from symlearn.language.syntax import GREEK, LOOPS, TRUE, Node
from symlearn.render.wording import AVERAGE

LETTERS = {latin: greek for greek, latin in GREEK.items()} | {AVERAGE.value: "π̄"}
LOWERED = dict(zip("0123456789aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
RAISED = dict(zip("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def safe(text: str) -> str:
    """A user's text, with anything that a terminal would obey written out instead."""
    bidirectional = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    return "".join(
        ascii(c)[1:-1]
        if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or unicodedata.bidirectional(c) in bidirectional
        else c
        for c in text
    )


def plain(node: Node, outside: int = 0) -> str:
    """A sum reaches to the next + or −, so it is bracketed unless it ends its product."""
    level = MUL if node.op == "sum" else printer.level(node)
    return f"({_bare(node)})" if level < outside else _bare(node)


def _subscript(text: str) -> str:
    return "".join(map(LOWERED.__getitem__, text)) if {*text} <= LOWERED.keys() else f"[{text}]"


def _ends_in_sum(node: Node) -> bool:
    return node.op == "sum" or (node.op in ("mul", "neg") and node.args[-1].op == "sum")


def _bare(node: Node) -> str:
    op, args, value = node.op, node.args, node.value
    match op:
        case "number":
            return printer.digits(value).replace("-", "−")
        case "name":
            return LETTERS.get(value, value)
        case "index":
            return LETTERS.get(value, value) + _subscript(plain(args[0]))
        case "neg":
            return "−" + plain(args[0], MUL)
        case "add":
            signed = (
                f"− {plain(build.mul(build.neg(build.ONE), t) if t.op == 'number' else t.args[0], MUL)}"
                if build.is_negative(t)
                else f"+ {plain(t, MUL)}"
                for t in args[1:]
            )
            return " ".join([plain(args[0], ADD), *signed])
        case "mul":
            parts = [plain(arg, MUL if arg is args[-1] and arg.op == "sum" else POWER) for arg in args]
            return "".join(
                part if not place else (" · " if part[0].isdigit() else " ") + part for place, part in enumerate(parts)
            )
        case "div":
            return f"{plain(args[0], POWER if _ends_in_sum(args[0]) else MUL)} / {plain(args[1], POWER)}"
        case "pow":
            exponent = plain(args[1], printer.ATOM)
            return plain(args[0], printer.ATOM) + (
                "".join(map(RAISED.__getitem__, exponent)) if exponent.isdigit() else f"^{exponent}"
            )
        case "call" if value == "max" and len(args) == 2 and args[1] == build.ZERO:
            return f"[{plain(args[0])}]₊"
        case "call" | "new":
            return (
                f"|{plain(args[0])}|"
                if value == "abs"
                else f"{LETTERS.get(value, value or op)}({', '.join(map(plain, args))})"
                if args
                else LETTERS.get(value, value)
            )
        case "compare":
            return f"{plain(args[0], ADD)} {SIGNS.get(value, value)} {plain(args[1], ADD)}"
        case "and" | "or":
            return f" {op} ".join(plain(arg, printer.LEVELS[op] + 1) for arg in args)
        case "not":
            return "not " + plain(args[0], printer.LEVELS[op])
        case "if":
            return f"{plain(args[1], 1)} if {plain(args[0], 1)} else {plain(args[2])}"
        case "mean":
            draws: list[str] = []
            while node.op == "mean":
                draws, node = [*draws, f"{node.value}∼{plain(node.args[1])}"], node.args[0]
            return f"E[{plain(node)} | {', '.join(draws)}]"
    if op not in LOOPS:
        return str(node)
    over = _subscript(value) if args[1] == TRUE else f"[{plain(args[1])}]"
    over = (
        over
        if args[1].op != "compare" or args[1].args[0].value == value or args[1] == TRUE
        else f"[{value}: {over[1:]}"
    )
    return f"Σ{over} {plain(args[0], MUL)}" if op == "sum" else f"{op}{over}({plain(args[0])})"
