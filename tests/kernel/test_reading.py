"""The kernel reads a formula, and a rule, as the core does: with the same value, and undefined in the same places."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import hypothesis
import pytest
from hypothesis import strategies as st

from symlearn.core import reals
from symlearn.core.exact import Exact
from symlearn.core.point import as_vectors
from symlearn.errors import InputError
from symlearn.kernel.statements import Claim, Language
from symlearn.language.interpreter import Interpreter, Undefined
from symlearn.language.names import Reader, Vocabulary
from symlearn.prover.subject import Subject
from symlearn.rules.pairs import on_common_ground
from symlearn.rules.reading import read_rule
from tests.differential import formulas, rules, sources
from tests.kernel.meaning import Imprecise, Point

WORDS = Vocabulary(
    frozenset({"n", "a", "b", "lo", "hi"}),
    frozenset({"c", "sigma", "pi"}),
    {"given": 1, "L": 3, "F": 5, "keeps_assumptions": 2, "updates_defined": 3},
    means=True,
)
PARAMETERS = tuple(map(Fraction, ("1/4", "1/2", "1/3", "1/5", "1/2", "1", "0")))
FEATURES = (*formulas.FEATURES, "products")
CROSS = {"kind": "learning", "parameters": ["a", "b", "c[i]"], "B": "1"}
PARTIAL = (
    "(U - U) / (U - U)",
    "log(U - U)",
    "sqrt(U - U)",
    "(U - U)^(-1/3)",
    "(U - U)^(1/13)",
    "(a - 1/3)^(4 * b - 2)",
    "(a - 1/2)^(n - 3)",
    "(a - b)^0 + 0 / a",
    "c[2 * a + 1] + c[n - 2]",
    "(1 / a if C else log(b))",
    "(C and 1 / a > 2 or 1 / b > 2)",
    "max(1 / c[k] for k in actions if c[k] < U)",
    "min(c[k] for k in actions if 1 / c[k] > 2)",
    "sum(c[k + 1] for k in actions if c[k] < U)",
    "any(1 / c[k] > 2 for k in actions)",
    "all(c[k + 1] >= c[k] for k in actions if 1 / c[k] > 1)",
    "any(all(c[k] / c[h] < 2 for h in actions if h != k) for k in actions)",
    "sum(sum(a * c[a] for a in actions) * a for a in actions) + a",
    "sum(shifted(a) * ignoring(1 / b) for a in actions)",
    "root(t^3 - 3 * t, 1) * U + root(t^2 - 1, 2)",
    "E(x / (y - a), x=1, y=2) + pi[n]",
    "E(1 / x, x=1)",
    "E(1 / (1 - x), x=2)",
    "sum(E(log(x + c[k]), x=k) for k in actions)",
    "prod(c[k] for k in actions)",
    "prod(c[k] - 1/2 for k in actions)",
    "prod(c[k] - U for k in actions if c[k] != U)",
    "prod(-2 for k in actions if c[k] < U)",
    "prod(1 / c[k] for k in actions if k != 1)",
    "prod(c[k] for k in actions if 1 / c[k] > 2)",
    "prod(c[k + 1] - c[k] for k in actions if k < n)",
    "prod(prod(c[k] - c[h] for h in actions if h < k) for k in actions)",
    "prod(sum(c[h] - c[k] for h in actions) - a for k in actions)",
    "prod(E(x - c[k], x=k) for k in actions)",
)
# In the response of a rule with samples. S is the place of one: s for an imitator, and a number for a learner.
OF_SAMPLES = (
    "U",
    "sum(paid[t] * c[played[t]] for t in samples if t != S)",
    "prod(paid[t] - 1/2 for t in samples if t > S)",
    "prod(1 / paid[t] for t in samples if played[t] != j)",
    "max(paid[t] for t in samples if t < S)",
    "min(1 / paid[t] for t in samples if paid[t] != x)",
    "any(1 / paid[t] > 1 for t in samples)",
    "all(1 / paid[t] > 1 for t in samples if t != S)",
    "paid[S + 1] + played[S]",
    "paid[played[S]] + paid[(S + 1) / 2]",
    "sum(paid[t] * paid[e] * t for t in samples for e in samples if e < t)",
    "sum(c[k] * prod(paid[t] for t in samples if played[t] == k) for k in actions)",
    "sum(earlier(t) for t in samples) + earlier(S)",
)
DEFINITIONS = {"shifted": (("b",), "sum(a * b + k for k in actions)"), "ignoring": (("s",), "1")}


def seeded(strategy, count):
    def decorate(test):
        checks = list(hypothesis.HealthCheck)
        settings = hypothesis.settings(
            max_examples=count, database=None, deadline=None, phases=["generate"], suppress_health_check=checks
        )
        return hypothesis.seed(0)(settings(hypothesis.given(strategy)(test)))

    return decorate


def exact(value):
    return tuple(map(exact, value)) if isinstance(value, tuple) else reals.rational(Fraction(value))


class Trial:
    """One random point, as the core sees it and as the kernel does."""

    def __init__(self, subject, random):
        rule, self.size = subject.rule, subject.rule.actions or random.randint(2, 4)
        self.values = {
            name: tuple(random.choices(PARAMETERS, k=self.size)) if each else random.choice(PARAMETERS)
            for name, each in subject.variables.items()
        }
        if "sigma" in self.values:
            odds = random.choices((1, 2, 3), k=self.size)
            self.values["sigma"] = tuple(Fraction(odd, sum(odds)) for odd in odds)
        if "p" in rule.state:
            odds = [1, *random.choices((0, 1, 2), k=self.size - 1)]
            self.values["p"] = tuple(Fraction(odd, sum(odds)) for odd in random.sample(odds, self.size))
        if "t" in self.values:
            self.values["t"] += 1
        self.bandit = [self._arm(subject.environments.name, random) for _ in range(self.size)]
        self.forgone = tuple(random.choice(list(arm)) for arm in self.bandit) if rule.forgone else ()
        self.means = tuple(sum(x * chance for x, chance in arm.items()) for arm in self.bandit)
        self.domain = Exact(self.size, [exact(tuple(arm.items())) for arm in self.bandit])
        self.behaviours = subject.behaviours(self.domain, as_vectors({w: exact(v) for w, v in self.values.items()}))
        self.scope = self.behaviours[0].scope | subject.scope(self.behaviours, lambda k: exact(self.means[k - 1]))
        self.scope |= as_vectors({"u": exact(self.forgone)})
        self.language = Language(subject.rules, subject.steps, ["given"], 0)

    @staticmethod
    def _arm(environments, random):
        payoffs = random.sample((0, 1) if environments == "binary" else PARAMETERS[:4:3] + PARAMETERS[4:], 2)
        chance = 1 if environments == "sure" else random.choice((Fraction(1, 3), 1))
        return {Fraction(x): Fraction(p) for x, p in zip(payoffs, (chance, 1 - chance), strict=True) if p}

    def point(self, *numbers):
        def meaning(value):
            return (lambda k: dict(enumerate(value, 1)).get(k, 0)) if isinstance(value, tuple) else value

        named = {f"'{name}": meaning(value) for name, value in (self.values | {"given": numbers}).items()}
        seen = {"pi": meaning(self.means), "u": meaning(self.forgone)}
        return Point(self.size, given=named | seen, bandit=self.bandit)

    def check_scope(self):
        try:
            expected = all(behaviour.in_scope() for behaviour in self.behaviours)
        except (Undefined, InputError):
            expected = False
        assert self.point().holds(*self.language.scope) == expected
        return expected

    def check(self, text, words=WORDS):
        """Whether the formula is defined, or None where the digits run out."""
        reader = Reader(DEFINITIONS, words)

        def kernel_finds(claim, *numbers):
            claim = Claim(reader.read(claim, "claim", words, True), definitions=reader.definitions, in_rule_names=True)
            return self.point(*numbers).holds(self.language.statement(claim, 2, None).goal)

        try:
            try:
                value = Interpreter(reader.definitions).compile(reader.read(text, "", words))(self.scope, self.domain)
            except (Undefined, InputError):
                assert not kernel_finds(f"({text}) * 0 == 0"), text
                return False
            assert kernel_finds(f"({text}) == given(1)", reals.fraction(reals.approximate(value, 512))), text
        except (Imprecise, reals.Unsure):
            return None
        return True


@pytest.mark.parametrize("template", ["U", "C", *PARTIAL])
def test_a_formula_is_read_as_the_core_reads_it(template):
    random, words = Random(template), formulas.Words(FEATURES, ("a", "b"), ("c", "sigma"), ("1", "2"))
    found = []
    for _ in range(25 if template in PARTIAL else 80):
        rule = read_rule(CROSS | {"environments": random.choice(("general", "sure", "binary"))})
        text = formulas.fill(random, template, words, 0 if template in PARTIAL else 3)
        found.append(Trial(Subject((rule,)), random).check(text))
    assert found.count(None) <= len(found) / 5
    assert True in found


def random_call(subject, size, random):
    """The response at a random observation, as a claim writes it. The target is often an action that was seen."""
    source = subject.observes
    values = {letter: str(random.randint(1, size)) for letter in source.actions}
    values[source.target] = random.choice([str(random.randint(1, size)), random.choice(list(values.values()))])
    values |= {letter: random.choice(("lo", "hi", "(lo + 2 * hi) / 3", "(lo + hi) / 2")) for letter in source.payoffs}
    return f"{subject.rule.model.holds.response}({', '.join(values.get(word, word) for word in source.arguments)})"


def check_responses(subject, random, count=4):
    """Out of scope too, where responses are often undefined. Gives what `Trial.check` says of each."""
    try:
        trial = Trial(subject, random)
    except (Undefined, InputError):
        return []
    try:
        trial.check_scope()
    except (Imprecise, reals.Unsure):
        return []
    response, source = subject.rule.model.holds.response, subject.observes
    words = replace(
        WORDS,
        vectors=WORDS.vectors | {"u"},
        functions={**WORDS.functions, response: len(source.arguments)},
        vector_places={response: 1} if source.forgone else {},
    )
    return [trial.check(random_call(subject, trial.size, random), words) for _ in range(count)]


@seeded(st.builds(rules.rules, st.randoms(use_true_random=True)), 60)
def test_a_response_is_the_cores(table):
    check_responses(Subject((read_rule(table),)), Random(str(table)))


@seeded(st.builds(rules.rivals, st.randoms(use_true_random=True)), 15)
def test_the_difference_of_two_responses_is_the_cores(tables):
    check_responses(Subject(on_common_ground(*map(read_rule, tables))), Random(str(tables)))


@pytest.mark.parametrize("template", OF_SAMPLES)
@pytest.mark.parametrize(("kind", "count"), [("imitation", 2), ("imitation", 3), ("learning", 2), ("learning", 6)])
def test_a_formula_in_the_samples_is_read_as_the_core_reads_it(kind, count, template):
    random, found = Random(template), []
    words = formulas.Words(("samples",), ("x",), ("c",), ("j",), samples=count, filters=("t != S", "paid[t] > x"))
    for _ in range(4):
        place = "s" if kind == "imitation" else str(random.randint(1, count))
        text = formulas.fill(random, template, words).replace("S", place)
        table = {"kind": kind, "samples": count, "parameters": ["c[i]"]}
        table |= {"switch": text} if kind == "imitation" else {"own": text, "other": f"-({text})"}
        table["define"] = {"earlier(e)": "sum(paid[t] for t in samples if t < e)"}
        found += check_responses(Subject((read_rule(table),)), random, 3)
    assert found
    assert None not in found


@pytest.mark.parametrize(
    "draw",
    [
        sources.with_forgone_payoffs,
        sources.with_many_samples,
        sources.with_peers,
        sources.protocols,
        rules.rules_with_products,
    ],
)
def test_the_response_to_any_source_is_the_cores(draw):
    random = Random(0)
    tables = [table for table in (draw(random) for _ in range(16)) if table.get("samples", 0) <= 4]
    found = [each for table in tables for each in check_responses(Subject((read_rule(table),)), random, 3)]
    assert found.count(True) > len(found) / 2


def test_the_difference_across_sources_is_the_cores():
    random = Random(0)
    pairs = [on_common_ground(*map(read_rule, sources.rivals(random))) for _ in range(24)]
    found = [each for pair in pairs for each in check_responses(Subject(pair), random, 3)]
    assert found.count(True) > len(found) / 2


@pytest.mark.parametrize("name", ["lo", "u", "p", "k", "y", "labels", "switch", "definite", "formula", "names"])
def test_a_parameter_may_have_a_name_that_claims_use(name):
    rule = read_rule({"kind": "learning", "parameters": [name], "assume": [f"{name} > 0"], "B": f"1 / (2 + {name})"})
    trial = Trial(Subject((rule,)), Random(name))
    trial.check_scope()
    assert trial.check("L(1, 1/2, 2)")
