"""Every check of the papers comes out as stated, and every one of its steps can fail."""

import pytest

from proofs import CLAIMS
from proofs.claims import Status
from proofs.steps import Verdicts

# A step that claims share is tested once, and named for the first of them.
FIRST_USE = {step: f"{claim.id}-{place}" for claim in reversed(CLAIMS) for place, step in enumerate(claim.steps, 1)}
every_step = pytest.mark.parametrize("step", FIRST_USE, ids=FIRST_USE.values())


@every_step
def test_step_comes_out_as_stated(step):
    outcome = step.run()
    assert outcome.ok is True, f"{step.title}: {outcome.summary}"


@every_step
def test_falsified_twin_is_rejected_and_not_merely_undecided(step):
    outcome = step.falsified().run()
    assert outcome.ok is False, f"{step.title}: {outcome.summary}"


def test_every_numbered_equation_has_one_check():
    ids = [claim.id for claim in CLAIMS]
    numbered = {f"schlag.equation{k}" for k in range(1, 17)} | {f"bms.equation{k}" for k in range(1, 5)}
    assert len(ids) == len(set(ids))
    assert numbered <= set(ids)


def test_wrong_claims_show_both_halves():
    for claim in CLAIMS:
        assert claim.proof, claim.id
        assert claim.status == Status.HOLDS or (claim.against and claim.correction), claim.id


def test_only_examples_go_through_the_checker():
    users = [claim for claim in CLAIMS if any(isinstance(step, Verdicts) for step in claim.steps)]
    assert users
    assert all(".example" in claim.id and "checker" in claim.method for claim in users)
