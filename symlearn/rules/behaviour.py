"""Runs a rule's model in any domain: today's strategy, the updates of the state, and the response."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, permutations

from symlearn.errors import InputError
from symlearn.language.interpreter import Domain, Scope, Thunk, Value, Vector, extended, identity, remembered
from symlearn.language.syntax import FORGONE, Node, updated_name
from symlearn.rules.model import Part
from symlearn.rules.rule import Rule

Observation = Sequence[tuple[Value, Value]]  # (action, payoff), one's own first


class Behaviour:
    """A rule at given parameters and in a given state. A variable with one entry per action is a callable.

    Where the rule sees forgone payoffs, `variables` has today's as u. The means that a protocol sees are the domain's.
    """

    def __init__(self, rule: Rule, domain: Domain, variables: Mapping[str, Value]) -> None:
        self.rule, self.model, self.domain = rule, rule.model, domain
        self.scope: Scope = {"n": domain.size} | {name: variables.get(name) for name in (*rule.parameters, *rule.state)}
        for name, formula in rule.values.items():
            value = self.run(formula)
            self.scope[name] = (lambda k, value=value: value) if rule.parameters[name] else value
        if pinned := self.model.holds.pinned:
            self.scope["sigma"] = remembered(lambda k: self.run(pinned[k - 1]))
        if chosen := self.model.holds.chosen:
            self.scope["sigma"] = remembered(lambda k: self.run(chosen, i=k))
        if self.model.observes.means:
            self.scope["pi"] = variables.get("pi") or remembered(partial(domain.mean, lambda payoff: payoff))
        self.forgone = (variables.get(FORGONE),) if self.model.observes.forgone else ()
        self.low, self.high = map(self.run, rule.payoffs)
        self.learn = remembered(self._learn)
        self._letters = (*self.model.observes.letters, self.model.observes.target)

    @property
    def sigma(self) -> Vector:
        """Today's mixed strategy."""
        return self.scope["sigma"]

    def run(self, formula: Node, scope: Scope | None = None, /, **names: Value) -> Value:
        """The value of one of the author's formulas, by default in today's scope."""
        if formula.op == "number":
            return self.domain.number(formula.value)
        scope = scope or self.scope
        try:
            return self.rule.code(formula)(scope | names if names else scope, self.domain)
        except InputError as error:  # it names an action that does not exist
            raise error.under(self.rule.key_of(formula)) from None

    def respond(self, seen: Observation, r: Value) -> Value:
        """The probability of action r tomorrow: L(j, x)(r), or F(i, x, {j, y, k, z}) at r."""
        if not self.model.response.shuffled:
            return self.respond_in_order(*chain(*seen), *self.forgone, r)
        own, *peers = seen
        # Orders that differ only by exchanging equal draws are alike, and each kind has equally many of them.
        keys = [tuple(map(identity, peer)) for peer in peers]
        draws = dict(zip(keys, peers, strict=True))
        orders = dict.fromkeys(permutations(keys))
        first, *others = (self.respond_in_order(*own, *chain(*(draws[key] for key in order)), r) for order in orders)
        return self.domain.divide(sum(others, first), len(orders))

    def respond_at_each(self, seen: Observation, targets: Iterable[Value]) -> list[Value]:
        """The same for several actions. A learner takes in the observation just once."""
        if self.model.holds.mixes:
            return list(map(self.after(seen)["sigma"], targets))
        if self.model.response.shuffled:
            return [self.respond(seen, r) for r in targets]
        observed = tuple(chain(*seen))
        return [self.respond_in_order(*observed, r) for r in targets]

    def respond_in_order(self, *arguments: Value) -> Value:
        """The response's formula, at a value for each of the source's letters and then for its target."""
        if self.model.holds.mixes:
            return self.learn(*arguments[:-1])["sigma"](arguments[-1])
        return self.model.response.code(extended(self.parts, self._letters, arguments), self.domain)

    def after(self, seen: Observation) -> Scope:
        """A learner's scope tomorrow."""
        return self.learn(*chain(*seen), *self.forgone)

    @cached_property
    def parts(self) -> dict[str, Callable[..., Value]]:
        """The parts of the response, as functions in today's scope."""
        parts = {key: self._function(part, self.scope) for key, part in self.model.response.parts.items()}
        if self.model.observes.peers > 2:  # the same call then comes up for many targets and orders
            return {key: remembered(function) for key, function in parts.items()}
        return parts

    def _function(self, part: Part, scope: Scope) -> Callable[..., Value]:
        """One part of the response, as a function of its arguments in this scope."""
        formula, rows, letters, run = part.formula, part.rows, part.arguments, self.run
        if formula:
            return lambda *arguments: run(formula, extended(scope, letters, arguments))
        number = self.domain.number

        def entry(j: int, i: int) -> Value:
            found = rows[j - 1][i - 1]
            return number(found.value) if found.op == "number" else run(found, scope, j=j, i=i)

        return entry

    def _learn(self, *observation: Value) -> Scope:
        """Tomorrow's scope, given a value for each of the source's letters. Its "sigma" is the response L."""
        observed = extended({}, self.model.observes.letters, observation)
        # Today's scope, with the observation and the values of new(…).
        seen = self.scope | {name: observed[letter] for letter, name in self.model.response.names.items()}
        # Updates may read one another, so each is worked out when it is first asked for.
        for name, formula in self.rule.updates.items():
            if self.rule.state[name]:  # it has one entry per action
                seen[updated_name(name)] = remembered(lambda k, formula=formula: self.run(formula, seen, i=k))
            else:
                seen[updated_name(name)] = remembered(partial(self.run, formula, seen))
        tomorrow = dict(self.scope)
        for name in self.rule.updates:
            updated = seen[updated_name(name)]
            tomorrow[name] = updated if self.rule.state[name] else updated()
        names = observed | {"today": self.sigma}
        for key, part in self.model.response.parts.items():
            names[key] = self._function(part, tomorrow if part.after_update else seen)
        response, domain = self.model.response.code, self.domain
        tomorrow["sigma"] = remembered(lambda i: response({**names, "i": i}, domain))
        return tomorrow

    def conditions(self) -> list[Thunk]:
        """What must hold, in this order, for claims to cover this point. One that is undefined does not hold."""
        domain = self.domain
        conditions: list[Thunk] = [partial(self.run, assumption) for assumption in self.rule.assumptions_in_order]
        conditions.append(partial(domain.compare, "<", self.low, self.high))
        if self.model.holds.is_given:
            conditions.append(partial(domain.loop, "all", lambda k: domain.compare(">", self.sigma(k), 0)))
        return conditions

    def in_scope(self) -> bool:
        """Whether claims cover this point. It needs a domain that decides, and may raise `Undefined`."""
        return all(condition() for condition in self.conditions())
