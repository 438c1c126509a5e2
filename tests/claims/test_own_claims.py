"""One table of claims with known answers. Each true one stands beside a false twin."""

import pytest
import sympy as sp

import symlearn as sl

MEAN = "sum(sigma[k] * pi[k] for k in actions)"
SQUARES = "sum(sigma[k]^2 for k in actions)"
TOP = "max(c[k] for k in actions)"
SMITH = "sum(sigma[m] * max(pi[a] - pi[m], 0) - sigma[a] * max(pi[m] - pi[a], 0) for m in actions)"
REPLICATOR = f"sigma[a] * (pi[a] - {MEAN})"
GAIN = "sum(V(k) * pi[k] for k in actions)"
AS_STATED = ("proved", "refuted")
TWINS = [
    (f"{SQUARES} < 1", f"{SQUARES} < 9/10"),
    (f"n * {SQUARES} >= 1", f"n * {SQUARES} > 1"),
    (f"{MEAN} <= 1", f"{MEAN} < 1"),
    (f"sum(sigma[m] * pi[m]^2 for m in actions) >= {MEAN}^2", f"sum(sigma[m] * pi[m]^2 for m in actions) > {MEAN}^2"),
    (
        "sum(sum(c[k] * c[m] for m in actions if m != k) + c[k]^2 for k in actions) == sum(c[k] for k in actions)^2",
        "sum(sum(c[k] * c[m] for m in actions if m != k) for k in actions) == sum(c[k] for k in actions)^2",
    ),
    (f"sum(1 for m in actions if c[m] == {TOP}) >= 1", f"sum(1 for m in actions if c[m] == {TOP}) == 1"),
    (f"c[i] <= {TOP}", f"c[i] < {TOP}"),
    ("n * min(sigma[k] for k in actions) <= 1", "n * min(sigma[k] for k in actions) < 1"),
    (
        "any(all(c[m] >= c[k] for k in actions) for m in actions)",
        "any(all(c[m] > c[k] for k in actions if k != m) for m in actions)",
    ),
    ("exp(a) >= 1 + a", "exp(a) > 1 + a"),
    ("exp(a + x) == exp(a) * exp(x)", "exp(a * x) == exp(a) * exp(x)"),
    ("exp(log(1 + x)) == 1 + x", "log(1 + x) == x"),
    ("exp(x) <= 2.72", "exp(x) <= 2.718"),
    ("tanh(x) <= x", "tanh(x) <= 0.99 * x"),
    ("tanh(a) < 1", "tanh(a) < 0.999"),
    ("sqrt(x)^2 == x and sqrt(x) >= x", "sqrt(x) > x"),
    ("x == 0 or x / x == 1", "x / x == 1"),
    ("E(y^2, y=i) >= pi[i]^2", "E(y^2, y=i) == pi[i]^2"),
    ("E(max(y - z, 0) - max(z - y, 0), y=i, z=1) == pi[i] - pi[1]", "E(max(y - z, 0), y=i, z=1) == pi[i] - pi[1]"),
]


def verdicts(*claims, **options):
    return tuple(sl.prove(claim, timeout=60, **options).verdict for claim in claims)


def settle(claim):
    return sl.prove(claim, for_actions="i", for_payoffs="x", parameters=["a", "c[i]"], timeout=120)


@pytest.mark.parametrize(("true", "false"), TWINS)
def test_a_true_claim_is_proved_and_its_twin_refuted(true, false):
    assert (settle(true).verdict, settle(false).verdict) == ("proved", "refuted")


@pytest.mark.parametrize("size", [3, 10, 200])
def test_a_claim_is_refuted_at_the_first_n_where_it_fails(size):
    assert settle(f"sum(1 for k in actions) < {size}").counterexample.actions == size


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("log(a * b) == log(a) + log(b)", "log(a * b) == log(a) * log(b)"),
        ("(a + b + c)^33 < (a + b + c + d + 1)^55", "(a + b + c)^33 < (a + b + c + d)^55"),
        ("b >= 1 or a^150 * b^150 <= a^150 + b^150", "b >= 2 or a^150 * b^150 <= a^150 + b^150"),
    ],
)
def test_powers_and_logarithms(true, false):
    assert verdicts(true, false, parameters=list("abcd"), given="a > 0 and b > 0 and c > 0 and d > 0") == AS_STATED


@pytest.mark.parametrize(
    ("motion", "true", "false"),
    [
        (SMITH, "sum(V(k) for k in actions) == 0", f"{GAIN} == 0"),
        (SMITH, f"{GAIN} >= 0", f"{GAIN} > 0"),
        (
            REPLICATOR,
            f"all(V(k) == 0 for k in actions) or {GAIN} > 0",
            f"all(V(k) != 0 for k in actions) or {GAIN} > 0",
        ),
    ],
    ids=["exchange", "symmetrise", "strict"],
)
def test_double_sums(motion, true, false):
    assert verdicts(true, false, define={"V(a)": motion}) == AS_STATED


def test_jensen():
    true, false = (f"E(L(j, x, j), x=j) {relation} L(j, pi[j], j)" for relation in ("<=", ">="))
    assert verdicts(true, false, rule="erev-roth", for_actions="j") == AS_STATED


def test_a_failure_at_one_real_power():
    assert verdicts("a^1.9 != 9", "a^1.9 != 7", parameters=["a"], given="2 <= a < 3") == AS_STATED


def test_small_n_alone_are_never_a_proof_for_all():
    result = settle("sum(k for k in actions) == n * (n + 1) / 2")
    assert result.verdict == "unknown"
    assert {2, 3} <= set(result.proved_for)


def test_a_premise_that_never_holds_is_an_error():
    with pytest.raises(sl.InputError, match="never hold"):
        sl.prove("x > 2", for_payoffs="x", given="x > 1")


@pytest.mark.parametrize("guard", ["n < 40", "n < 40 or n > 45", "n * n != 400"])
def test_an_assumption_that_asks_for_a_missing_action_is_an_error_at_any_size(guard):
    with pytest.raises(sl.InputError, match="action 50"):
        sl.prove("n != 45", parameters="c[i]", assume=f"{guard} or c[50] > 0")
    assert sl.prove("n != 45", parameters="c[i]", assume="n < 50 or c[50] > 0").verdict == "refuted"


def test_a_definition_does_not_hide_a_missing_action():
    rule = sl.LearningRule(B=1, parameters=["c[i]"], assume="n < 40 or last > 0", define={"last": "c[50]"})
    with pytest.raises(sl.InputError, match="action 50"):
        sl.check(rule, "valid")


@pytest.mark.parametrize("pair", [(sp.Dummy("a"), sp.Dummy("a")), (sp.Symbol("\u03d5"), sp.Symbol("\u03c6"))])
def test_two_symbols_are_never_taken_for_one(pair):
    with pytest.raises(sl.InputError, match="two different symbols"):
        sl.prove(sp.Eq(*pair))


def test_each_premise_must_be_a_formula_on_its_own():
    with pytest.raises(sl.InputError, match="given"):
        sl.prove("x > 1", given=["x > 1) or (x > 2", "x > 0"])


def test_a_definition_that_reads_the_observation_through_another_is_left_out():
    rule = sl.loads('kind = "learning"\nB = "1 / d(i)"\n[define]\ne = "j"\n"d(j)" = "e + j"')
    assert sl.prove("n > 1", rule).verdict == "proved"


@pytest.mark.parametrize(
    "given",
    [
        "all(all(B(a, b) > 0 for b in actions) for a in actions)",
        "all(sum(B(a, b) + B(2, b) for b in actions) > 0 for a in actions)",  # its instance at 2 meets the label again
    ],
)
def test_what_holds_of_all_actions_holds_of_a_label_inside_a_loop(given):
    keys = {"given": given, "functions": "B(a, b)"}
    assert sl.prove("sum(B(2, k) for k in actions) > 0", **keys).verdict == "proved"
    assert sl.prove("sum(B(2, k) for k in actions) > 1", **keys).verdict == "refuted"
