"""A name that a claim brings in must not change what the rule's own formulas, or the claim's, mean."""

import pytest

import symlearn as sl


def rule(text):
    return sl.loads(f'kind = "learning"\n{text}')


def is_proved(*arguments, **options):
    """To refuse the name is as good as to refute the claim."""
    try:
        return sl.prove(*arguments, **options).verdict == sl.Verdict.PROVED
    except sl.InputError:
        return False


@pytest.mark.parametrize(("end", "value"), [("lo", 0), ("hi", 1)])
def test_a_rule_keeps_its_definition_that_is_named_like_an_end_of_the_range(end, value):
    halved = rule(f'B = "rate"\n[define]\n{end} = "1/2"\nrate = "{end}"')
    assert not is_proved(f"rate == {value}", halved)
    assert is_proved("rate == 1/2", halved)


def test_a_claim_does_not_redefine_a_part_of_a_definition_of_the_rule():
    halved = rule('B = "rate"\n[define]\nhalf = "1/2"\nrate = "half"')
    assert not is_proved("rate == 1", halved, define={"half": "1"})


@pytest.mark.parametrize(("word", "claim"), [("hi", "hi == 1"), ("n", "n >= 2")])
def test_a_definition_of_a_claim_is_not_ignored(word, claim):
    assert not is_proved(claim, define={word: "0"})


@pytest.mark.parametrize(
    ("head", "claim"),
    [("exp(a)", "exp(0) == 1"), ("max(a, b)", "max(0, 1) == 1"), ("root(a, b)", "root(t - 1, 1) == 1")],
)
def test_an_unknown_function_is_not_taken_for_a_built_in_one(head, claim):
    assert not is_proved(claim, functions=[head])


@pytest.mark.parametrize(
    "options", [{"for_payoffs": "α"}, {"define": {"α": "1"}}, {"parameters": "α", "assume": "α <= 1"}]
)
def test_a_claim_does_not_capture_another_spelling_of_a_parameter(options):
    free = rule('parameters = ["alpha"]\nB = "rate"\n[define]\nrate = "α"')
    assert not is_proved("rate <= 1", free, **options)


@pytest.mark.parametrize("options", [{"functions": ["hi(a)"]}, {"parameters": ["hi[i]"]}])
def test_an_end_of_the_range_that_is_hidden_is_not_read_as_a_number(options):
    with pytest.raises(sl.InputError):
        sl.prove("x <= hi", for_payoffs="x", **options)
