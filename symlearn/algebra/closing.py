"""Finds a short formula for a quantity, and has the prover confirm it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from symlearn.core.reals import Unsure
from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.inline import Formulas, Written, symbol, tree
from symlearn.language.interpreter import Code, Domain, Interpreter, Scope, Undefined, Value, Vector
from symlearn.language.syntax import TRUE, Node, name, number
from symlearn.prover.facts import Facts
from symlearn.prover.layouts import MAX_LABELS, Layout
from symlearn.prover.obligation import Obligation
from symlearn.prover.old_readback import Readback
from symlearn.prover.stage import Stage
from symlearn.prover.strategy import Prover
from symlearn.prover.world import OutOfTime

Cases = list[tuple[tuple[Node, ...], Node]]  # conditions, and the value under them
MAX_CASES = 64
MAX_WEIGHT = 60
SECONDS = 0.5


@dataclass(frozen=True)
class Quantity:
    """A function of some different actions and some payoffs, as code that runs in a theory's scope."""

    code: Code
    actions: str = ""
    payoffs: str = ""

    def equal_to(self, formula: Node) -> Obligation:
        other = Interpreter({}).compile(formula)
        letters = f"{self.actions} {self.payoffs}".split()

        def claim(scope: Scope, domain: Domain) -> bool:
            own = {key: scope[key] for key in ("pi", "p", *letters) if key in scope}
            return domain.compare("==", self.code(scope, domain), other(own | scope["behaviour"].scope, domain))

        different = " and ".join(f"{a} != {b}" for a, b in itertools.combinations(self.actions.split(), 2))
        return Obligation(
            "the closed form equals the definition", claim, self.actions, self.payoffs, different, uses="actions pi p"
        )


def size(formula: Node) -> int:
    return sum(1 for _ in formula.walk())


def names_in_use(prover: Prover) -> list[str]:
    rule = prover.theory.rule
    return [*rule.parameters, *rule.state, "n", "p", "pi", "sigma", "i"]


def is_literal(prover: Prover) -> bool:
    """Whether every action has a label of its own, so that formulas are given action by action."""
    return prover.theory.labels[0] >= (prover.theory.rule.actions or prover.theory.labels[0] + 1)


def written_out(prover: Prover, quantity: Quantity, **given: int) -> Node:
    """The definition with the rule's formulas put in. It is always right, and often long."""
    rule, letters = prover.theory.rule, f"{quantity.actions} {quantity.payoffs}".split()
    different = [build.compare("!=", name(a), name(b)) for a, b in itertools.combinations(quantity.actions.split(), 2)]
    domain = (_Unrolled if is_literal(prover) else Formulas)(rule.actions, [*names_in_use(prover), *letters], different)
    variables = {word: symbol(word, each) for word, each in {**rule.parameters, **rule.state}.items()}
    behaviours = prover.theory.behaviours(domain, variables)
    if "choose" in rule.formulas:
        behaviours[0].scope["sigma"] = symbol("sigma", per_action=True)
    scope = prover.theory.scope(behaviours, symbol("pi", per_action=True)) | {"p": symbol("p", per_action=True)}
    return tree(quantity.code(scope | {letter: symbol(letter) for letter in letters} | given, domain))


class _Unrolled(Formulas):
    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind != "sum":
            return super().loop(kind, body, condition)
        terms = (
            self.branch(condition(k) if condition else True, partial(body, k), lambda: 0)
            for k in range(1, self.size + 1)
        )
        return Written(build.add(*map(tree, terms)))


def proposals(prover: Prover, quantity: Quantity) -> list[Node]:
    """What algebra suggests: the value of one branch, in case it serves for all, and a choice among the branches."""
    labels, rule = prover.theory.labels[0], prover.theory.rule
    labels = min(labels, rule.actions or labels) if labels <= MAX_LABELS or is_literal(prover) else 0
    layout = Layout(labels, 0, rule.actions or max(2, labels + 1), rule.actions, rescaled=False)
    try:
        cases = _joined(
            prover.in_stage(
                layout, min(SECONDS + labels / 10, prover.patience * 4), lambda stage: _cases(prover, stage, quantity)
            )
        )
    except (OutOfTime, Unsure, ZeroDivisionError):
        return []
    if not cases:
        return []
    formula = cases[-1][1]
    for conditions, value in reversed(cases[:-1]):
        formula = build.choice(build.conjunction(*conditions), value, formula)
    untied = [value for conditions, value in cases if not any(part.value == "==" for part in conditions)]
    return list(dict.fromkeys([*untied[: len({*untied}) == 1], formula]))


def _cases(prover: Prover, stage: Stage, quantity: Quantity) -> Cases:
    world, taken = stage.world, [*names_in_use(prover), *quantity.actions.split(), *quantity.payoffs.split()]
    shared = {
        literal
        for start in stage.starts
        for literal in start.decisions
        if all(literal in s.decisions for s in stage.starts)
    }

    def over(letters: list[str], scope: Scope, names: dict[str, Node]) -> Cases:
        if not letters:
            try:
                value = world.ring.term(quantity.code(scope, world))
            except Undefined:  # if this branch can be taken, the proposal will not be confirmed
                return []
            if value.weight() > MAX_WEIGHT + len(world.actions) ** 2:
                raise Unsure("it is too long to be of use")
            return [((), Readback(world, names, taken).formula(value))]
        letter, found = letters[0], []
        for label in world.actions:
            if label not in [scope[other] for other in quantity.actions.split() if other not in letters]:
                inner = over(letters[1:], scope | {letter: label}, names)
                found += [((build.compare("==", name(letter), number(label)), *rest), value) for rest, value in inner]
        if not world.layout.is_exact:
            key = f"k{len(world.knowledge.frames)}"
            world.compared[key], named = {}, names | {key: name(letter)}
            unlabelled = [build.compare(">", name(letter), number(len(world.actions)))] * bool(world.actions)
            for facts, inner in world.branches(
                Facts(), lambda: over(letters[1:], scope | {letter: world.generic(key)}, named)
            ):
                guard = [*unlabelled, *map(Readback(world, named, taken).condition, facts.decisions)]
                found += [((*guard, *rest), value) for rest, value in inner]
        return found

    def run() -> Cases:
        scope = stage.scope(quantity.equal_to(TRUE))
        scope |= {x: world.payoff(world.real(f"#{x}", world.ranges["#draw"])) for x in quantity.payoffs.split()}
        found = over(quantity.actions.split(), scope, {})
        guard = [
            Readback(world, {}, taken).condition(d) for d in world.knowledge.frames[0].decisions if d not in shared
        ]
        return [((*guard, *conditions), value) for conditions, value in found]

    cases: Cases = []
    for start in stage.starts:
        for count, (_, found) in enumerate(world.branches(start.copy(), run)):
            cases += found
            if count > MAX_CASES:
                return []
    return cases


def _joined(cases: Cases) -> Cases:
    """Joins cases that have one value and differ only in the two sides of one condition."""
    for (a, (first, value)), (b, (second, other)) in itertools.combinations(enumerate(cases[:MAX_CASES]), 2):
        only_first, only_second = [c for c in first if c not in second], [c for c in second if c not in first]
        if (
            value == other
            and len(only_first) == len(only_second) == 1
            and build.negation(only_first[0]) == only_second[0]
        ):
            joined = (tuple(c for c in first if c in second), value)
            return _joined([*cases[:a], joined, *cases[a + 1 : b], *cases[b + 1 :]])
    return cases


def confirmed(prover: Prover, quantity: Quantity, candidates: Iterable[Node]) -> Node | None:
    """The first candidate that the prover shows to equal the quantity."""
    patience, prover.patience = prover.patience, min(prover.patience, SECONDS)
    try:
        return next((formula for formula in candidates if prover.prove(quantity.equal_to(formula)) is not None), None)
    except InputError:  # a formula found for larger n names an action that a smaller n lacks
        return None
    finally:
        prover.patience = patience


def closed(prover: Prover, quantity: Quantity, also: Iterable[Node] = ()) -> Node:
    """The shortest formula for a quantity that is certainly right."""
    if is_literal(prover) and quantity.actions:
        return _by_labels(prover, quantity)
    plain = written_out(prover, quantity)
    shorter = sorted(
        (formula for formula in (*also, *proposals(prover, quantity)) if size(formula) < size(plain)), key=size
    )
    return confirmed(prover, quantity, shorter) or plain


def at(quantity: Quantity, **labels: int) -> Quantity:
    return replace(quantity, code=lambda scope, domain: quantity.code(scope | labels, domain), actions="")


def each_label(prover: Prover, quantity: Quantity) -> Iterator[tuple[dict[str, int], Node]]:
    letters = quantity.actions.split()
    for actions in itertools.permutations(range(1, prover.theory.labels[0] + 1), len(letters)):
        labels = dict(zip(letters, actions, strict=True))
        if max(actions) <= (prover.theory.rule.actions or 0):
            yield labels, closed(prover, at(quantity, **labels))


def _by_labels(prover: Prover, quantity: Quantity) -> Node:
    *cases, (_, formula) = each_label(prover, quantity)
    for labels, value in reversed(cases):
        condition = build.conjunction(*(build.compare("==", name(letter), number(k)) for letter, k in labels.items()))
        formula = build.choice(condition, value, formula)
    return formula
