"""Recognises common slips in typing a formula, so that the parser's message can give the right spelling."""

from symlearn.language.tokens import FRACTIONS, Token


def after_operand(before: Token, found: Token, after: Token, wanted: str) -> str:
    """Advice where `found` follows an operand, and a token of the kind `wanted` should. Empty if there is none."""
    if found.kind == "=":
        return "write == to compare, as in i == j"
    if found.text == "is" or found.kind == "in" or (found.kind, after.kind) == ("not", "in"):
        return "write comparisons, as in i == 1 or i == 2, or 0 < a <= 1"
    if found.kind == "," and before.kind == after.kind == "number" and after.at == found.at + 1:
        return f"write decimals with a point: {before.text}.{after.text}"
    if found.kind == "," and wanted == "end":
        return "one formula at a time: join conditions with `and`, as in 0 < a < 1 and 0 < b < 1"
    if (found.kind, wanted) == (",", ")"):  # as in SymPy's Sum and Piecewise
        return "there are no tuples: write a sum as sum(… for k in actions), and cases as `a if condition else b`"
    if (found.kind, wanted) == (",", "]") or (before.kind, found.kind) == ("]", "["):
        return "there is one subscript at most: for a matrix, define a function of two actions"
    if before.kind == "number" and (found.kind == "number" or found.text in FRACTIONS):
        return "two numbers stand side by side: write one number, or put + or * between them"
    if found.kind in ("name", "number", "(") and before.kind in ("name", "number", ")", "]"):
        left = {")": "(…)", "]": "…]"}.get(before.kind, before.text)
        right = found.text.replace("(", "(…)")
        return f"an operator is missing; for a product write {left} * {right}"
    return ""


def decimal_comma(before: Token, comma: Token, after: Token) -> str:
    """Advice where a comma between arguments could be a decimal point, as in max(0,5, x). Empty if it could not."""
    touching = before.at + len(before.text) == comma.at == after.at - 1
    if touching and before.kind == after.kind == "number" and before.text.isdigit() and "." not in after.text:
        return (
            f"{before.text},{after.text} could be one number or two: "
            f"write {before.text}.{after.text} for one, or put a space after the comma"
        )
    return ""
