"""What is known in one case of an explanation, and what plainly follows from it."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce

from flint import fmpq_mpoly

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.facts import raised, sign_of, times
from symlearn.kernel.terms import ANY, Signs
from symlearn.language import build
from symlearn.language.syntax import FALSE, RELATIONS, SIGNS, TRUE, Node, index, name, number
from symlearn.prover.reporting.explaining import combinations
from symlearn.prover.reporting.explaining.algebra import Algebra, conjuncts, places
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.letters import at, lettered, replaced
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.reporting.explaining.writing import factored
from symlearn.records.steps import Deduction, Law
from symlearn.search.budget import OutOfWork, Stuck

WORK_OF_A_CASE, WORK_OF_A_FACT = 600, 50  # work is counted in steps of the simplex method
MOST_SUMMED = 5  # actions whose probabilities are added up, in every combination


class Desk:
    """What all the cases of one explanation share."""

    def __init__(self, unfolding: Unfolding, work: int) -> None:
        self.unfolding, self.rule = unfolding, unfolding.subject.rule
        self.size = number(self.rule.actions) if self.rule.actions else name("n")
        # That a strategy which the author gave sums to 1 is the one claim that is not about a response.
        is_in_question = self.rule.model.holds.is_given and not unfolding.obligation.variables
        self.algebra = Algebra(set() if is_in_question else self.rule.distributions | {"p"}, self.size)
        self.covers: list[tuple[tuple[Node, ...], Node]] = []  # under these conditions, some case of a split holds
        self.work_left = work
        self.difference = cache(self._difference)

    def _difference(self, greater: Node, lesser: Node) -> tuple[Node, Ratio]:
        return build.sub(greater, lesser), self.algebra.gap(greater, lesser)

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise OutOfWork("no short explanation was found")


def opposite(condition: Node) -> Node:
    """The negation, pushed inward."""
    if condition.op in ("and", "or"):
        join = build.disjunction if condition.op == "and" else build.conjunction
        return join(*map(opposite, condition.args))
    if condition.op in ("all", "any"):
        kind = "any" if condition.op == "all" else "all"
        return Node(kind, (opposite(condition.args[0]), condition.args[1]), condition.value)
    return condition.args[0] if condition.op == "not" else build.negation(condition)


def mirrored(relation: str) -> str:
    return relation.translate(str.maketrans("<>", "><"))


def comparison(left: Node, relation: str, right: Node) -> Node:
    return Node("compare", (left, right), relation)


@dataclass(frozen=True, eq=False)
class Situation:
    desk: Desk
    conditions: tuple[Node, ...] = ()  # of the case, which a reader is told
    known: tuple[Node, ...] = ()  # those, the premise and the scope, in pieces
    actions: tuple[Node, ...] = ()  # the letters and labels that are in play
    values: dict[Node, Node] = field(default_factory=dict)  # what equations allow to be put for a letter or an entry
    general: frozenset[Node] = frozenset()  # the part of what is known that rests on no condition
    _signs: dict[str, Signs] = field(default_factory=dict, init=False)
    _next: dict[tuple[str, Node], Situation] = field(default_factory=dict, init=False)
    _decided: dict[Node, bool | None] = field(default_factory=dict, init=False)

    @property
    def algebra(self) -> Algebra:
        return self.desk.algebra

    @cached_property
    def taken(self) -> set[str]:
        return self.desk.unfolding.taken | {action.value for action in self.actions if action.op == "name"}

    @cached_property
    def in_general(self) -> Situation:
        """What is known whatever the case."""
        known = tuple(each for each in self.known if each in self.general)
        return Situation(self.desk, (), known, self.actions, general=self.general) if self.conditions else self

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
            self.desk.spend(WORK_OF_A_FACT)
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
        unfolding = self.desk.unfolding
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

    # Facts

    @cached_property
    def facts(self) -> list[Fact]:
        self.desk.spend(WORK_OF_A_CASE)
        stated = [each for formula in self.known if formula.op == "compare" for each in self._facts_of(formula)]
        found = [fact for fact, bottom in stated if bottom.is_one()]
        found += self._on_totals(found)
        for fact, bottom in stated:  # a ≤ 1/n is 1 − a n ≥ 0
            for sign in () if bottom.is_one() else (1, -1):
                if self._shows(bottom * sign, found, strict=True):
                    poly = fact.poly * sign
                    found.append(replace(fact, poly=poly, written=self.algebra.multiplied_out(poly)))
        return found

    def _facts_of(self, formula: Node) -> Iterator[tuple[Fact, fmpq_mpoly]]:
        """What a comparison says of its numerator, each with the denominator."""
        left, right = formula.args
        signs = SIGNS[formula.value]
        if self.algebra.key(comparison(left, "!=", right)) in self.keys:
            signs -= {0}
        is_general = formula in self.general and signs == SIGNS[formula.value]
        for greater, lesser, way in ((left, right, 1), (right, left, -1)):
            if not signs or not signs <= {0, way}:
                continue
            gap, value = self.desk.difference(greater, lesser)
            sides, relation = (left, right), RELATIONS[signs]
            if left.op == "number":
                sides, relation = (right, left), mirrored(relation)
            laws = (Law.STANDING,) if gap.op in ("name", "index") and formula not in self.conditions else ()
            ground = Deduction(sides, (relation,), () if is_general else self.conditions, laws=laws)
            if not value.top.is_constant():
                yield Fact(value.top, 0 not in signs, gap, ground), value.bottom
            deep = self.algebra.gap(greater, lesser, deep=any(part.op == "sum" for part in gap.walk()))
            if deep != value and not deep.top.is_constant():
                yield Fact(deep.top, 0 not in signs, self.algebra.multiplied_out(deep.top), ground), deep.bottom

    def _on_totals(self, others: list[Fact]) -> Iterator[Fact]:
        """The probabilities of different actions add up to at most 1, and to less if there is a further action."""
        vectors = self._distributions()
        if not vectors:
            return
        apart = {frozenset(pair) for pair in itertools.combinations(self.actions, 2) if self._differ(*pair, others)}
        for count in range(1, min(len(self.actions), MOST_SUMMED) + 1):
            is_room = self._is_positive(self.desk.size, number(count), others)
            for actions in itertools.combinations(self.actions, count):
                if not all(frozenset(pair) in apart for pair in itertools.combinations(actions, 2)):
                    continue
                has_other = is_room or any(all(frozenset((a, b)) in apart for b in actions) for a in self.actions)
                for vector in vectors:  # a further action's probability is positive, but its share may be 0
                    yield from self._at_most_one(vector, actions, is_strict=has_other and vector == "sigma")

    def _distributions(self) -> list[str]:
        """The vectors of unknown probabilities or shares that the claim may read."""
        rule, source = self.desk.rule, self.desk.unfolding.subject.observes
        found = []
        if "sigma" in rule.distributions and not rule.model.holds.pinned:
            found.append("sigma")
        if source.means or (source.peers and "p" in self.desk.unfolding.obligation.reads):
            found.append("p")
        return found

    def _at_most_one(self, vector: str, actions: Sequence[Node], is_strict: bool) -> Iterator[Fact]:
        """That the vector's entries at these actions add up to at most 1, unless they are known numbers."""
        shares = tuple(self.values.get(index(vector, action), index(vector, action)) for action in actions)
        total = Node("add", shares) if len(shares) > 1 else shares[0]
        gap, value = self.desk.difference(build.ONE, total)
        conditions = self.conditions if len(shares) > 1 or self.values else ()
        ground = Deduction((total, build.ONE), ("<" if is_strict else "<=",), conditions)
        if gap.op != "number":
            yield Fact(value.top, is_strict, gap, ground)

    def _differ(self, first: Node, second: Node, facts: list[Fact]) -> bool:
        if first == second or self.algebra.key(comparison(first, "!=", second)) in self.keys:
            return first != second
        return any(self._is_positive(*pair, facts) for pair in ((first, second), (second, first)))

    def _is_positive(self, greater: Node, lesser: Node, facts: list[Fact]) -> bool:
        return self._shows(self.algebra.gap(greater, lesser).top, facts, strict=True)

    def _shows(self, poly: fmpq_mpoly, facts: list[Fact], strict: bool) -> bool:
        if poly.is_constant():
            return bool(poly.leading_coefficient() > 0) if not poly.is_zero() else not strict
        facts = linked(poly, facts)
        return bool(facts) and combinations.linear(poly, facts, strict, self.desk.spend) is not None

    @cached_property
    def keys(self) -> set[Hashable]:
        return {self.algebra.key(formula) for formula in self.known if formula.op != "all"}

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
            return decisive if decisive in answers else None if None in answers else not decisive
        if condition.op != "compare":
            return None
        if condition.value in ("==", "!=") and self._are_apart(*condition.args):
            return condition.value == "!="
        signs, allowed = self.signs(*condition.args), SIGNS[condition.value]
        return True if signs <= allowed else False if signs.isdisjoint(allowed) else None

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
                if self._shows(poly * sign, self.facts, strict=False):
                    found &= {sign} if self._shows(poly * sign, self.facts, strict=True) else {0, sign}
            if ("!=", str(poly / poly.leading_coefficient()), "1") in self.keys:
                found -= {0}
            if not found:
                raise Stuck("the case cannot occur")
            self._signs[key] = found
        return self._signs[key]


def linked(poly: fmpq_mpoly, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that share an atom with the polynomial, directly or through one another."""
    atoms, count = {*places(poly)}, -1
    while count < len(atoms):
        count = len(atoms)
        atoms = atoms.union(*(fact.atoms for fact in facts if not atoms.isdisjoint(fact.atoms)))
    return [fact for fact in facts if fact.atoms <= atoms]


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
