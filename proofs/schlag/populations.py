"""Whole populations in SymPy: unknown sampling chances, switching probabilities, rates and means."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, permutations, product
from typing import Any

import sympy as sp

from proofs.steps import Identity

SIZES, ACTIONS = range(3, 6), range(1, 5)
RANGE = f"N = {SIZES[0]} to {SIZES[-1]} and n ≤ {ACTIONS[-1]}"
Equations = Iterator[tuple[str, Any, Any]]
Switching = Callable[[int, int, int, int], Any]


def unknown(name: str, *labels: int) -> Any:
    return sp.Symbol(f"{name}_{''.join(map(str, labels))}")


def pi(i: int) -> Any:
    return unknown("pi", i)


def sampling(*group: int) -> Any:
    """P(c → {d, e}) in any symmetric scheme."""
    return unknown("P", *sorted(group))


def rate(i: int, j: int, k: int) -> Any:
    """The paper's a: the mean, over k's payoffs, of the rate of the multiset {i, j, k}."""
    return unknown("a", *sorted((i, j, k)), k)


def any_switching(i: int, j: int, k: int, r: int) -> Any:
    """The chance that an imitating rule moves from i to r ≠ i, on sampling j and k."""
    return unknown("F", i, *sorted((j, k)), r) if r in (j, k) else 0


def switching_of_form_1(i: int, j: int, k: int, r: int) -> Any:
    """The general solution of (1) in expectation: the flows back, and a flow round each triple, are free."""
    if r not in (j, k):
        return 0
    if j == k:
        return 2 * any_switching(j, i, j, i) + rate(i, j, j) * (pi(j) - pi(i))
    third = j + k - r
    if third == i or i > r:
        return any_switching(i, j, k, r)
    circulation = unknown("c", *sorted((i, j, k))) * (-1 if i < third < r else 1)
    return any_switching(r, i, third, i) + rate(i, r, third) * (pi(r) - pi(i)) / 2 + circulation


def states() -> Iterator[tuple[int, ...]]:
    """Individuals differ only in their unknown sampling chances, so their order does not matter."""
    for size in SIZES:
        yield from combinations_with_replacement(ACTIONS, size)


def meetings(state: tuple[int, ...]) -> Iterator[tuple[Any, int, int, int]]:
    for c, d, e in permutations(range(len(state)), 3):
        yield sampling(c, d, e), state[c], state[d], state[e]


def improvement(state: tuple[int, ...], F: Switching) -> Any:
    """N × EIP, as §4 defines it."""
    terms = (P * F(i, j, k, r) * (pi(r) - pi(i)) for P, i, j, k in meetings(state) for r in {j, k} - {i})
    return sp.Add(*terms)


def equation_7(weight: int = 2) -> Equations:
    F = any_switching

    def group(i: int, j: int, k: int) -> Any:
        if j == k:
            return (F(i, j, j, j) - weight * F(j, i, j, i)) * (pi(j) - pi(i))
        pairs = ((i, j, k), (i, k, j), (j, k, i))
        return sum((F(a, b, c, b) - F(b, a, c, a)) * (pi(b) - pi(a)) for a, b, c in pairs)

    for state in states():
        terms = (P * group(*sorted(sorted(seen), key=seen.count)) / 3 for P, *seen in meetings(state))
        yield f"the state {state}", improvement(state, F), sp.Add(*terms)


def equation_8(divisor: int = 2) -> Equations:
    for state in states():
        terms = (P * (pi(j) - pi(i)) ** 2 * rate(i, j, k) / divisor for P, i, j, k in meetings(state))
        yield f"the state {state}", improvement(state, switching_of_form_1), sp.Add(*terms)


def equation_9(weight: int = 2) -> Equations:
    F = any_switching
    for state in ((1, *[2] * (size - 1)) for size in SIZES):
        samples = sp.Add(*(P for P, i, _, _ in meetings(state) if i == 1))  # which is 1
        right = samples * (F(1, 2, 2, 2) - weight * F(2, 1, 2, 1)) * (pi(2) - pi(1))
        yield f"the state {state}", improvement(state, F), right


def dynamic(divisor: int = 2) -> Equations:
    """The first formula of §5. Fewer actions are the case where some shares are 0."""
    change: Counter[int] = Counter()
    share = {i: unknown("p", i) for i in ACTIONS}
    for i, j, k in product(ACTIONS, repeat=3):
        for r in {j, k} - {i}:
            moved = share[i] * share[j] * share[k] * switching_of_form_1(i, j, k, r)
            change.update({r: moved, i: -moved})
    for i in ACTIONS:
        terms = (
            share[j] * share[k] * (rate(i, k, j) * (pi(i) - pi(k)) + rate(i, j, k) * (pi(i) - pi(j))) / divisor
            for j, k in product(ACTIONS, repeat=2)
        )
        yield f"action {i}", change[i], share[i] * sp.Add(*terms)


EQUATION_7 = Identity(
    f"(7) in every state, for {RANGE}",
    r"3N\,\mathrm{EIP} = \sum_{i \ne j} p_{ijj} (F^j_{ijj} - 2 F^i_{jij}) (\pi_j - \pi_i)"
    r" + \sum_{i < j,\; k \ne i, j} p_{ijk} (F^j_{ijk} - F^i_{jik}) (\pi_j - \pi_i)",
    equation_7,
    partial(equation_7, weight=1),
)
EQUATION_8 = Identity(
    f"(8) in every state, for {RANGE}",
    r"\mathrm{EIP} = \frac{1}{2N} \sum_{c, d, e} P(c \rightsquigarrow \{d, e\}) (\pi_{s(d)} - \pi_{s(c)})^2"
    r" a^{s(e)}_{s(c) s(d) s(e)}",
    equation_8,
    partial(equation_8, divisor=3),
)
EQUATION_9 = Identity(
    f"(9) for N = {SIZES[0]} to {SIZES[-1]}",
    r"\mathrm{EIP} = \frac{1}{N} (F^j_{ijj} - 2 F^i_{jij}) (\pi_j - \pi_i)",
    equation_9,
    partial(equation_9, weight=1),
)
DYNAMIC = Identity(
    f"The whole dynamic, for n ≤ {ACTIONS[-1]}",
    r"p_i^{t+1} - p_i = p_i \sum_{j, k} \frac{1}{2} p_j p_k"
    r" \left[a^j_{ijk} (\pi_i - \pi_k) + a^k_{ijk} (\pi_i - \pi_j)\right]",
    dynamic,
    partial(dynamic, divisor=1),
)
