from pathlib import Path

import pytest

import symlearn as sl

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules"
CATALOGUE = {
    "PPPPPP": "aspiration cross cross-declining reward-inaction",
    "PPPRRP": "similar similar-general",
    "PPPRRR": "merged",
    "PR--RR": "boltzmann-q bush-mosteller epsilon-greedy erev-roth exp3 policy-gradient pursuit reward-penalty",
    "PPP": "adjusted proportional proportional-of-two stepped",
    "PPR": "fermi imitate-best-average imitate-if-better imitate-the-best",
}
LITERATURE = {
    "PR--RR": "arthur forgetting gradient-with-baseline moving-aspiration multiplicative-weights ucb "
    "win-stay-lose-shift",
    "PPP": "dissatisfaction local-update proportional-observation",
    "PPR": "imitative-logit pairwise-moran",
}


def by_name(table):
    return {name: expected for expected, names in table.items() for name in names.split()}


@pytest.mark.parametrize("name", sl.catalogue())
def test_the_catalogue_is_decided_for_every_n(name, verdicts):
    assert verdicts(name) == by_name(CATALOGUE)[name]


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.toml")), ids=lambda file: file.stem)
def test_rules_from_the_literature_are_decided_for_every_n(file, verdicts):
    assert verdicts(file) == by_name(LITERATURE)[file.stem]
