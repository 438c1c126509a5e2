"""The answers of `region`: a sweep for the property, and then, if asked, one for the best members.

A member is *best* if it dominates every member of the region. That is a region too: of the claim that the rule
dominates a *rival*, a copy of it with parameters of its own, for all of those that lie in the first region.
"""

import contextlib
from collections.abc import Iterator, Sequence

from symlearn.checks.regions.branches import V
from symlearn.checks.regions.checking import DOMINATES
from symlearn.checks.regions.joint import Joint
from symlearn.checks.regions.line import Line
from symlearn.checks.regions.spaces import P, Space
from symlearn.checks.regions.sweep import Swept, sweep
from symlearn.checks.regions.writing import written_intervals
from symlearn.core.reals import Unsure
from symlearn.language.syntax import FALSE
from symlearn.records.regions import Best, JointRegion, Region
from symlearn.records.scopes import scope_text
from symlearn.rules import pairs
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule
from symlearn.search.budget import OutOfWork


def regions(
    rule: Rule, parameter: str, claim: str, patience: float, best: bool = False, persist: bool = True
) -> Iterator[Region]:
    """What is known so far, after each round. With `persist`, it goes on for as long as more work may help."""
    for swept, top in _findings(rule, Line(parameter), claim, patience, best, persist):
        holds_on, unknown_on = written_intervals(swept.inside), written_intervals(swept.open)
        yield Region(rule, parameter, claim, scope_text(rule), holds_on, unknown_on, top)


def joint_regions(
    rule: Rule, parameters: Sequence[str], claim: str, patience: float, best: bool = False
) -> Iterator[JointRegion]:
    """The same for several parameters. If the sets grow too tangled to work with, the last answer stands."""
    space = Joint(parameters)
    with contextlib.suppress(OutOfWork, Unsure):
        for swept, top in _findings(rule, space, claim, patience, best, persist=True):
            holds_if, unknown_if = space.condition(swept.inside), space.condition(swept.open)
            yield JointRegion(rule, space.parameters, claim, scope_text(rule), holds_if, unknown_if, top)


def _findings(
    rule: Rule, space: Space[V, P], claim: str, patience: float, best: bool, persist: bool
) -> Iterator[tuple[Swept[V], Best | None]]:
    """No member is known to be best while the region is open, since any open value might be a better rival."""
    region = None
    for region in sweep([rule], space, claim, patience, space.everything, persist):
        none_yet = Best(FALSE, unknown_if=space.condition(region.inside | region.open)) if best else None
        yield region, none_yet
    if not best or region is None or region.open or not region.inside:
        return
    for top in sweep(_with_rival(rule, space, region.inside), space, DOMINATES, patience, region.inside, persist):
        member = space.only_member(top.inside)
        values = {word: str(value) for word, value in member.items()} if member else None
        yield region, Best(space.condition(top.inside), space.condition(top.open), values)


def _with_rival(rule: Rule, space: Space[V, P], region: V) -> tuple[Rule, Rule]:
    """The rule and its rival. They share the parameters that are not varied."""
    any_member = narrowed(rule, assume=[str(space.condition(region))])
    rival, _names = pairs.with_own(any_member, space.parameters, rule)
    return pairs.on_common_ground(rule, rival)
