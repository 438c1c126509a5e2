"""Forgone payoffs, many samples, peers and protocols, in the terminal, in Markdown and in LaTeX."""

import functools
import json

import pytest

import symlearn as sl
from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.render import catalogue, terminal
from symlearn.render.plain import plain

STEP = "sigma[i] * (1 + u[i] - sum(sigma[k] * u[k] for k in actions))"
MOVED = "sigma[j] * sigma[played[1]] * (paid[1] - x) * (played[1] != j)"
SMITH, BNN = "max(pi[j] - pi[i], 0)", "max(pi[j] - sum(p[k] * pi[k] for k in actions), 0)"
PRODUCT = "sigma[i] * (1 + u[i]) / sum(sigma[k] * (1 + u[k]) for k in actions)"
TABLES = {
    "step": {"kind": "learning", "forgone": True, "own": STEP, "other": STEP},
    "weights": {"kind": "learning", "forgone": True, "own": PRODUCT, "other": PRODUCT},
    "overshoots": {"kind": "learning", "forgone": True, "own": "sigma[i] + u[i]", "other": "sigma[i]"},
    "yardstick": {
        "kind": "learning",
        "samples": 1,
        "own": f"sigma[i] - {MOVED}",
        "other": f"sigma[i] + {MOVED} * (i == played[1])",
    },
    "follower": {"kind": "learning", "samples": 1}
    | dict.fromkeys(("own", "other"), "sigma[i] + paid[1] * ((i == played[1]) - sigma[i])"),
    "sequential": {"kind": "imitation", "samples": 3, "switch": "y * prod(1 - paid[t] for t in samples if t > s)"},
    "sequential of two": {"kind": "imitation", "samples": 2, "switch": "y * (1 - paid[2] if s == 1 else 1)"},
    "of six": {"kind": "imitation", "samples": 6, "switch": "max(y - x, 0) / 6"},
    "too eager": {"kind": "imitation", "samples": 6, "switch": "y"},
    "hybrid": {"kind": "protocol", "payoffs": [0, 1], "rate": f"{SMITH} + {BNN}"},
    "smith": {"kind": "protocol", "rate": SMITH},
    "restless": {"kind": "protocol", "rate": "1"},
    "negative": {"kind": "protocol", "rate": "pi[j]"},
}


def rule(name):
    table = {"name": name, "source": "a test", **TABLES[name]}
    return sl.loads("\n".join(f"{key} = {json.dumps(value)}" for key, value in table.items()))


@functools.cache
def report(name):
    return sl.check(rule(name), advice=False, detail=sl.Detail.BRANCHES)


def squeezed(text):
    return " ".join(text.split())


def test_every_kind_compiles_and_stays_on_the_page(typeset):
    reports = list(map(report, TABLES))
    pairs = [("smith", "smith"), ("of six", "sequential of two")]
    comparisons = [sl.compare(rule(first), rule(second), timeout=3) for first, second in pairs]
    alone = [
        report(name)[claim] for name, claim in [("step", "unbiased"), ("sequential", "valid"), ("hybrid", "valid")]
    ]
    text = squeezed(typeset("\n".join(map(sl.latex, [*reports, *comparisons, *alone]))))
    assert text.count("Properties") == len(reports)
    assert "The rule that takes two samples follows two of the six at random." in text
    assert "is its rate less the other rule" in text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("step", ["L(j, u)(i) &=", "$M(w, i)$ is the expected change", "vector of payoffs $e(j, a, b)$"]),
        ("yardstick", ["L(j, x, k_{1}, y_{1})(i) &=", r"\mathit{paid}_{1}", "L(j, w_{j}, k_{1}, w_{k_{1}})(i)"]),
        ("sequential", [r"\prod_{t \le 3, t > s} (1 - \mathit{paid}_{t})", "copies one who played", "order written"]),
        ("sequential of two", ["takes each sample $s$ in turn", "The other one played $k$ for $z$."]),
        ("hybrid", [r"\rho_{ij} &=", r"\rho_{ij}^{(2)} = \biggl[", "the rule is positively correlated"]),
        ("restless", [r"\tfrac{1}{2} \cdot 1 -", "not Nash stationary", "mean payoffs are any reals"]),
    ],
)
def test_the_appendix_states_the_rule_and_explains_its_words(name, expected):
    text = sl.latex(report(name)).replace(r"\allowbreak ", "")
    if name == "restless":  # in this case every action is in use, so each has an inflow and an outflow
        text += sl.latex(sl.evaluate(rule(name), {"state": {"p": ["1/2", "1/2"]}, "bandit": [0, 1]}))
    assert [part for part in expected if part not in text] == []
    assert "entry" not in text and "piece" not in text


def test_the_steps_in_a_terminal_explain_only_the_words_that_they_use():
    legend = terminal.text(report("sequential"), steps=True).partition("Notation:")[2]
    assert [line.split("(")[0].strip() for line in legend.strip().splitlines()] == ["C", "leaves", "G", "net", "rate"]
    assert "Notation" not in str(report("sequential"))
    assert "Notation" not in terminal.text(sl.check("cross", "monotone"), steps=True)


def test_a_case_shows_each_world_with_what_every_action_pays():
    worlds = [{"probability": "1/3", "payoffs": [1, *[0] * 5]}, {"probability": "2/3", "payoffs": [0, *["1/2"] * 5]}]
    found = sl.evaluate(rule("step"), {"state": {"sigma": ["1/6"] * 6}, "worlds": worlds})
    assert "world chance action 1 pays actions 2–6 pay 1 1/3 1 0 2 2/3 0 1/2" in squeezed(str(found))
    assert "| 2 | $2/3$ | $0$ | $1/2$ |" in found._repr_markdown_()
    assert r"$j = 1,\;u = (1, 0, 0, 0, 0, 0)$ & $1/18$" in sl.latex(found)


def test_an_observation_shows_the_forgone_payoffs():
    case = {"state": {"sigma": ["1/2", "1/2"]}, "observation": [[1, "1/3"]], "payoffs": ["1/3", "1"]}
    found = sl.evaluate(rule("step"), case)
    assert "action sigma u tomorrow 1 1/2 1/3 1/3 2 1/2 1 2/3" in squeezed(str(found))
    assert "| action | $\\sigma_{i}$ | $u_{i}$ | response |" in found._repr_markdown_()


def test_a_counterexample_says_where_the_peers_come_from():
    for text in (str(report("follower")), report("follower")._repr_markdown_()):
        assert "peers' actions are drawn from the shares" in text and "any shares" in text


def test_a_protocol_has_rates_and_no_probabilities():
    text = str(report("negative"))
    assert text.startswith("negative · revision protocol · every n ≥ 2 · any mean payoffs\n")
    assert "action p pi rate to it" in squeezed(text) and "tomorrow" not in text
    assert report("hybrid").scope == "every n ≥ 2 · mean payoffs in [0, 1]"


def test_a_protocols_motion_is_worked_out_as_inflow_less_outflow():
    found = sl.evaluate(rule("smith"), {"state": {"p": ["1/4", "3/4", "0"]}, "bandit": [0, 2, 5]})
    assert r"f(2) &= \tfrac{1}{4} \cdot 2 - \tfrac{3}{4} \cdot 3 = -\tfrac{7}{4}" in sl.latex(found)


def test_the_new_nodes_print_in_the_papers_notation():
    assert plain(rule("sequential").formulas["switch"]) == "y ∏[t ∈ samples: t > s] (1 − paidₜ)"
    assert plain(parse("prod(u[k] for k in actions) * x")) == "(∏ₖ uₖ) x"
    assert plain(parse("sum(paid[t] for t in samples) / 3")) == "(Σ[t ∈ samples] paidₜ) / 3"


def test_a_derivation_with_a_mean_over_worlds_explains_it(typeset):
    f = Node("worlds", (parse("u[i] * prod(u[k] for k in actions) if u[i] > 0 else 0"),))
    derivation = sl.Derivation(rule("weights"), {"f": f, "g": Node("pow", (f, parse("2")))}, valid="proved")
    assert "E[uᵢ ∏ₖ uₖ if uᵢ > 0 else 0]" in str(derivation)
    assert "E[…] is the mean over u" in str(derivation)
    assert r"f(i) &= \mathbb{E}_{u}[T_{1}(i)]" in derivation._repr_markdown_()
    assert "the mean is over the vector u" in squeezed(typeset(sl.latex(derivation)))


def test_the_catalogue_says_for_which_payoffs_a_property_holds():
    narrowed = [sl.check("erev-roth", advice=False, environments=each) for each in ("general", "sure", "binary")]
    page = catalogue.page({"smith": [report("smith")], "erev-roth": narrowed, "step": [report("step")]})
    assert "## Revision protocols" in page and "Imitation" not in page
    assert "| `smith` | **yes** | **yes** | **yes** |\n" in page
    assert "| `erev-roth` | **yes** | no; yes if sure or binary | n/a; yes if binary |" in page
    assert "| **yes** |  |  |\n" in page and "| `step` |  | a test |" in page


@pytest.mark.parametrize("claim", ["x^2 + y^2 >= 2*x*y", "x^2 + y^2 >= 3*x*y"])
def test_a_claim_about_no_rule_mentions_no_state_and_no_payoffs(claim):
    result = sl.prove(claim, detail=sl.Detail.BRANCHES)
    for text in (str(result), sl.latex(result), result._repr_markdown_(), json.dumps(result.to_json())):
        assert "all real numbers" in text
        assert not any(word in text for word in ("sigma", "σ", "payoff"))


def test_a_refuted_claim_is_not_said_to_hold():
    text = str(sl.prove("g <= 1/5", "cross"))
    assert "claim: g ≤ 1 / 5" in text and "scope: every n ≥ 2" in text and "holds" not in text


def test_a_users_names_are_not_taken_for_ours():
    own = sl.latex(sl.prove("entry(1, 2)^2 + rate(1, 2)^2 >= 0", functions=["entry(a, b)", "rate(a, b)"]))
    assert r"\mathit{entry}(1, 2)" in own and r"\rho" not in own
    beside = sl.latex(sl.prove("rate(i, j) + rho^2 >= 0", rule("smith"), parameters="rho"))
    assert r"\tilde{\rho }_{ij} + \rho^{2} \ge 0" in beside
