from pathlib import Path

import pytest

import symlearn as sl

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules"
CATALOGUE = {
    "PPPPPP": "aspiration cross cross-declining gradient-ascent peer-comparison reward-inaction",
    "PPPRRP": "similar similar-general",
    "PPPRRR": "merged",
    "PR--RR": "boltzmann-q bush-mosteller epsilon-greedy erev-roth exp3 policy-gradient pursuit reward-penalty "
    "ewa hedge multiplicative-weights regret-matching smooth-fictitious-play",
    # Those of the protocols are Sandholm's comparison: valid, positive correlation, Nash stationarity.
    "PPP": "adjusted proportional proportional-of-two sequential-observation stepped "
    "best-reply bnn replicator-smith smith",
    "PPR": "fermi imitate-best-average imitate-if-better imitate-the-best imitate-the-best-of-four majority "
    "imitation-by-dissatisfaction imitation-of-success imitative-logit pairwise-proportional",
    "PRR": "logit",
}
LITERATURE = {
    "PPPPPP": "prod social-step-size",
    "PR--RR": "arthur forgetting gradient-with-baseline moving-aspiration multiplicative-weights-own-payoff ucb "
    "win-stay-lose-shift best-reply-with-inertia fixed-share hypothetical-reinforcement optimistic-hedge "
    "polynomial-weights regret-matching-plus social-aspiration vicarious-reinforcement",
    "PPP": "dissatisfaction local-update proportional-observation sequential-observation-of-six "
    "bnn-smith-replicator excess-payoff-squared projection tempered-best-response",
    "PPR": "imitative-logit-of-two pairwise-moran best-average-of-three death-birth imitate-the-best-of-six "
    "majority-of-five unanimity fermi-protocol imitate-the-better maynard-smith",
    "PRR": "replicator-mutator",
}


def by_name(table):
    return {name: expected for expected, names in table.items() for name in names.split()}


@pytest.mark.parametrize("name", sl.catalogue())
def test_the_catalogue_is_decided_for_every_n(name, verdicts):
    assert verdicts(name) == by_name(CATALOGUE)[name]


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.toml")), ids=lambda file: file.stem)
def test_rules_from_the_literature_are_decided_for_every_n(file, verdicts):
    assert verdicts(file) == by_name(LITERATURE)[file.stem]
