"""Input past a limit is refused by that limit, and large honest input is read."""

import json

import pytest

import symlearn as sl
from symlearn import input_limits

HEAD = 'kind = "learning"\nparameters = ["a"]\n'


def slope(formula, definitions=()):
    return f'{HEAD}B = "{formula}"\n[define]\n' + "\n".join(definitions)


REFUSED = {
    "a tower": (slope("9^9^9^9"), "100,000 digits"),
    "a tower behind a function": (slope("2^max(10^100, 1)"), "100,000 digits"),
    "a tower behind a definition": (slope("f(f(f(9)))", ['"f(u)" = "9^u"']), "100,000 digits"),
    "a tower of exponentials": (slope("exp(exp(exp(9)))"), "100,000 digits"),
    "powers of powers": (slope("((a^100)^100)^100"), "exponents"),
    "a root of high degree": (slope("root(t^999 - t - 1, 1)"), "degree"),
    "brackets": (slope("(" * 5000 + "1" + ")" * 5000), "nested"),
    "signs": (slope("-" * 5000 + "1"), "nested"),
    "quotients": (slope("1" + "/a" * 5000), "nested"),
    "chains within chains": (slope("(1 < " * 40 + "a" + " < 2)" * 40), "parts"),
    "doubling definitions": (slope("d40", ["d0 = 1", *(f'd{k + 1} = "d{k} + d{k}"' for k in range(40))]), "parts"),
    "a doubling argument": (slope("f(" * 40 + "a" + ")" * 40, ['"f(u)" = "max(u, 1 - u)"']), "parts"),
    "a long line of definitions": (slope("d0", ["d900 = 1", *(f'd{k} = "d{k + 1}"' for k in range(900))]), "nested"),
    "recursion": (slope("f", ['f = "g"', 'g = "f + 1"']), "f → g → f"),
    "loops": (slope("sum(" * 6 + "1" + " for k in actions)" * 6), "loops"),
    "a long formula": (slope("1+" * 150_000 + "1"), "characters"),
    "many long formulas": (HEAD + "B = 1\nassume = " + json.dumps(["a+" * 50_000 + "a > 0"] * 11), "in all"),
    "a long number": (slope("9" * 5000), "1,000 digits"),
    "a long bare number": (HEAD + "B = " + "9" * 5000, "1,000 digits"),
    "a large exponent of ten": (HEAD + "B = 1e999999999", "1,000 digits"),
    "many names": (slope("1", [f"d{k} = 1" for k in range(input_limits.NAMES)]), "definitions"),
    "many actions": (HEAD + "B = 1\nactions = 10001", "10,000"),
    "a large file": ("#" * (input_limits.FILE_BYTES + 1), "2,000,000"),
    "a long list": ("B = [" + "1," * 500_000 + "]", "commas"),
    "lists within lists": ("B = " + "[" * 5000, "nested"),
    "a dotted key": ("a." * 100_000 + "a = 1", "dots"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_rule_past_a_limit_is_refused(name):
    text, limit = REFUSED[name]
    with pytest.raises(sl.InputError, match=limit) as caught:
        sl.loads(text)
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"set": {"a": "9^9^9^9"}}, "set.a"),
        ({"set": {"a": 10**5000}}, "set.a"),
        ({"set": {"a": 10**12}}, "B"),
        ({"assume": "a < " + "(" * 5000}, "assume"),
        ({"actions": 10**6}, "actions"),
    ],
)
def test_options_meet_the_same_limits(options, key):
    with pytest.raises(sl.InputError) as caught:
        sl.check(sl.loads(slope("0.99^a")), **options)
    assert caught.value.key == key


def test_a_case_meets_the_same_limits():
    with pytest.raises(sl.InputError, match=r"bandit: .* digits"):
        sl.evaluate("cross", {"state": {"sigma": "1/2"}, "bandit": [0, "9^9^9^9"]})


def test_a_large_matrix_is_read():
    rule = sl.loads(HEAD + "B = " + json.dumps([[f"{i + j}/400" for i in range(200)] for j in range(200)]))
    assert (rule.actions, str(rule.matrices["B"][199][1])) == (200, "1/2")
    small = [[(200 * i + j) / 7e9 for i in range(200)] for j in range(200)]
    assert sl.LearningRule(B=small, A=[["a * sigma[i] / 2"] * 200] * 200, parameters="a").actions == 200


def test_long_honest_formulas_are_read():
    assert len(sl.loads(slope(" + ".join(["a * sigma[i] / 7"] * 5000))).formulas["B"].args) == 5000
    assert sl.loads(slope("".join(f"{k} if i == {k} else " for k in range(90)) + "0")).formulas["B"].op == "if"
    assert sl.check(sl.loads(slope("0.99^a")), "valid", set={"a": 5000}, actions=1000)["valid"].verdict == "proved"
