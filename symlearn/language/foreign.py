"""Words of other languages, such as NumPy, R and MATLAB, and what to write for each."""

import re

from symlearn.language.syntax import FUNCTIONS

FOREIGN = {
    word: advice
    for advice, words in {
        "write log(…)": "ln",
        "write log(a) / log(2)": "log2",
        "write log(a) / log(10)": "log10",
        "write log(1 + a)": "log1p",
        "write exp(a) - 1": "expm1",
        "write exp(…)": "e",
        "write a / b": "Rational Fraction divide",
        "write just the number": "S Integer Float float float64",
        "write 1/2": "Half",
        "write a == b": "Eq",
        "write a != b": "Ne",
        "write a and b": "And logical_and",
        "write a or b": "Or logical_or",
        "write max(a, 0)": "relu",
        "write (1 if i == j else 0)": "KroneckerDelta",
        "there are no trigonometric functions": "sin cos tan",
        "write a^b": "pow power",
        "write a^2": "square",
        "write abs(…)": "absolute fabs",
        "write max(…)": "maximum fmax pmax amax",
        "write min(…)": "minimum fmin pmin amin",
        "write min(max(a, low), high)": "clip clamp",
        "write `a if condition else b`": "where ifelse Piecewise",
        "write (1 if a > 0 else 0 if a < 0 else c), where c is its value at 0": "heaviside Heaviside",
        "write (1 if a > 0 else -1 if a < 0 else 0)": "sign sgn",
        "write 1 / (1 + exp(-a))": "expit sigmoid plogis",
        "write exp(q[i]) / sum(exp(q[k]) for k in actions)": "softmax",
        "write sum(a[k] * b[k] for k in actions)": "dot inner",
        "write sum(… for k in actions) / n": "mean average",
        "write sum(… for k in actions)": "Σ fsum",
        "write sum(sigma[k] * pi[k] for k in actions), or with p[k] for a population": "π̄",
        "write q[i] == max(q[k] for k in actions) for `i is a best action`": "argmax",
        "write n": "len length",
        "write True": "true",
        "write False": "false",
        "every number must be finite": "inf Inf Infinity oo nan NaN",
    }.items()
    for word in words.split()
}
# Any other of those words, with no arguments, is more likely a parameter that was not declared.
NO_CALLS = ("e", "Σ", "π̄", "ln", "true", "false", "inf", "Inf", "Infinity", "oo", "nan", "NaN")
_LOOPS = {loop: f"write {loop}(… for k in actions)" for loop in ("sum", "prod", "all", "any")}
_LOOPS["product"] = _LOOPS["prod"]
_DOTTED = re.compile(r"(?:\.[^\W\d]\w*)+")


def advice_on_dot(text: str, at: int) -> str:
    """What to say of the dot at that place, which is no decimal point: np.exp, sigma.sum(), or MATLAB's .* sign."""
    if text[at + 1 : at + 2] in ("*", "/", "^"):
        return f"cannot read {text[at : at + 2]}: write {text[at + 1]}"
    after = _DOTTED.match(text, at)
    if after is None:
        return "cannot read .: write functions bare, as exp(x), and products with *"
    before = re.split(r"\W", text[max(at - 100, 0) : at])[-1]
    word = after[0].rpartition(".")[2]
    return f"cannot read {before}{after[0]}: {_advice_on_member(word, text[after.end() :])}"


def _advice_on_member(word: str, rest: str) -> str:
    """`rest` is what follows the word in the formula."""
    ours = word.lower()
    if ours in ("max", "min"):
        return f"write {ours}(a, b) for numbers, or {ours}(… for k in actions) for a vector"
    if ours == "log" and re.match(r"\([^()]*,", rest):
        return "write log(a) / log(b) for the logarithm of a to the base b"
    if ours in FUNCTIONS:
        one_plain_argument = re.match(r"\([^().,]{1,40}\)", rest)
        return f"write {ours}{one_plain_argument[0] if one_plain_argument else '(…)'}"
    if word == "pi":
        return "write a decimal, such as 3.1416"
    return FOREIGN.get(word) or _LOOPS.get(ours) or f"the functions are {', '.join(FUNCTIONS)}, with no prefix"
