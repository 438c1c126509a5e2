"""Adds to what is known in a case, and decides what plainly follows from it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from flint import fmpq_mpoly

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.facts import raised, sign_of, times
from symlearn.kernel.terms import ANY, Signs
from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import FALSE, RELATIONS, SIGNS, TRUE, Node, name
from symlearn.prover.reporting.explaining.algebra import conjuncts, key_of_sign
from symlearn.prover.reporting.explaining.cases import Case, facts_of, shows
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.letters import at, replaced
from symlearn.prover.reporting.explaining.writing import factored
from symlearn.records.steps import Deduction, Law
from symlearn.search.budget import Stuck

WORK_OF_A_CASE, WORK_OF_A_FACT = 600, 50


@dataclass(frozen=True, eq=False)
class Situation(Case):
    """A case that can be narrowed, and that remembers what it has decided."""

    _signs: dict[str, Signs] = field(default_factory=dict, init=False)
    _next: dict[tuple[str, Node], Situation] = field(default_factory=dict, init=False)
    _decided: dict[Node, bool | None] = field(default_factory=dict, init=False)

    @cached_property
    def taken(self) -> set[str]:
        return self.draft.unfolding.taken | {action.value for action in self.actions if action.op == "name"}

    @cached_property
    def in_general(self) -> Situation:
        """What is known whatever the case."""
        if not self.conditions:
            return self
        known = tuple(each for each in self.known if each in self.general)
        return Situation(self.draft, (), known, self.actions, general=self.general)

    def deduction(self, *chain: Node | str, grounds: Sequence[Deduction] = (), laws: Sequence[Law] = ()) -> Deduction:
        """The chain is formulas with a relation between each two. A formula that only repeats the last is left out."""
        formulas = [lettered(each, self.taken) for each in chain[::2] if isinstance(each, Node)]
        links = zip(map(str, chain[1::2]), formulas, formulas[1:], strict=False)
        kept = [(relation, right) for relation, left, right in links if relation != "==" or left != right]
        return Deduction(
            (formulas[0], *(right for _, right in kept)),
            tuple(relation for relation, _ in kept),
            self.conditions,
            tuple(dict.fromkeys(grounds)),
            tuple(laws),
        )

    # Knowing more

    def assuming(self, condition: Node) -> Situation:
        if condition != TRUE and ("if", condition) not in self._next:
            conditions = (*self.conditions, *conjuncts(condition))
            self._next["if", condition] = replace(self.knowing(condition), conditions=conditions)
        return self._next.get(("if", condition), self)

    def knowing(self, *formulas: Node) -> Situation:
        """Like `assuming`, for what goes without saying."""
        found, waiting = self, list(formulas)
        while waiting:
            self.draft.spend(WORK_OF_A_FACT)
            formula = replaced(waiting.pop(0), found.values)
            if formula.op == "and":
                waiting[:0] = formula.args
            elif formula.op == "not" and formula.args[0].op != "not":
                waiting.insert(0, opposite(formula.args[0]))
            elif formula not in found.known and formula != TRUE:
                found = found._with(formula)
                if formula.op == "all":
                    waiting += (_instance(formula, action) for action in found.actions)
                elif (opened := self.opened(formula, state=False)) != formula:
                    waiting.append(opened)
            if not waiting:
                waiting += found._only_ways()
        return found

    def with_action(self, action: Node) -> Situation:
        if action not in self.actions and ("with", action) not in self._next:
            instances = {each: _instance(each, action) for each in self.known if each.op == "all"}
            general = self.general.union(*(conjuncts(new) for old, new in instances.items() if old in self.general))
            found = replace(self, actions=(*self.actions, action), general=general)
            self._next["with", action] = found.knowing(*instances.values())
        return self._next.get(("with", action), self)

    def inside(self, loop: Node) -> tuple[Situation, Node]:
        """The situation of one term of a loop over the actions, and that term."""
        loop = lettered(loop, self.taken)
        return self.with_action(name(loop.value)).assuming(loop.args[1]), loop.args[0]

    def opened(self, node: Node, state: bool) -> Node:
        """With the bodies of the author's definitions put in, and perhaps those of her updates and her choice."""
        unfolding = self.draft.unfolding
        while (found := unfolding.opened(node, lambda word: state or not unfolding.is_state(word))) != node:
            node = lettered(found, self.taken)
        return node

    def _with(self, formula: Node) -> Situation:
        solved = _solved(formula)
        if solved is None:
            return replace(self, known=(*self.known, formula))
        values = {replaced(old, solved): replaced(new, solved) for old, new in self.values.items()} | solved
        known = dict.fromkeys(replaced(each, solved) for each in self.known)
        actions = dict.fromkeys(solved.get(action, action) for action in self.actions)
        return replace(self, known=tuple(known), values=values, actions=tuple(actions))

    def _only_ways(self) -> Iterator[Node]:
        """The part of each known disjunction that must hold, since the others cannot."""
        for formula in self.known:
            if formula.op == "or":
                possible = [part for part in formula.args if self.decide(part) is not False]
                if len(possible) == 1 and not self.decide(possible[0]) and possible[0].op == "compare":
                    yield possible[0]

    @cached_property
    def facts(self) -> list[Fact]:
        self.draft.spend(WORK_OF_A_CASE)
        return facts_of(self)

    # Deciding

    def decide(self, condition: Node) -> bool | None:
        """Whether a condition holds, if that follows at a glance: from the facts, added up, and the rule of signs."""
        if condition not in self._decided:
            self._decided[condition] = self._decide(condition)
        return self._decided[condition]

    def _decide(self, condition: Node) -> bool | None:
        if condition in (TRUE, FALSE):
            return condition == TRUE
        if self.algebra.key(condition) in self.keys or condition in self.known:
            return True
        if self.algebra.key(opposite(condition)) in self.keys:
            return False
        if condition.op in ("and", "or"):
            answers, decisive = {*map(self.decide, condition.args)}, condition.op == "or"
            if decisive in answers:
                return decisive
            return None if None in answers else not decisive
        if condition.op != "compare":
            return None
        if condition.value in ("==", "!=") and self._are_apart(*condition.args):
            return condition.value == "!="
        signs, allowed = self.signs(*condition.args), SIGNS[condition.value]
        if signs <= allowed:
            return True
        return False if signs.isdisjoint(allowed) else None

    def _are_apart(self, first: Node, second: Node) -> bool:
        """Whether something known of two actions could not hold of one, as πᵢ < πⱼ could not."""
        if first not in self.actions or second not in self.actions:
            return False
        strict = (each.args for each in self.known if each.op == "compare" and 0 not in SIGNS[each.value])
        return any(replaced(left, {first: second}) == replaced(right, {first: second}) for left, right in strict)

    def sharpened(self, condition: Node) -> Node:
        """p ≤ 0 is p = 0 where p cannot be negative, and y ≠ z is y > z where y ≥ z."""
        if condition.op != "compare":
            return condition
        left, right = condition.args
        return comparison(left, RELATIONS.get(self.signs(left, right) & SIGNS[condition.value], condition.value), right)

    def signs(self, node: Node, less: Node = build.ZERO) -> Signs:
        constant, factors = factored(self.algebra.gap(node, less))
        return reduce(times, (raised(self.signs_of(poly), abs(power)) for poly, power in factors), sign_of(constant))

    def signs_of(self, poly: fmpq_mpoly) -> Signs:
        key = str(poly)
        if key not in self._signs:
            found = ANY
            for sign in (1, -1):
                if shows(self, poly * sign, self.facts, strict=False):
                    found &= {sign} if shows(self, poly * sign, self.facts, strict=True) else {0, sign}
            if key_of_sign(Ratio(poly, self.algebra.one), "!=") in self.keys:
                found -= {0}
            if not found:
                raise Stuck("the case cannot occur")
            self._signs[key] = found
        return self._signs[key]


def _instance(universal: Node, action: Node) -> Node:
    universal = lettered(universal, {str(action), *(part.value for part in action.walk())})
    return build.disjunction(opposite(at(universal, action, 1)), at(universal, action))


def _solved(formula: Node) -> dict[Node, Node] | None:
    """An equation as the value of a letter or an entry. Of two letters, the later in the alphabet gives way."""
    if formula.op != "compare" or formula.value != "==":
        return None
    simple = ("name", "index", "number")
    for old, new in sorted(itertools.permutations(formula.args), key=lambda pair: str(pair[0]), reverse=True):
        if old.op in ("name", "index") and new.op in simple and old not in new.walk():
            return {old: new}
    return None
