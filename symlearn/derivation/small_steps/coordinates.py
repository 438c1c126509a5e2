"""Writes the state of a rule through its mixed strategy, as the papers do: v[k] = sigma[k] × total.

The Erev-Roth rule keeps a weight v[k] for each action, and plays in proportion to it. Its motion is long in v, and
short in sigma and the total of the weights. A rule that plays in proportion to exp(β v[k]) is treated likewise, with
v[k] = log(sigma[k] × total) / β.

The *old* variables are the rule's own, and the *new* ones are sigma, the total, and the rest of the old. `find` tries
each way to read weights off the state, and keeps one in which the kernel proves the rule's `choose` to be sigma.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from symlearn.derivation.confirming import equality, is_confirmed
from symlearn.derivation.inlining import names_in_use, written_out
from symlearn.derivation.polish.softmax import softmax_of
from symlearn.derivation.quantities import Calculation, Quantity, in_scope_of
from symlearn.derivation.small_steps.declarations import definitions_for
from symlearn.language import build
from symlearn.language.inline import Formulas, Written, fresh, symbol, tree
from symlearn.language.interpreter import Domain, Scope, Value, remembered
from symlearn.language.syntax import Node, index, name
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import read_rule, variable_head
from symlearn.rules.rule import Rule
from symlearn.rules.schema import IDLE_LEARNER, SOURCE_KEYS

Adjustment = Callable[[Scope], Scope]  # changes the old variables, as by putting a parameter to 0


def _unchanged(variables: Scope) -> Scope:
    return variables


@dataclass(frozen=True)
class Coordinates:
    """A subject whose state is sigma, with the weights' total and the rest of the old state as parameters.

    The weight of an action is its entry of `vector`, or exp(scale × that entry).
    """

    prover: Prover  # about the new subject
    rule: Rule  # the old one
    vector: str  # the name of the old state's vector that gives the weights
    total: str  # the name of the new parameter
    scale: Node | None  # a formula in the parameters; None where the entries are the weights themselves

    def variables(self, scope: Scope, domain: Domain) -> Scope:
        """The old variables, from a scope in the new ones."""
        known = scope["behaviour"].scope

        def entry(k: Value) -> Value:
            weight = known["sigma"](k) * known[self.total]
            if self.scale is None:
                return weight
            return domain.divide(domain.function("log", weight), scope["behaviour"].run(self.scale))

        return known | {self.vector: remembered(entry)}

    def translated(self, calculation: Calculation, adjust: Adjustment = _unchanged) -> Calculation:
        """A calculation about the old rule, to run in the new subject. `adjust` may change the old variables."""

        def code(scope: Scope, domain: Domain) -> Value:
            old = Behaviour(self.rule, domain, adjust(self.variables(scope, domain)))
            return calculation.code(in_scope_of(old, scope, calculation.letters), domain)

        return replace(calculation, code=code)

    def in_old_terms(self, formula: Node) -> Node:
        """The formula with the total written out as a sum over the old state."""
        domain = Formulas(None, names_in_use(self.prover))
        entry = symbol(self.vector, per_action=True)

        def weight(k: Value) -> Value:
            return entry(k) if self.scale is None else domain.function("exp", Written(self.scale) * entry(k))

        return build.substitute(formula, {name(self.total): tree(domain.loop("sum", weight))})


def _candidates(prover: Prover, chosen: Node) -> Iterator[Coordinates]:
    """Each way to read weights off the state, if today's strategy reads just one of its vectors."""
    rule = prover.subject.rule
    vectors = [word for word in rule.reads(chosen) if rule.state.get(word)]
    if len(vectors) != 1:
        return
    (vector,) = vectors
    total = fresh(["total"], [*names_in_use(prover), *rule.definitions])
    inner = Prover(Subject((_in_sigma(rule, vector, total),)), prover.patience)
    numbers = [word for word, per_action in rule.parameters.items() if not per_action]
    softmax = softmax_of(prover)
    for scale in [softmax.scale] if softmax else [None, build.ONE, *map(name, numbers)]:
        yield Coordinates(inner, rule, vector, total, scale)


def _in_sigma(rule: Rule, vector: str, total: str) -> Rule:
    """A rule that never moves, and only declares the new variables and the assumptions that carry over to them."""
    variables = {**rule.parameters, **rule.state, total: False}
    assumptions = [assumption for assumption in rule.assumptions if not rule.reads(assumption) & {vector, "sigma"}]
    kept = ("actions", "payoffs", "environments", "set", *SOURCE_KEYS)
    table = {key: rule.table[key] for key in kept if key in rule.table}
    table["parameters"] = [variable_head(word, per_action) for word, per_action in variables.items() if word != vector]
    table["assume"] = [*map(str, assumptions), f"{total} > 0"]
    table["define"] = definitions_for(rule, assumptions)
    return read_rule({**table, **IDLE_LEARNER})


def covers(prover: Prover, found: Coordinates) -> bool:
    """Whether the coordinates range over just the states that the rule allows, no fewer and no more.

    No state is lost if every weight is positive, as an exponential always is. None is added if the rule's assumptions
    on its state hold throughout the new variables.
    """
    positive = Node("compare", (index(found.vector, name("i")), build.ZERO), ">")
    if found.scale is None and prover.prove(Obligation("every weight is positive", positive, "i")) is None:
        return False

    def written(assumption: Node) -> Node:
        calculation = Calculation(lambda scope, domain: scope["behaviour"].run(assumption))
        return written_out(found.prover, found.translated(calculation))

    allowed = build.conjunction(*map(written, found.rule.state_assumptions))
    return found.prover.prove(Obligation("the assumptions hold", allowed)) is not None


def find(prover: Prover, adjust: Adjustment = _unchanged) -> Coordinates | None:
    """Coordinates in which `choose` is proved to be sigma, once the variables have been adjusted."""
    chosen = prover.subject.rule.model.holds.chosen
    if chosen is None:
        return None
    sigma = Quantity(index("sigma", name("i")), "i")
    for candidate in _candidates(prover, chosen):
        choice = written_out(candidate.prover, candidate.translated(sigma.calculation, adjust))
        is_wrong = candidate.prover.sample(equality(sigma, choice), size_count=1, tries=60) is not None
        if not is_wrong and is_confirmed(candidate.prover, sigma, choice):
            return candidate
    return None
