"""The conditions under which an imitating rule with three or more samples is improving.

EIP on a group sums, over each two members, the expected net flow between them times the gap in their means. So it is
enough that the net flow is the payoff gap times a rate that only the other members' draws affect, and that the rate is
not negative on average. Failing that, the whole group is taken at once, where that is affordable.
"""

import itertools
from collections.abc import Iterator
from functools import cache

from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds
from symlearn.checks.imitation.cases import as_sampled, in_group, with_the_pair_apart
from symlearn.checks.imitation.groups import ARRANGED, MOST_AVERAGED, Group, groups_of
from symlearn.checks.imitation.notation import FALLS
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.rules.responses import call, expectation

BY_PAIRS = citing("ours.pair_gains", "EIP on a group sums each pair's expected net flow times the gap in their means")


def _sufficient(group: Group, obligation: Obligation, failure: str) -> Condition:
    return Condition(obligation, failure, in_group(group.source.actions), necessary=False)


@cache
def proportional(group: Group) -> Condition:
    claim = f"{group.net('x', 'y')} == {group.rate} * (y - x)"
    obligation = group.about_a_pair(
        "the net flow between two members is proportional to their payoff gap", claim, "x y"
    )
    return _sufficient(group, obligation, "the net flow is not proportional to the payoff gap")


@cache
def _by_a_rate(group: Group) -> Argument:
    not_negative = group.about_a_pair("its rate is not negative", f"{group.rate} >= 0", "")
    return [BY_PAIRS, proportional(group), _sufficient(group, not_negative, "the net flow goes to the worse action")]


@cache
def _by_a_mean_rate(group: Group) -> Argument:
    """Two draws from one action can give a square, so a rate that is sometimes negative may never be so on average."""
    claim = f"{expectation(group.rate, group.others)} >= 0"
    actions = " ".join(group.source.actions)
    obligation = group.about("its rate is not negative on average", claim, actions, given="i != j")
    return [BY_PAIRS, proportional(group), Condition(obligation, FALLS, with_the_pair_apart, necessary=False)]


@cache
def _with_sure_payoffs(group: Group) -> Argument:
    claim = f"{group.net('x', 'y')} * (y - x) >= 0"
    title = "the net flow between two members goes to the better paid"
    possible = " and ".join(group.source.paid_alike) if group.reads_actions else ""
    obligation = group.about_a_pair(title, claim, "x y", possible)
    return [BY_PAIRS, _sufficient(group, obligation, FALLS)]


def _gain(group: Group, mean_of: str) -> str:
    """What the group gains after one draw. `mean_of` gives a member's mean, from her `action` and `payoff`."""
    draws, terms = group.source.draws, []
    for first, second in itertools.combinations(draws, 2):
        gap = f"{mean_of.format(**second._asdict())} - {mean_of.format(**first._asdict())}"
        net = call("net", [first, second, *(draw for draw in draws if draw not in (first, second))])
        terms.append(f"({net} * ({gap}) if {first.action} != {second.action} else 0)")
    return " + ".join(terms)


@cache
def _by_means(group: Group) -> Route:
    source = group.source
    sure_gain = group.about(
        "EIP is not negative with sure payoffs",
        f"{_gain(group, '{payoff}')} >= 0",
        " ".join(source.actions),
        " ".join(source.payoffs),
        given=" and ".join(source.paid_alike),
    )
    cited = citing(
        "ours.group_by_means", "so EIP on the group is what it would be if each action paid its mean for sure"
    )
    return group.affine_in_each_payoff, cited, sure_gain


@cache
def _on_the_whole_group(group: Group, binary: bool) -> Argument:
    claim = f"{expectation(_gain(group, 'pi[{action}]'), group.source.draws)} >= 0"
    actions = " ".join(group.source.actions)
    obligation = group.about(
        "EIP is not negative on any group", claim, actions, given=group.side_by_side, costly=True, theorem=ARRANGED
    )
    # A variable for a binary payoff cannot stand for its mean.
    return [BY_PAIRS, Condition(obligation, FALLS, as_sampled, [] if binary else [_by_means(group)])]


def _arguments(prover: Prover) -> Iterator[Argument]:
    subject = prover.subject
    groups = groups_of(subject)
    yield from map(_with_sure_payoffs if subject.environments.riskless else _by_a_rate, groups)
    is_affordable = subject.observes.peers <= MOST_AVERAGED
    if not subject.environments.riskless:
        yield _by_a_mean_rate(groups[-1] if is_affordable else groups[0])
    if is_affordable:
        yield _on_the_whole_group(groups[-1], subject.environments.ends_only)


def argument(prover: Prover) -> Argument:
    """EIP ≥ 0 on every group, for a rule that imitates."""
    return first_that_holds(prover, "improving", _arguments(prover))
