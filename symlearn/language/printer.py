"""Prints a syntax tree as a formula that parses back to the same value."""

from decimal import Decimal
from fractions import Fraction

from symlearn import input_limits
from symlearn.language.parser import ADD, AND, COMPARE, MUL, NOT, OR, POWER, UNARY
from symlearn.language.syntax import LOOPS, TRUE, Node

ATOM = POWER + 1
LEVELS = {"if": 0, "or": OR, "and": AND, "not": NOT, "compare": COMPARE, "add": ADD, "mul": MUL, "div": MUL}
LEVELS |= {"neg": UNARY, "pow": POWER}


def digits(value: Fraction) -> str:
    """As `str` writes it, but of any length: Python refuses to write a long `int`, and not a long `Decimal`."""
    top, bottom = map(Decimal, value.as_integer_ratio())
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def _literal(value: Fraction) -> str:
    sign = "-" if value < 0 else ""
    return sign + "/".join(map(_in_pieces, digits(abs(value)).split("/")))


def _in_pieces(whole: str) -> str:
    """A whole number too long for the parser becomes a sum of pieces that it reads."""
    if len(whole) <= input_limits.DIGITS:
        return whole
    terms = []
    for start in range(0, len(whole), input_limits.DIGITS):
        piece = whole[start : start + input_limits.DIGITS].rstrip("0")
        if piece:
            terms.append(f"{piece.lstrip('0')} * 10^{len(whole) - start - len(piece)}")
    return f"({' + '.join(terms)})"


def level(node: Node) -> int:
    """How tightly a formula holds together: one of lower level needs brackets inside one of higher."""
    if node.op == "number":
        return MUL if node.value.denominator > 1 else UNARY if node.value < 0 else ATOM
    if node.op == "neg" and level(node.args[0]) == MUL:
        return MUL
    return LEVELS.get(node.op, ATOM)


def is_chain(node: Node) -> bool:
    """Whether a conjunction reads as a < b <= c."""
    links = node.args
    return (
        node.op == "and"
        and all(link.op == "compare" and link.value != "!=" for link in links)
        and all(links[k].args[1] == links[k + 1].args[0] for k in range(len(links) - 1))
    )


def text(node: Node, outside: int = 0) -> str:
    return f"({_bare(node)})" if level(node) < outside else _bare(node)


def _bare(node: Node) -> str:
    op, args, value = node.op, node.args, node.value
    match op:
        case "number":
            return _literal(value)
        case "name":
            return str(value)
        case "true" | "false":
            return op.capitalize()
        case "index":
            return f"{value}[{text(args[0])}]"
        case "call" | "new":
            return f"{value or op}({', '.join(map(text, args))})" if args else value
        case "root":
            return f"root({text(args[0])}, {value})"
        case "neg":
            return "-" + text(args[0], MUL)
        case "not":
            return "not " + text(args[0], NOT)
        case "add":
            return text(args[0], ADD) + "".join(map(_signed, args[1:]))
        case "mul":
            return " * ".join([text(args[0], MUL), *(text(arg, POWER) for arg in args[1:])])
        case "div":
            return f"{text(args[0], MUL)} / {text(args[1], POWER)}"
        case "pow":
            return f"{text(args[0], ATOM)}^{text(args[1], ATOM)}"
        case "compare":
            return f"{text(args[0], ADD)} {value} {text(args[1], ADD)}"
        case "and" if is_chain(node):
            return text(args[0]) + "".join(f" {link.value} {text(link.args[1], ADD)}" for link in args[1:])
        case "and" | "or":
            return f" {op} ".join(text(arg, LEVELS[op] + 1) for arg in args)
        case "if":
            return f"{text(args[1], OR)} if {text(args[0], OR)} else {text(args[2])}"
        case "mean":
            draws = ""
            while node.op == "mean" and f" {node.value}=" not in draws:
                draws, node = f"{draws}, {node.value}={text(node.args[1])}", node.args[0]
            return f"E({text(node)}{draws})"
    assert op in LOOPS, op
    condition = "" if args[1] == TRUE else f" if {text(args[1], OR)}"
    return f"{op}({text(args[0])} for {value} in actions{condition})"


def _signed(term: Node) -> str:
    if term.op == "neg":
        return " - " + text(term.args[0], MUL)
    if term.op == "number" and term.value < 0:
        return f" - {_literal(-term.value)}"
    return " + " + text(term, MUL)
