import pytest

import symlearn as sl

ROTATING = "(z / 4 if j == i + 1 or j == i - 2 else 0) if j != k and k != i else 0"
BEYOND_THEOREM_2 = """(x * (1 - x) / 2 * max(z - y, 0) if i == 1 and j == 2 and k == 3 else 0)
    + (y * (1 - y) / 2 * max(x - z, 0) if i == 2 and j == 1 and k == 3 else 0)"""
ON_THREE = {"samples": 2, "actions": 3}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"switch": "y"}, "PPP"),
        ({"switch": "x"}, "PPR"),
        ({"switch": "2 * y"}, "R--"),
        ({"switch": "max(y - x, 0) / (i + j)"}, "PPP"),
        ({"switch": "max(y - x, 0) / 2 + (1/100 if j == 1 else 0)"}, "PPR"),
        ({"switch": "max(y - x, 0) / 2 + (1/100 if j == 1 else 0)", "environments": "sure"}, "PPR"),
        ({"switch": "max(y - x, 0) / 2", "explore": "1 / (10 * n)"}, "PRR"),
        ({"switch": "max(y - x, 0) / 2", "explore": "1 / 100"}, "R--"),
        ({"switch": "max(y - x, 0) / 2", "explore": "1 / (2 * n) if x == 0 else 0", "environments": "sure"}, "PRP"),
        (
            {"switch": "c[i] * c[j] * y", "parameters": ["c[i]"], "assume": ["all(0 <= c[k] <= 1 for k in actions)"]},
            "PPP",
        ),
        ({"samples": 2, "switch": "max(y - x, 0)"}, "R--"),
        ({"samples": 2, "switch": "exp(-z) * max(y - x, 0) / 2"}, "PPP"),
        ({"samples": 2, "switch": "y / 3 + (1/100 if x == 1/3 and y == 2/7 and z == 1/7 else 0)"}, "PPR"),
        ({**ON_THREE, "switch": f"({ROTATING}) + max(y - x, 0) / 4"}, "PPP"),
        ({**ON_THREE, "switch": f"({ROTATING}) + (1 - z^2) * max(y - x, 0) / 4"}, "PPP"),
        ({**ON_THREE, "switch": f"z * ({ROTATING}) + max(y - x, 0) / 4"}, "PPR"),
        ({**ON_THREE, "switch": f"(2 - z) * max(y - x, 0) / 2 + {BEYOND_THEOREM_2}"}, "PPP"),
        ({**ON_THREE, "switch": f"max(y - x, 0) / 100 + {BEYOND_THEOREM_2}"}, "PPR"),
    ],
)
def test_verdicts(keys, expected, verdicts):
    assert verdicts(sl.ImitationRule(**keys)) == expected


def test_the_counterexample_to_imitate_if_better_is_small():
    case = sl.check("imitate-if-better")["improving"].counterexample
    assert (case.actions, case.population) == (2, (1, 2))
    assert sorted(map(len, case.bandit)) == [1, 2]
    assert all(len(text) <= 3 for arm in case.bandit for pair in arm.items() for text in pair)
