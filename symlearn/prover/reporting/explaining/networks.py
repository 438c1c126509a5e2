"""Explains the obligations about all the flows at once, whose generated claims are too long to read."""

from __future__ import annotations

import itertools
from dataclasses import replace

from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.reporting.explaining.arguing import argued, in_cases
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.faults import unless_stuck
from symlearn.prover.reporting.explaining.openings import Opening
from symlearn.prover.reporting.explaining.rewriting import shortest
from symlearn.prover.reporting.explaining.settling import settled, settled_condition
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.illustrations import Illustrated
from symlearn.records.steps import OURS, Deduction, Role, SquarePart
from symlearn.search.budget import Stuck


def links(start: Situation) -> list[Deduction]:
    """Positive flows that connect all actions: a tree of them if all have numbers, or else those of one label."""
    unfolding = start.draft.unfolding

    def linked(situation: Situation, first: Node, second: Node) -> list[Deduction] | None:
        flows = Node("call", (first, second), OURS + "S")
        return unless_stuck(lambda: argued(situation, comparison(flows, ">", build.ZERO)))

    if size := unfolding.obligation.numbered:
        reached, found = [1], []
        for action in reached:  # the list grows as it is read
            for other in sorted({*range(1, size + 1)} - {*reached}):
                if deductions := linked(start, number(action), number(other)):
                    reached.append(other)
                    found += deductions
        if len(reached) == size:
            return found
    else:
        other = name(unfolding.letters["i"])
        for hub in (action for action in start.actions if action.op == "number"):
            if deductions := linked(start.assuming(comparison(other, "!=", hub)), hub, other):
                return deductions
    raise Stuck("no flows were found that plainly connect all actions")


def squares(obligation: Illustrated, start: Situation) -> list[Deduction]:
    """The weights S(a, b) that an elimination starts from, and then each pivot and form."""
    unfolding, found, worked_out = start.draft.unfolding, [], set[str]()
    above = ">" if obligation.is_strict else ">="
    has_a_pool = comparison(start.draft.size, ">", number(unfolding.subject.labels.largest))
    for when, illustrations in itertools.groupby(obligation.illustrations, lambda each: each.when):
        condition = settled_condition(start, unfolding.unfolded(unfolding.stated(when)))
        if start.decide(condition) is False:
            continue
        situation = start.assuming(condition)
        for flows in dict.fromkeys(weight.args[0] for weight in obligation.weights):
            is_with_the_pool = flows.op == "sum"  # over the actions that have no label, of which there may be none
            if not is_with_the_pool or situation.decide(has_a_pool):
                found.append(_only(_evaluated(situation, unfolding.stated(flows))))
        for each in illustrations:
            assert isinstance(each.name, SquarePart)
            quantity = unfolding.stated(each.quantity)
            _work_out(situation, quantity, worked_out)
            if each.name.role is Role.FORM:
                deduction = _only(_evaluated(situation, quantity))
            else:
                deduction = _without_middle(_only(argued(situation, comparison(quantity, above, build.ZERO))))
            if deduction.relations[-1:] == (">",):  # later parts divide by this pivot
                pivot = unfolding.unfolded(quantity)
                forms = (settled(situation, form) for form in (pivot, situation.opened(pivot, state=False)))
                situation = situation.knowing(*(comparison(form, "!=", build.ZERO) for form in forms))
            found.append(replace(deduction, part=each.name))
    return found


def _work_out(situation: Situation, formula: Node, done: set[str]) -> None:
    """Simplifies each entry of the elimination once. Written out in full, they would grow fivefold with each row."""
    unfolding = situation.draft.unfolding
    for node in formula.walk():
        if node.op == "call" and node.value.removeprefix(OURS) in unfolding.obligation.definitions.keys() - done:
            done.add(node.value.removeprefix(OURS))
            _work_out(situation, unfolding.abbreviations[node.value].body, done)
            entry = settled(situation, situation.opened(unfolding.unfolded(node), state=False))
            unfolding.shorten(node.value, shortest(Reader(situation), entry))


def _evaluated(situation: Situation, quantity: Node) -> list[Deduction]:
    def attempt(reader: Reader, opening: Opening) -> Deduction:
        opened = settled(reader.situation, reader.situation.opened(opening(quantity), state=False))
        value = min((shortest(reader, each) for each in (opening(quantity), opened)), key=build.size)
        return reader.situation.deduction(quantity, "==", value)

    return in_cases(situation, [quantity], attempt)


def _only(deductions: list[Deduction]) -> Deduction:
    if len(deductions) > 1:
        raise Stuck("an elimination falls into cases")
    return deductions[0]


def _without_middle(deduction: Deduction) -> Deduction:
    """Only the first formula, its last form and its sign."""
    last = max(place for place, relation in enumerate(deduction.relations) if relation == "==")
    formulas = (deduction.sides[0], *deduction.sides[last + 1 :])
    return replace(deduction, sides=formulas, relations=deduction.relations[last:])
