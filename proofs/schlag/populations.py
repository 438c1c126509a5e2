"""Whole populations in SymPy: unknown sampling chances, switching probabilities, rates and means.

A rule has the *form (1)* if in each group of three the net flow out of an action is a rate times the payoff gaps, as
`form` in `setting` has it. EIP is the expected rise in the population's average payoff. The identities are:

    (7)    for any imitating rule, EIP adds up each group's net flows times the gaps in the means
    (8)    with the form (1), that is a sum of rates times squares, and so is not negative
    (9)    where one individual plays i and the rest j, it is one net flow times one gap
    §5     with the form (1), the change in each share of an infinite population

A state lists the action of each individual. Each function that yields equations takes one coefficient, whose default
is the right one; the identity's twin passes a wrong one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, permutations, product
from typing import NamedTuple

import sympy as sp

from proofs.steps import Equation, Equations, Identity
from proofs.unknowns import unknown

SIZES = range(3, 6)  # N, the number of individuals
ACTIONS = range(1, 5)
RANGE = f"N = {SIZES[0]} to {SIZES[-1]} and n ≤ {ACTIONS[-1]}"
Switching = Callable[[int, int, int, int], sp.Expr]  # F(i, j, k, r), as in `any_switching`


def pi(i: int) -> sp.Expr:
    return unknown("pi", i)


def sampling(*group: int) -> sp.Expr:
    """P(c → {d, e}) in any symmetric scheme."""
    return unknown("P", *sorted(group))


def rate(i: int, j: int, k: int) -> sp.Expr:
    """The paper's a: the mean, over k's payoffs, of the rate of the multiset {i, j, k}."""
    return unknown("a", *sorted((i, j, k)), k)


def any_switching(i: int, j: int, k: int, r: int) -> sp.Expr:
    """The chance that an imitating rule moves from i to r ≠ i, on sampling j and k."""
    return unknown("F", i, *sorted((j, k)), r) if r in (j, k) else 0


def switching_of_form_1(i: int, j: int, k: int, r: int) -> sp.Expr:
    """The general solution of (1) in expectation: the flows back, and a flow round each triple, are free."""
    if r not in (j, k):
        return 0
    if j == k:  # in the group i, j, j, (1) fixes the flow out of i, given the two flows back
        return 2 * any_switching(j, i, j, i) + rate(i, j, j) * (pi(j) - pi(i))
    third = k if r == j else j  # the sample that is not adopted
    if third == i or i > r:  # a flow back: to the lone action, or among three actions to a lower label
        return any_switching(i, j, k, r)
    # For labels a < b < c, the circulation runs a → b → c → a, and so against the move from a to c.
    direction = -1 if i < third < r else 1
    circulation = direction * unknown("c", *sorted((i, j, k)))
    return any_switching(r, i, third, i) + rate(i, r, third) * (pi(r) - pi(i)) / 2 + circulation


def states() -> Iterator[tuple[int, ...]]:
    """Every state, up to order: individuals differ only in their unknown sampling chances."""
    for size in SIZES:
        yield from combinations_with_replacement(ACTIONS, size)


class Meeting(NamedTuple):
    """An individual who samples two others: the chance of that, and the actions of the three."""

    chance: sp.Expr
    own: int
    first: int
    second: int


def meetings(state: tuple[int, ...]) -> Iterator[Meeting]:
    """Each individual, with each ordered pair that she can sample."""
    for c, d, e in permutations(range(len(state)), 3):
        yield Meeting(sampling(c, d, e), state[c], state[d], state[e])


def improvement(state: tuple[int, ...], F: Switching) -> sp.Expr:
    """N × EIP, as §4 defines it."""
    terms = (P * F(i, j, k, r) * (pi(r) - pi(i)) for P, i, j, k in meetings(state) for r in {j, k} - {i})
    return sp.Add(*terms)


def equation_7(weight: int = 2) -> Equations:
    """(7), for any imitating rule. Each of a group's three members meets it, so a meeting has a third of its term."""
    F = any_switching

    def group(*actions: int) -> sp.Expr:
        """A group's term in (7), where a lone action comes first, and three different ones are in order."""
        i, j, k = sorted(actions, key=lambda action: (actions.count(action), action))
        if j == k:
            return (F(i, j, j, j) - weight * F(j, i, j, i)) * (pi(j) - pi(i))
        pairs = ((i, j, k), (i, k, j), (j, k, i))
        return sum((F(a, b, c, b) - F(b, a, c, a)) * (pi(b) - pi(a)) for a, b, c in pairs)

    for state in states():
        terms = (P * group(*seen) / 3 for P, *seen in meetings(state))
        yield Equation(f"the state {state}", improvement(state, F), sp.Add(*terms))


def equation_8(divisor: int = 2) -> Equations:
    """(8), for any rule of the form (1)."""
    for state in states():
        terms = (P * (pi(j) - pi(i)) ** 2 * rate(i, j, k) / divisor for P, i, j, k in meetings(state))
        yield Equation(f"the state {state}", improvement(state, switching_of_form_1), sp.Add(*terms))


def equation_9(weight: int = 2) -> Equations:
    """(9), where one individual plays action 1 and the rest play action 2."""
    F = any_switching
    for size in SIZES:
        state = (1,) + (2,) * (size - 1)
        # The lone individual's sampling chances add up to 1, which their symbols do not know.
        samples = sp.Add(*(meeting.chance for meeting in meetings(state) if meeting.own == 1))
        right = samples * (F(1, 2, 2, 2) - weight * F(2, 1, 2, 1)) * (pi(2) - pi(1))
        yield Equation(f"the state {state}", improvement(state, F), right)


def dynamic(divisor: int = 2) -> Equations:
    """The first formula of §5. Fewer actions are the case where some shares are 0."""
    change = dict.fromkeys(ACTIONS, sp.Integer(0))
    share = {i: unknown("p", i) for i in ACTIONS}
    for i, j, k in product(ACTIONS, repeat=3):
        for r in {j, k} - {i}:
            moved = share[i] * share[j] * share[k] * switching_of_form_1(i, j, k, r)
            change[r] += moved
            change[i] -= moved
    for i in ACTIONS:
        terms = (
            share[j] * share[k] * (rate(i, k, j) * (pi(i) - pi(k)) + rate(i, j, k) * (pi(i) - pi(j))) / divisor
            for j, k in product(ACTIONS, repeat=2)
        )
        yield Equation(f"action {i}", change[i], share[i] * sp.Add(*terms))


EQUATION_7 = Identity(
    f"(7) in every state, for {RANGE}",
    latex=r"3N\,\mathrm{EIP} = \sum_{i \ne j} p_{ijj} (F^j_{ijj} - 2 F^i_{jij}) (\pi_j - \pi_i)"
    r" + \sum_{i < j,\; k \ne i, j} p_{ijk} (F^j_{ijk} - F^i_{jik}) (\pi_j - \pi_i)",
    equations=equation_7,
    twin=partial(equation_7, weight=1),
)
EQUATION_8 = Identity(
    f"(8) in every state, for {RANGE}",
    latex=r"\mathrm{EIP} = \frac{1}{2N} \sum_{c, d, e} P(c \rightsquigarrow \{d, e\}) (\pi_{s(d)} - \pi_{s(c)})^2"
    r" a^{s(e)}_{s(c) s(d) s(e)}",
    equations=equation_8,
    twin=partial(equation_8, divisor=3),
)
EQUATION_9 = Identity(
    f"(9) for N = {SIZES[0]} to {SIZES[-1]}",
    latex=r"\mathrm{EIP} = \frac{1}{N} (F^j_{ijj} - 2 F^i_{jij}) (\pi_j - \pi_i)",
    equations=equation_9,
    twin=partial(equation_9, weight=1),
)
DYNAMIC = Identity(
    f"The whole dynamic, for n ≤ {ACTIONS[-1]}",
    latex=r"p_i^{t+1} - p_i = p_i \sum_{j, k} \frac{1}{2} p_j p_k"
    r" \left[a^j_{ijk} (\pi_i - \pi_k) + a^k_{ijk} (\pi_i - \pi_j)\right]",
    equations=dynamic,
    twin=partial(dynamic, divisor=1),
)
