"""Describes a branch of an obligation for a reader: its conditions, the value compared, and each factor's sign."""

import itertools
from collections.abc import Iterator

from symlearn.core.deciding import is_rational
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.interpreter import Interpreter, Scope, Value
from symlearn.language.syntax import RELATIONS, SIGNS, Node, name, number
from symlearn.prover.facts import sign_of
from symlearn.prover.obligation import Obligation
from symlearn.prover.readback import Readback
from symlearn.prover.stage import Stage
from symlearn.prover.terms import ANY, Action, Signs, element_of, flipped
from symlearn.results import Branch, Sign


def _letter(stage: Stage, letter: str) -> Node:
    """A claim's variable, marked with # where the rule has a name of its own that is spelt the same."""
    rule = stage.theory.rule
    return name("#" * (letter in rule.parameters or letter in rule.state) + letter)


def reader(stage: Stage, obligation: Obligation, scope: Scope) -> Readback:
    taken = {*obligation.variables, *stage.theory.rule.parameters, *stage.theory.rule.state, "n", "p"}
    names = {str(element_of(scope[letter])): _letter(stage, letter) for letter in reversed(obligation.actions.split())}
    for action in stage.world.actions:
        if isinstance(action, Action) and action.key not in names:
            names[action.key] = name(fresh("ijklm", {*taken, *map(str, names.values())}))
    names |= {f"#{x}": _letter(stage, x) for x in obligation.payoffs.split()}
    return Readback(stage.world, names, taken)


def described(stage: Stage, obligation: Obligation, scope: Scope) -> Iterator[Branch]:
    """The two sides' difference or, where the claim is a function, the values that it chose to show."""
    world = stage.world
    if not obligation.applies(scope, world):
        return
    last = [("", *comparison) for comparison in _difference(stage, obligation, scope)]
    read = reader(stage, obligation, scope)
    chosen = [d for d in world.knowledge.frames[0].decisions if not all(d in start.decisions for start in stage.starts)]
    conditions = (*_pattern(stage, obligation, scope, read), *map(read.condition, chosen))
    size = world.layout.least if world.layout.is_exact and not stage.theory.is_local else None
    for title, value, signs in [part for show in scope["shown"] for part in show()] or last:
        factors: tuple[Sign, ...] = ()
        if signs != ANY and is_rational(value):
            signs = sign_of(value)
        elif signs != ANY:
            signs = world.knowledge.term_signs(world.ring.term(value)) & signs or signs
            factors = tuple(_factor_signs(read, value))
        yield Branch(conditions, read.formula(value), RELATIONS.get(signs, ""), factors, title, size)


def _difference(stage: Stage, obligation: Obligation, scope: Scope) -> list[tuple[Value, Signs]]:
    claim = obligation.tree
    if claim is None or claim.op != "compare":
        return []
    gap = Interpreter(obligation.meanings).compile(Node("add", (claim.args[0], Node("neg", claim.args[1:]))))
    return [(gap(scope, stage.world), SIGNS[claim.value])]


def _factor_signs(read: Readback, value: Value) -> Iterator[Sign]:
    world = read.world
    facts, term = world.knowledge.frames[0], world.ring.term(value)
    for poly, _ in (*world.ring.factors(term.top)[1], *world.ring.factors(term.bottom)[1]):
        signs: Signs = world.knowledge.signs(poly)
        node, way = read.up_to_sign(world.ring.whole(poly.raw))
        by = "the solver" if poly in facts.solved else "algebra"
        if signs != ANY:
            decided = any(poly is other for other, _ in facts.decisions)
            yield Sign(node, RELATIONS[signs if way > 0 else flipped(signs)], "assumption" if decided else by)


def _pattern(stage: Stage, obligation: Obligation, scope: Scope, read: Readback) -> Iterator[Node]:
    """Which of the claim's actions coincide or are labels, and which payoffs are at an end."""
    labels, own = stage.world.layout.labels, []
    for letter in obligation.actions.split():
        written, same = _letter(stage, letter), read.action(element_of(scope[letter]))
        if same != written:
            yield build.compare("==", written, same)
        else:
            own.append(written)
            yield from [build.compare(">", written, number(labels))] * bool(labels)
    yield from (build.compare("!=", a, b) for a, b in itertools.combinations(own, 2))
    for x in obligation.payoffs.split():
        if scope[x] is scope["lo"] or scope[x] is scope["hi"]:
            yield build.compare("==", _letter(stage, x), read.formula(scope[x]))
