"""Formulas mean what they mean in Python, and print as they parse."""

import ast
import random
from fractions import Fraction

import pytest

from symlearn.core.exact import Exact
from symlearn.errors import InputError
from symlearn.language.interpreter import Interpreter, Undefined
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.normal import normal_form
from symlearn.language.parser import parse

WORDS = Vocabulary(frozenset("abcn"))
OPERATORS = {ast.Add: "add", ast.Sub: "add", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}


def texts(shapes, count=3000):
    """Pieces side by side with no brackets added, so that precedence alone decides the tree."""
    chance = random.Random(0)

    def text(depth):
        if not depth or chance.random() < 0.2:
            return chance.choice(["a", "b", "c", "0", "1", "2", "0.5"])
        shape = chance.choice(shapes)
        return shape.format(*(text(depth - 1) for _ in range(shape.count("{}"))))

    return [text(chance.randint(1, 4)) for _ in range(count)]


ARITHMETIC = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "-{}", "+{}", "({})", "({})", "max({}, {})"]
LOGIC = ["{} and {}", "{} or {}", "not {}", "{} if {} else {}", *(f"{{}} {sign} {{}}" for sign in RELATIONS.values())]


def joined(op, parts):
    """Python nests a + b + c to the left, and symlearn keeps one list."""
    return (op, *parts[0][1:], *parts[1:]) if parts[0][0] == op and op in ("add", "mul", "and", "or") else (op, *parts)


def pythons(tree):
    match tree:
        case ast.Name(word):
            return ("name", word)
        case ast.Constant(value):
            return ("number", Fraction(value))
        case ast.UnaryOp(ast.UAdd(), operand):
            return pythons(operand)
        case ast.UnaryOp(op, operand):
            return ("not" if isinstance(op, ast.Not) else "neg", pythons(operand))
        case ast.BinOp(left, op, right):
            second = ("neg", pythons(right)) if isinstance(op, ast.Sub) else pythons(right)
            return joined(OPERATORS[type(op)], [pythons(left), second])
        case ast.BoolOp(op, values):
            return joined(type(op).__name__.lower(), list(map(pythons, values)))
        case ast.Compare(left, ops, rights):
            sides = list(map(pythons, [left, *rights]))
            links = [(RELATIONS[type(op)], *sides[k : k + 2]) for k, op in enumerate(ops)]
            return ("and", *links) if links[1:] else links[0]
        case ast.IfExp(test, body, otherwise):
            return ("if", *map(pythons, (test, body, otherwise)))
    return (tree.func.id, *map(pythons, tree.args))


def ours(node):
    if node.op in ("name", "number"):
        return (node.op, node.value)
    return joined(node.value or node.op, list(map(ours, node.args)))


def value(text, **names):
    try:
        node = Reader({}, WORDS).read(text, "formula", WORDS)
        return Interpreter({}).compile(node)(names, Exact(3))
    except Undefined:
        return "undefined"


def test_the_tree_is_pythons_and_so_is_a_refusal():
    for text in texts([*ARITHMETIC, "{} ** {}", "{} ** {}", *LOGIC]):
        try:
            expected = pythons(ast.parse(text, mode="eval").body)
        except SyntaxError:
            with pytest.raises(InputError):
                parse(text)
        else:
            assert ours(parse(f"({text})")) == expected, text  # a bare -1 or 1/2 is read as one number
            assert parse(text.replace("**", "^")) == parse(text)


def test_printing_keeps_the_meaning():
    logic = ["({} < {} <= {})", "(not {})", "({} if ({}) else {})", "({} or {} and {})"]
    for node in map(parse, texts([*ARITHMETIC, "{} ^ {}", *logic], 1000)):
        assert normal_form(parse(str(node))) == normal_form(node), node


def test_formulas_of_one_normal_form_have_one_value_and_the_same_poles():
    seen, distinct = {}, sorted(set(texts([*ARITHMETIC, "({})^2", "({})^-1", "({})^0"], 5000)))
    for text in distinct:
        values = [value(text, a=a, b=b, c=c) for a, b, c in ((0, 1, 2), (3, 0, -1), (5, 7, 0), (2, 2, 2))]
        assert seen.setdefault(normal_form(parse(text)), values) == values, text
    assert len(seen) < 0.9 * len(distinct), "the sample must hold many rearrangements"


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("σ[i] + α·(1 − σ[i]) × x", "sigma[i] + α * (1 - sigma[i]) * x"),
        ("0 ≤ a ⩽ 1 ∧ ¬ b ≥ 2 ∨ a ≠ b", "0 <= a <= 1 and not b >= 2 or a != b"),
        ("𝑥 ÷ 𝛼 – 𝜎[𝑖]", "x / α - sigma[i]"),
        ("-x² + x⁻¹ + aⁿ⁻¹", "-x^2 + x^-1 + a^(n - 1)"),
        ("x²^3", "(x^2)^3"),
        ("1 / ½", "1 / (1 / 2)"),
        ("a\u2062x\u00a0+\u200b 1e−3", "a * x + 0.001"),
        ("（a ＋ b）", "a + b"),
        ("e\u0301 # a comment\n + 1_000", "é + 1000"),
        ("(a)^+2", "a^2"),
    ],
)
def test_a_pasted_formula_means_what_it_shows(pasted, typed):
    assert parse(pasted) == parse(typed)


def test_decimals_are_exact():
    assert value("1 if 0.1 + 0.2 == 0.3 else 0") == 1


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        ("sum(k * l for k in actions if k > 1 for l in actions if l < k)", 11),
        ("max(l - k for k in actions for l in actions if l > k)", 2),
        ("min(k + l + m for k in actions for l in actions for m in actions if k < l < m)", 6),
        ("max(k for k in actions for l in actions if l > 3)", "undefined"),
    ],
)
def test_several_loops_in_one_bracket_run_as_in_python(loop, expected):
    assert value(loop) == expected
