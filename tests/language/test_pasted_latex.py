"""LaTeX gets its right spelling in the message, whatever a string's escapes have made of it."""

import ast
import random
import warnings

import pytest
import sympy as sp

import symlearn as sl

PARAMETERS = ["a", "b", "alpha", "beta", "epsilon", "eta", "nu", "rho", "theta", "step_size"]
RULE = f'kind = "learning"\nparameters = {PARAMETERS}\nother = 0\nown = '


def in_python(latex):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of an escape that Python does not know
        return sl.LearningRule(own=ast.literal_eval(f'"{latex}"'), other=0, parameters=PARAMETERS)


WAYS = {
    "basic string": lambda latex: sl.loads(f'{RULE}"{latex}"'),
    "literal string": lambda latex: sl.loads(f"{RULE}'''{latex} '''"),
    "doubled backslashes": lambda latex: sl.loads(f'{RULE}"{latex}"'.replace("\\", "\\\\")),
    "Python": in_python,
}


def refusal(read, *given):
    with pytest.raises(sl.InputError) as caught:
        read(*given)
    return caught.value


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("latex", "spelling"),
    [
        (r"\sigma_i + x(1-\sigma_i)", "sigma[i] + x * (1 - sigma[i])"),
        ("σᵢ + ax²(1 − σᵢ) / Σₖ σₖ", "sigma[i] + a * x^2 * (1 - sigma[i]) / sum(sigma[k] for k in actions)"),
        (r"a \times x", "a * x"),
        (r"\frac{a}{b}", "a / b"),
        (r"\beta", "beta"),
        (r"\eta \exp(x).", "eta * exp(x)"),
        (r"\theta x", "theta * x"),
        (r"\nu \cdot \rho", "nu * rho"),
        (r"\alpha x^{2} + \varepsilon", "alpha * x^2 + epsilon"),
        (r"$\sigma_{i} + ax\left(1 - \sigma_{i}\right)$", "sigma[i] + a * x * (1 - sigma[i])"),
        (r"\frac{e^{ax}}{\sum_{k=1}^{n} e^{\sigma_k}}", "exp(a * x) / sum(exp(sigma[k]) for k in actions)"),
        (r"\sum_{k \neq i} \sigma_k x + 1", "sum(sigma[k] * x for k in actions if k != i) + 1"),
        (r"\max\{x - a, 0\} + [x - b]_+ \lvert x \rvert", "max(x - a, 0) + max(x - b, 0) * abs(x)"),
        (r"\frac{x}{1+x}^2 / \frac12", "(x / (1 + x))^2 / (1 / 2)"),
        (r"{x^2}^{3} - \ln x^-1", "(x^2)^3 - log(x^(-1))"),
        (r"x^{2} if x \geq a else step_size", "x^2 if x >= a else step_size"),
    ],
)
def test_the_message_spells_the_whole_formula(latex, spelling, way):
    error = refusal(WAYS[way], latex)
    assert (error.key, error.message.partition(": write ")[2]) == ("own", spelling)
    assert error.formula.strip() == latex
    assert WAYS[way](spelling).table["own"] == spelling


@pytest.mark.parametrize(
    ("latex", "advice"),
    [
        (r"a/2x \cdot b", "a * b for a product"),
        (r"\sqrt[3]{x}", "a * b for a product"),
        (r"1\frac{1}{2}", "a * b for a product"),
        (r"\sigma_i(t) + x", "leave the period out"),
        (r"\sigma_{i,t} + x", "leave the period out"),
        (r"\sigma_i^{t} + x", "leave the period out"),
        (r"\alpha(x) \sigma_i", "under [define]"),
        (r"\delta_{ij} x", "one subscript at most"),
        (r"\log_2 x", "log(a) / log(b)"),
        (r"\gamma x", "reads as gamma * x, which has another fault: unknown name gamma; if it is a constant, add"),
        (r"\foo x", "a * b for a product"),
        (r"\sum_{k=2}^n \sigma_k", "for k in actions if …"),
        (r"\sigma_i(t+1) = \sigma_i + x", "just the right side"),
        (r"\begin{cases} a \end{cases}", "a if condition else b"),
        (r"\frac" + "{" * 590, "a * b for a product"),
    ],
)
def test_what_has_no_one_spelling_gets_advice_and_no_guess(latex, advice):
    message = refusal(WAYS["basic string"], latex).message
    assert message.startswith("formulas are not LaTeX")
    assert advice in message


@pytest.mark.parametrize(
    ("line", "key", "spelling"),
    [
        (r'parameters = ["\alpha"]', "parameters", "alpha"),
        (r'parameters = ["a, \nu"]', "parameters", "nu"),
        (r'assume = ["n \neq 3"]', "assume", "n != 3"),
        (r'define = {h = "2 \times 3", g = "h"}', "define.h", "2 * 3"),
    ],
)
def test_latex_is_spelt_under_any_key(line, key, spelling):
    error = refusal(sl.loads, f'kind = "learning"\nB = 1\n{line}')
    assert (error.key, error.message) == (key, f"formulas are not LaTeX: write {spelling}")


@pytest.mark.parametrize(
    ("given", "spelling"),
    [((r"g \le \frac14", "cross"), "g <= 1 / 4"), ((r"x^2 + y^2 \geq 2xy",), "x^2 + y^2 >= 2 * x * y")],
)
def test_latex_is_spelt_in_a_claim(given, spelling):
    claim, *rule = given
    assert refusal(sl.prove, claim, *rule).message.endswith(f"write {spelling}")
    assert sl.prove(spelling, *rule).verdict == "proved"


def test_latex_is_spelt_in_a_game(tmp_path):
    (tmp_path / "game.toml").write_text(r'payoffs = ["\sqrt{p_2}", "1"]')
    assert refusal(sl.load_game, tmp_path / "game.toml").message.endswith("write sqrt(p[2])")


def random_expression(rng, leaves, depth):
    if depth == 0:
        return rng.choice(leaves)
    a, b = (random_expression(rng, leaves, rng.randrange(depth)) for _ in range(2))
    return rng.choice([a + b, a - b, a * b, a * (1 - b), a / (3 + b**2), a**2, sp.exp(-a), sp.Max(a, b), sp.Abs(a - b)])


def test_the_spelling_of_what_sympy_typesets_has_the_same_value():
    rng = random.Random(1)
    point = {word: sp.Rational(rng.randint(1, 99), 101) for word in ("a", "x", "beta", "nu", "theta")}
    leaves = [*map(sp.Symbol, point), sp.Integer(2), sp.Rational(2, 3)]
    expressions = [random_expression(rng, leaves, 4) for _ in range(150)]
    typeset = {sp.latex(expression): expression for expression in expressions if "\\" in sp.latex(expression)}
    spelt = 0
    for latex, expression in typeset.items():
        advice = refusal(WAYS["basic string"], latex).message.removeprefix("formulas are not LaTeX: write ")
        if "for a product" not in advice:
            spelt += 1
            value = sp.sympify(advice, point | {"max": sp.Max})
            assert float(value) == pytest.approx(float(expression.subs(point))), latex
    assert spelt > 0.9 * len(typeset)


def test_a_line_break_or_a_tab_that_was_meant_stays_one():
    rule = sl.LearningRule(own="\nu[i] *\tau", other="\nu[i] *\nu[j]", parameters=["au"], forgone=True)
    assert sl.loads(sl.dumps(rule)) == rule


def test_latex_in_a_comment_or_a_description_is_no_formula():
    assert "did you mean theta?" in refusal(WAYS["literal string"], r"thetta  # \theta in the paper").message
    assert "must be doubled" in refusal(sl.loads, RULE + '1\ndescription = "with \\alpha"').message
