"""What Lean makes of the exported files. These tests are skipped where it is not installed."""

import itertools
import re

import pytest
from flint import fmpq

import symlearn as sl
from proofs import CLAIMS
from symlearn.core.definitions import Play
from symlearn.core.point import Point, sure
from symlearn.kernel.laws import LAWS
from symlearn.kernel.terms import ACTIONS, SIZE, Term, compare, loop, number, variable
from symlearn.kernel.theorems import by_law
from symlearn.lean import data, document, modules
from symlearn.lean.bridge import Bridge
from symlearn.lean.refutations import setting_at
from symlearn.lean.rule_text import RuleText
from symlearn.lean.script import Script
from symlearn.prover.subject import Subject

# Its names are keywords of Lean's, or names in the file, and its title tries to end a comment.
AWKWARD = sl.loads("""
name = "Odd -/ #eval nonsense /- words"
kind = "learning"
parameters = ["fun", "K", "s", "λ", "v0", "larger", "List"]
assume = ["0 < fun <= 1", "K > 0", "s > 0", "λ > 0", "v0 > 0", "larger > 0", "all(k > 0 for k in actions)"]
own = "sigma[i] + (1 - sigma[i]) * at(x) * response"
other = "sigma[i] - sigma[i] * at(x) * response"
[define]
"at(then)" = "_ * then"
_ = "fun"
response = "K / (K + s + λ + v0 + larger)"
""")
# Lean takes 0 / 0 for 0, which would make this rule valid.
UNDEFINED = sl.LearningRule(own="sigma[i] + (1 - sigma[i]) * x * x / x", other="sigma[i] - sigma[i] * x * x / x")
WITH_A_ROOT = sl.LearningRule(own="sigma[i] + (1 - sigma[i]) * sqrt(x)", other="sigma[i] - sigma[i] * sqrt(x)")


def assert_accepted(done, theorems):
    assert done.returncode == 0, done.stdout[:3000]
    listed = dict(re.findall(r"'Symlearn\.(\w+)' depends on axioms: \[(.*?)\]", done.stdout, re.DOTALL))
    assert set(theorems) <= listed.keys()
    assert {axiom.strip() for axioms in listed.values() for axiom in axioms.split(",")} <= {
        "propext",
        "Classical.choice",
        "Quot.sound",
    }


def test_a_file_stands_by_itself(lean, exported):
    file = exported("smith")
    assert file.exported == ["valid", "positive_correlation", "nash_stationary"]
    assert not re.search(r"^(import|axiom)\b|\bsorry\b", file.text, re.MULTILINE)
    assert_accepted(lean(file.text, whole=True), [*file.theorems.values(), "assumptions_can_hold"])


@pytest.mark.parametrize(
    ("rule", "properties"),
    [
        ("cross", ()),
        ("imitate-if-better", ()),
        ("logit", ()),
        ("multiplicative-weights", ()),
        ("erev-roth", ("valid",)),
        (AWKWARD, ("unbiased",)),
        (UNDEFINED, ()),
        (WITH_A_ROOT, ("unbiased",)),
    ],
    ids=["own", "imitation", "protocol", "forgone", "state", "names", "undefined", "root"],
)
def test_every_verdict_is_accepted(lean, exported, rule, properties):
    file = exported(rule, *properties)
    assert file.exported and not file.not_exported
    assert_accepted(lean(file.text), file.theorems.values())


@pytest.mark.parametrize(
    ("rule", "old", "new", "broken"),
    [
        ("smith", "larger (s.pi j - s.pi i) 0", "larger (s.pi i - s.pi j) 0", "positive_correlation"),
        ("imitate-if-better", "if y > x then 1 else 0", "if y > x then y - x else 0", "not_improving"),
    ],
)
def test_a_twin_with_one_mistake_is_rejected(lean, exported, rule, old, new, broken):
    """The first twin breaks a proof. The second is improving, so it breaks a refutation too."""
    text = exported(rule).text
    assert text.count(old) == 1
    done = lean(text.replace(old, new))
    assert done.returncode != 0
    assert re.search(rf"'Symlearn\.{broken}' depends on axioms: \[[^]]*sorryAx", done.stdout)


@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("aspiration", {"alpha": fmpq(1, 3), "sigma": (fmpq(1, 6), fmpq(1, 3), fmpq(1, 2))}),
        ("epsilon-greedy", {"epsilon": fmpq(1, 5), "rate": fmpq(1, 2), "q": (fmpq(1, 2), fmpq(1, 4), fmpq(1, 2))}),
        ("bush-mosteller", {"rate": fmpq(2, 3), "level": fmpq(1, 4), "sigma": (fmpq(1, 7), fmpq(2, 7), fmpq(4, 7))}),
        ("stepped", {"alpha": -1, "omega": 2}),
    ],
)
def test_the_text_of_a_rule_has_the_values_of_the_core(lean, name, variables):
    rule = sl.load(name)
    point = Point(3, variables, (sure(0),) * 3)
    text, play = RuleText(Subject((rule,))), Play(rule, point)
    draws = [(1, fmpq(1, 4)), (2, fmpq(3, 4)), (3, 0)]

    def example(seen, action, value):
        arguments = " ".join(data.rational(each) for each in (*itertools.chain(*seen), action))
        claim = f"{text.text_of('response')} {arguments} = {data.rational(value)}"
        return f"example : let s : Setting K := {setting_at(text, point)}; {claim} := by intro s; compute"

    values = [
        (seen, action, value)
        for seen in itertools.islice(itertools.permutations(draws, rule.model.observes.size), 3)
        for action, value in enumerate(play.response(seen), 1)
    ]
    seen, action, value = values[0]
    examples = [*(example(*each) for each in values), example(seen, action, value + fmpq(1, 10**9))]
    done = lean(file_of(text, examples))
    (line,) = re.findall(r"^Rule.lean:(\d+):\d+: error", done.stdout, re.MULTILINE)
    assert done.checked.splitlines()[int(line) - 1] == examples[-1]


def file_of(rule, declarations):
    return document.written(rule, document.Frame("Learning", "Sums"), declarations, {}, {})


def test_every_law_of_the_kernel_is_translated(lean):
    a, b, k, m = map(variable, ("#a", "#b", "#k", "#m"))
    others, counts = Term("actions", (b,)), compare(k, ">", a)
    total, largest = loop("sum", others, k, k * a), loop("max", others, k, k * a, counts)
    every, some = loop("all", others, k, counts), loop("any", others, k, counts)
    loops, multiples = (total, largest, every, some), ((a, 2), (b, -1), (a + b, 1))
    uses = {
        "branches": [
            [Term("if", (some, a, b))],
            [Term("larger", (a, b))],
            [Term("inverse", (a,))],
            [Term("named", (a,))],
            [a],
        ],
        "item": [[Term("entry", (a, Term("list", (b, number(3))))), 2]],
        "congruence": [[total, a, b, number(2)], [some, a, b, number(2)]],
        "whole_numbers": [[SIZE - a**2 * 3]],
        "total_weight": [[ACTIONS]],
        "specialise": [[every, b]],
        "witness": [[some]],
        "over_nothing": [[each] for each in loops],
        "take_out": [[each, a] for each in loops],
        "maximum": [[largest]],
        "same_maximum": [[largest, loop("max", others, k, k, compare(k, "!=", b))]],
        "exchange": [[loop("sum", ACTIONS, m, loop("sum", others, k, k * m**2))]],
        "exp_at": [[a]],
        "exp_of_sum": [[multiples], [()]],
        "exp_rises": [[a, b]],
        "exp_above_cubic": [[a, b, number(1), number(3)]],
        "exp_of_log": [[a]],
        "log_of_product": [[multiples]],
        "root_of": [[Term("root", (a,), 3)]],
    }
    assert uses.keys() == LAWS.keys()
    text, script = RuleText(Subject((WITH_A_ROOT,))), Script()
    translator = Bridge(text.glossary, script).translator
    for law, cases in uses.items():
        for arguments in cases:
            translator.proof(by_law(law, tuple(arguments)))
    done = lean(file_of(text, script.declarations))
    assert done.returncode == 0, done.stdout[:3000]


def test_the_theorems_that_the_papers_claims_cite_are_proved(lean):
    cited = [claim.in_lean for claim in CLAIMS if claim.in_lean]
    library = "\n".join(map(modules.text, modules.with_imports(["Learners", "Triples", "Imitators"])))
    done = lean(library + "".join(f"\n#print axioms Symlearn.{name}" for name in cited))
    assert done.returncode == 0 and "sorryAx" not in done.stdout
    assert done.stdout.count("depends on axioms") == len(cited) == 4
