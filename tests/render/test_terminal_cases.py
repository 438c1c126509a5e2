import re

import pytest

import symlearn as sl


@pytest.mark.parametrize("word", ["mean", "f", "pays"])
def test_a_vector_that_is_named_like_a_heading_keeps_its_column(word):
    rule = sl.loads(
        f'kind = "learning"\nchoose = "{word}[i] / sum({word}[k] for k in actions)"\n'
        f'assume = ["all({word}[k] > 0 for k in actions)"]\n[update]\n"{word}[i]" = "{word}[i] + x * (i == j)"'
    )
    found = sl.evaluate(rule, {"state": {word: ["5", "7"]}, "bandit": [{"1/3": "1"}, {"1/2": "1"}]})
    head, first, second = (re.split(r" {3,}", line.strip()) for line in str(found).splitlines()[:3])
    assert head == ["action", f"{word}[i]", "sigma", "pays", "mean", "f"]
    assert (first[1], second[1]) == ("5", "7")
    assert (first[4], second[4]) == ("1/3", "1/2")
