import pytest

import symlearn as sl

LETTERS = {"proved": "P", "refuted": "R", "not_applicable": "-", "unknown": "?"}


@pytest.fixture
def verdicts():
    """One letter for each decisive property of a rule, after every counterexample has been evaluated again."""

    def letters(rule, **options):
        report = sl.check(rule, advice=False, timeout=120, **options)
        for result in report.values():
            if result.verdict == "refuted":
                assert sl.evaluate(report.rule, result.counterexample.to_json()).gain == result.evaluation.gain
        return "".join(LETTERS[result.verdict] for result in report.decisive.values())

    return letters


@pytest.fixture
def stepping():
    """Cross' rule with another step in place of the payoff."""

    def rule(step, **keys):
        return sl.LearningRule(
            own=f"sigma[i] + ({step}) * (1 - sigma[i])", other=f"sigma[i] - ({step}) * sigma[i]", **keys
        )

    return rule
