"""Work is counted, so answers do not depend on the run, and more of it is spent on what is unknown."""

import json
import os
import subprocess
import sys

import pytest

import symlearn as sl
from symlearn.checks import comparison
from symlearn.checks.regions import answers
from symlearn.claims.reading import Claim
from symlearn.claims.settling import settle
from symlearn.core.exact import Allowance, Exact
from symlearn.core.reals import Unsure
from symlearn.prover.attempts import Attempts
from symlearn.records.steps import Detail
from symlearn.run import jobs
from symlearn.run.checking import FIRST_PAUSE


def checked(hash_seed, *arguments):
    command = [sys.executable, "-m", "symlearn", "check", "--json", *arguments]
    output = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PYTHONHASHSEED": hash_seed})
    return sorted(output.stdout.splitlines())


def test_answers_do_not_depend_on_the_hash_seed_or_on_what_a_worker_did_before():
    rules = ["erev-roth", "reward-penalty", "imitate-if-better"]
    first = checked("1", *rules, "--jobs", "1")
    assert len([json.loads(line) for line in first]) == len(rules)
    assert checked("2", *reversed(rules), "--jobs", "3") == first


def test_loops_stop_when_their_allowance_is_spent():
    domain = Exact(10, allowance=Allowance(15))
    assert domain.loop("sum", lambda k: k) == 55
    with pytest.raises(Unsure):
        domain.loop("sum", lambda k: k)


@pytest.fixture
def hard(monkeypatch):
    """Every attempt at a proof runs out of work at first."""
    real = Attempts.attempt

    def attempt(self, *arguments, **options):
        if self.patience >= 4:
            return real(self, *arguments, **options)
        self.starved = True
        self.worlds.work += FIRST_PAUSE // 4
        self.worlds.pause_if_due()
        return False

    monkeypatch.setattr(Attempts, "attempt", attempt)


def test_a_refutation_does_not_wait_for_a_hard_proof_and_the_proof_comes_in_the_end(hard):
    rule = sl.LearningRule(own="sigma[i] + (1 - sigma[i]) * x^2", other="sigma[i] * (1 - x^2)")
    answers = jobs.check(rule, ["valid", "unbiased"], {}, Detail.STEPS, True)
    assert next(answers)[0] == "unbiased"
    later = list(answers)
    assert [result.verdict for name, result in later if name == "valid"] == ["unknown", "proved"]
    assert dict(later)["unbiased"].bias.curvature


def test_an_unknown_claim_is_reported_and_then_tried_again(hard):
    claim = Claim("sigma[i] < 1", "", "i", "", (), {})
    results = settle(sl.LearningRule(B=1), claim, 1, Detail.STEPS)
    assert [result.verdict for result in results] == ["unknown", "proved"]


def test_an_unknown_comparison_is_tried_again(hard):
    answers = comparison.dominance(sl.LearningRule(B=1), sl.LearningRule(B="1/2"), 1, Detail.STEPS)
    assert [result.verdict for claim, result in answers if claim == "first_dominates"] == ["unknown", "proved"]


def test_an_unknown_interval_is_tried_again(hard):
    *_, last = answers.regions(sl.LearningRule(B="a", parameters=["a"]), "a", "valid", 1)
    assert (list(map(str, last.holds_on)), last.unknown_on) == (["[0, 1]"], ())


def test_advice_is_given_with_many_actions():
    assert sl.check(sl.LearningRule(B="a", parameters=["a"], actions=200))["valid"].suggestion == ("0 <= a <= 1",)
