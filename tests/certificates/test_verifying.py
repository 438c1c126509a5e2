import copy
import functools
import json
import random

import pytest

import symlearn as sl
from symlearn import input_limits
from symlearn.api import certifying
from symlearn.certificates.verifying import outcome
from symlearn.core.net import Net
from symlearn.kernel import solver
from symlearn.prover.attempts import Attempts
from symlearn.run import pool

STEP = """kind = "learning"
parameters = ["a"]
assume = ["0 < a <= {}"]
B = "a"
"""
CUBIC = 'kind = "imitation"\nswitch = "{} * x * (1 - x) * (1 + y)"'
RING = 'kind = "learning"\nB = "{} / n"'
TWINS = [  # a rule, and one like it of which some of its properties are false
    (STEP.format(1), STEP.format("101/100")),
    (STEP.format(1), STEP.format(1).replace("0 < a", "0 <= a")),
    (CUBIC.format(2), CUBIC.format("201/100")),
    (RING.format(2), RING.format(3)),
    ('kind = "imitation"\nswitch = "max(y - x, 0)"', 'kind = "imitation"\nswitch = "max(y - x, 0)^2"'),
    ('kind = "imitation"\nswitch = "y"', 'kind = "imitation"\nswitch = "y^2 / y"'),
]


def rule_of(source):
    return sl.loads(source) if "\n" in source else sl.load(source)


@functools.cache
def certificate_of(source):
    return sl.certify(rule_of(source), advice=False)


@pytest.fixture
def here(monkeypatch):
    """Verifies in this process, and without the numerical net, which would hide a fault of the verifier."""
    monkeypatch.setattr(Net, "test", lambda net, claim: None)

    def verify(rule, document):
        try:
            found = outcome(rule, document if isinstance(document, bytes) else json.dumps(document).encode())
        except sl.InputError:
            return set()
        return set() if isinstance(found, sl.InvalidCertificate) else set(found.claims)

    return verify


@pytest.mark.parametrize("name", ["cross", "similar", "aspiration", "erev-roth", "proportional", "fermi"])
def test_every_proved_property_is_verified_as_it_was_checked(name, tmp_path):
    certificate = certificate_of(name)
    certificate.save(tmp_path / "proof.json")
    found = sl.verify(name, tmp_path / "proof.json")
    checked = {claim: result.checked for claim, result in certificate.report.claims.items() if result.checked}
    assert {claim: result.checked for claim, result in found.claims.items()} == checked
    assert found.scope == certificate.report.scope


def test_a_certificate_needs_no_search_and_no_solver(here, monkeypatch):
    source = CUBIC.format(2)
    assert certificate_of(source).report["valid"].checked == "kernel"
    monkeypatch.setattr(Attempts, "attempt", None)
    monkeypatch.setattr(solver, "solve", None)
    assert "valid" in here(rule_of(source), certificate_of(source).to_json())


def test_the_proof_with_z3_survives_when_time_runs_out(monkeypatch):
    run = pool.run

    def hurried(job, deadline, *arguments):
        return run(job, 0 if job == "without_solver" else deadline, *arguments)

    monkeypatch.setattr(pool, "run", hurried)
    rule = rule_of(CUBIC.format(2))
    assert sl.verify(rule, sl.certify(rule, "valid"))["valid"].checked == "kernel+solver"


@pytest.mark.parametrize(
    "options",
    [
        {"actions": 3},
        {"set": {"a": 0.5}},
        {"assume": "a < 1"},
        {"assume": ["n <= 5", "a <= 1"], "environments": "sure"},
    ],
)
def test_a_narrowed_certificate_shows_its_scope(options):
    rule = rule_of(STEP.format(1 if "actions" in options else 2))
    certificate = sl.certify(rule, **options)
    found = sl.verify(rule, certificate.to_json())
    assert (list(found), found.options.keys()) == (list(rule.properties), options.keys())
    assert found.scope == certificate.report.scope != sl.check(rule, "valid", advice=False).scope
    with pytest.raises(sl.InvalidCertificate, match="do not prove valid"):
        sl.verify(rule, certificate.to_json() | {"options": {}})


def test_contradictory_assumptions_do_not_verify():
    document = certificate_of(STEP.format(1)).to_json() | {"options": {"assume": ["a > 2"]}}
    with pytest.raises(sl.InvalidCertificate, match="contradict"):
        sl.verify(rule_of(STEP.format(1)), document)


def test_valid_is_a_premise_of_all_else(here):
    document = certificate_of("cross").to_json()
    del document["properties"]["valid"]
    assert here(sl.load("cross"), document) == set()


def test_valid_is_a_premise_of_lasting_assumptions(here):
    """The theorem about the state is as true of the invalid rule as of the valid one."""
    counting = 'kind = "learning"\nassume = ["t >= 0"]\nB = "{}"\n[update]\nt = "t + 1"'
    valid, invalid = counting.format(1), counting.format(2)
    document = certificate_of(valid).to_json()
    theorems = document["properties"]
    assert certificate_of(invalid).report.assumptions_last.verdict == "not_applicable"
    for kept, verified in (["assumptions_last"], set()), (["valid", "assumptions_last"], {"valid", "assumptions_last"}):
        part = document | {"properties": {name: theorems[name] for name in kept}}
        assert here(rule_of(valid), part) == verified
        assert here(rule_of(invalid), part) == set()


def test_nothing_is_certified_while_valid_is_unknown(monkeypatch):
    """So no certificate is written that `verify` would refuse."""
    run = pool.run

    def doubting(job, deadline, rule, wanted, known, *options):
        yield "valid", (unknown := sl.Result(sl.Verdict.UNKNOWN, ""))
        yield from run(job, deadline, rule, wanted, {"valid": unknown}, *options)

    assert "assumptions_last" in certificate_of("erev-roth").proved
    monkeypatch.setattr(pool, "run", doubting)
    monkeypatch.setattr(certifying, "_without_solver", lambda deadline, rebuilt, result: result)
    certificate = sl.certify("erev-roth", advice=False)
    assert certificate.report.assumptions_last.verdict == "unknown"
    assert certificate.proved == []


@pytest.mark.parametrize("sizes", [{"least": 3}, {"most": 1000}])
def test_every_n_must_be_covered(here, sizes):
    document = certificate_of("cross").to_json()
    document["properties"]["valid"][0] |= sizes
    assert here(sl.load("cross"), document) == set()


def test_a_theorem_for_some_n_cannot_be_offered_for_all(here):
    rule = rule_of(RING.format(3))
    document = sl.certify(rule, "valid", assume="n >= 3").to_json()
    assert here(rule, document) == {"valid"}
    assert here(rule, document | {"options": {}}) == set()


def each_alone(document):
    """So that one claim that fails does not hide another that passes."""
    theorems = [theorem for theorems in document["properties"].values() for theorem in theorems]
    return [document | {"properties": {claim: theorems}} for claim in document["properties"]]


@pytest.mark.parametrize(
    ("source", "other"),
    [*TWINS, ("cross", "similar"), ("similar", "cross"), ("cross", "fermi"), ("proportional", "fermi")],
)
def test_a_certificate_proves_nothing_false_of_another_rule(here, source, other):
    document = certificate_of(source).to_json()
    assert here(rule_of(other), document) == set()
    for part in each_alone(document):
        assert here(rule_of(other), part) <= set(certificate_of(other).proved)


def places(value):
    """Each list or object in the JSON, with each of its keys."""
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from places(value[key])


def damaged(document, chance):
    document = copy.deepcopy(document)
    everywhere = list(places(document))
    holder, key = chance.choice(chance.choice([everywhere, everywhere, list(places(document["properties"]))]))
    old, (donor, its_key) = holder[key], chance.choice(everywhere)
    near = old + chance.choice([-1, 1]) if type(old) is int else "101/100"
    if chance.random() < 0.2:
        del holder[key]
    else:
        odd = chance.choice([None, True, 1.0, -1, [], {}, "", "1/0", "assume", "by_solver", [[]], {"step": 0}])
        holder[key] = chance.choice([near, near, odd, copy.deepcopy(donor[its_key])])
    return document


@pytest.mark.parametrize(("source", "twin"), TWINS)
def test_damage_never_proves_a_false_claim_and_never_crashes(here, source, twin):
    chance, document = random.Random(source + twin), certificate_of(source).to_json()
    rule, other, refused = rule_of(source), rule_of(twin), 0
    for _ in range(40):
        changed = damaged(document, chance)
        found = here(rule, changed)
        refused += not found
        assert found <= set(certificate_of(source).proved)
        assert here(other, changed) <= set(certificate_of(twin).proved)
    assert refused > 20


def test_a_number_put_in_everywhere_does_not_prove_the_false_twin(here):
    text = certificate_of(CUBIC.format(2)).text()
    assert '"2/1"' in text
    assert here(rule_of(CUBIC.format("201/100")), text.replace('"2/1"', '"201/100"').encode()) == set()


def test_a_step_that_takes_for_ever_is_stopped():
    document = certificate_of("cross").to_json()
    first = len(document["terms"])
    document["terms"] += [["variable", [], "t"], ["sign", [first], [1]]]
    document["terms"] += [["and", [place, place]] for place in range(first + 1, first + 80)]
    document["steps"].append(["by_solver", [{"term": first + 80}], 1, 0])
    with pytest.raises(sl.TimeLimit, match="not verified"):
        sl.verify("cross", document, timeout=1)


def test_a_file_over_the_limit_is_not_read(monkeypatch, tmp_path):
    certificate_of("cross").save(tmp_path / "proof.json")
    monkeypatch.setattr(input_limits, "CERTIFICATE_BYTES", 1000)
    with pytest.raises(sl.InputError, match="at most 1,000 bytes"):
        sl.verify("cross", tmp_path / "proof.json")
