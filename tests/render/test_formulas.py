import random
from fractions import Fraction

import pytest

from symlearn.language.parser import parse
from symlearn.language.syntax import TRUE, Node, index, name, number
from symlearn.render.latex import line_breaking, source
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.formulas import Printer
from symlearn.render.latex.sheet import Sheet, our
from symlearn.render.latex.symbols import Symbols


def printed(formula, own=(), flat=False):
    node = parse(formula) if isinstance(formula, str) else formula
    found = line_breaking.tex(Printer(Symbols(own), flat)(node))
    for size in ("Bigg", "bigg", "Big", "big"):
        found = found.replace(rf"\{size}l", "").replace(rf"\{size}r", "").replace(rf"\{size}/", "/")
    return found.replace(r"\,", " ")


def displayed(*formulas):
    sheet = Sheet()
    sheet.display([Equation(name("g"), parse(formula)) for formula in formulas])
    return source.fragment(sheet.blocks)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sigma[i] * (1 - x)", r"\sigma_{i} (1 - x)"),
        ("max(y - x, 0)", "[y - x]_{+}"),
        ("a - (b - c)", "a - (b - c)"),
        ("a - -b", "a - (-b)"),
        ("a * -b", "a (-b)"),
        ("1 + -1 * a * b", "1 - a b"),
        ("1 - -1 * (a + b)", "1 - (-(a + b))"),
        ("1 + -1 * (a + b)", "1 - (a + b)"),
        ("(-1 * a)^2", "(-a)^{2}"),
        ("(-a)^2", "(-a)^{2}"),
        ("-a^2", "-a^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("(a / b)^2", r"(\frac{a}{b})^{2}"),
        ("2 * 3", r"2 \cdot 3"),
        ("2 * 0.5", r"2 \cdot \tfrac{1}{2}"),
        ("sum(v[k] for k in actions if k != i)", r"\sum_{k \ne i} v_{k}"),
        ("sum(v[k] for k in actions) + x", r"(\sum_{k} v_{k}) + x"),
        ("sum(v[k] + x for k in actions)", r"\sum_{k} (v_{k} + x)"),
        ("sum(v[k] for k in actions) * x", r"(\sum_{k} v_{k}) x"),
        ("sum(v[k] for k in actions)^2", r"(\sum_{k} v_{k})^{2}"),
        ("E(x * y, x=i, y=j)", r"\mathbb{E}_{x \sim i, y \sim j}[x y]"),
        ("0 < a <= 1", r"0 < a \le 1"),
        ("(a < 0 or b < 0) and c < 0", r"(a < 0\text{ or }b < 0)\text{ and }c < 0"),
        ("alpha_1 + a2 + step_size", r"\alpha_{1} + a_{2} + \mathit{step}_{\mathrm{size}}"),
    ],
)
def test_formulas_are_in_the_papers_notation(formula, expected):
    assert printed(formula) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("a / (b * c)", "a/(b c)"), ("a / b * c", "(a/b) c"), ("a / (b / c)", "a/(b/c)"), ("(a + b) / c", "(a + b)/c")],
)
def test_a_slash_keeps_the_brackets_that_a_bar_would_not_need(formula, expected):
    assert printed(formula, flat=True) == expected


def test_our_notation_gives_way_to_a_rules_names():
    assert printed(our("L(j, x, i) + rate(k)")) == r"L(j, x)(i) + \mathit{rate}(k)"
    clashing = printed(our("L(j, x, i) + rate(k)"), own=["L", "rate", "k"])
    assert clashing == r"\tilde{L}(j, x)(i) + \widetilde{\mathit{rate}}(\tilde{k})"
    assert printed("L + rate + k", own=["L", "rate", "k"]) == r"L + \mathit{rate} + k"


def test_names_that_would_look_alike_are_told_apart():
    own = ["alpha", "α", "a1", "a_1"]
    assert len({printed(word, own) for word in own}) == 4


def test_a_conditional_inside_a_formula_is_named_once_whatever_its_variables_are_called():
    text = displayed("2 * (x if i == j else 1)", "3 * (y if k == j else 1)")
    assert "T_{1}(i, j, x)" in text
    assert "T_{1}(k, j, y)" in text
    assert text.count(r"\begin{cases}") == 1


def test_a_choice_between_a_short_value_and_zero_needs_no_name():
    assert r"2\,x\,\mathbf{1}\{i = j\}" in displayed("2 * (x if i == j else 0)")
    assert "T_{1}" in displayed("2 * (1 / x if x > 0 else 0)")  # the product would be undefined at 0


def test_breaking_a_formula_loses_none_of_it():
    row = Printer(Symbols())(parse(" + ".join(f"a{k} * (b{k} - c{k})" for k in range(20))))
    lines = line_breaking.broken(row, 20)
    assert len(lines) > 5
    assert " ".join(line.removeprefix("{} ") for line in lines) == line_breaking.tex(row)


def random_formula(chance, depth):
    def part():
        return random_formula(chance, depth - chance.randint(1, 2))

    def test():
        return Node("compare", (part(), part()), chance.choice(["<", "==", ">="]))

    if depth <= 0:
        fraction = number(Fraction(chance.randint(-9, 10 ** chance.choice([1, 1, 5, 90])), chance.randint(1, 99)))
        return chance.choice([fraction, index("sigma", name("i")), *map(name, ["x", "M", "omega", "learning_rate"])])
    op = chance.choice(["add", "add", "mul", "mul", "div", "pow", "neg", "if", "sum", "max", "mean", "call", "index"])
    if op in ("sum", "max", "mean"):
        return Node(op, (part(), name("i") if op == "mean" else chance.choice([TRUE, test()])), "k")
    if op in ("call", "index"):
        return Node(op, (part(),), chance.choice(["sqrt", "abs", "exp"]) if op == "call" else "v")
    count = {"neg": 1, "div": 2, "pow": 2, "if": 2}.get(op) or chance.randint(2, 4)
    return Node(op, (*[test()] * (op == "if"), *(part() for _ in range(count))))


def test_any_formula_compiles_and_stays_on_the_page(typeset):
    chance, sheet = random.Random(0), Sheet()
    for _ in range(120):
        formula = random_formula(chance, 4)
        sheet.display([Equation(our("f(i)"), formula)])
        sheet.say("In running text it is {}.", formula)
    assert typeset(source.fragment(sheet.blocks)).count("running") == 120
