"""How a rule responds to what it observes. Every form of rule is lowered here, once, for every domain."""

from collections.abc import Mapping, Sequence
from functools import partial

from symlearn.errors import InputError
from symlearn.language.interpreter import Domain, Scope, Thunk, Value, Vector, remembered
from symlearn.language.syntax import Node
from symlearn.rules.rule import Rule

Observation = Sequence[tuple[Value, Value]]  # (action, payoff), one's own first


class Behaviour:
    """A rule at given parameters and in a given state. A variable with one entry per action is a callable."""

    def __init__(self, rule: Rule, domain: Domain, variables: Mapping[str, Value]) -> None:
        self.rule, self.domain = rule, domain
        self.scope: Scope = {"n": domain.size} | {name: variables.get(name) for name in (*rule.parameters, *rule.state)}
        for name, formula in rule.values.items():
            value = self.run(formula)
            self.scope[name] = (lambda k, value=value: value) if rule.parameters[name] else value
        if pinned := rule.sigma:
            self.scope["sigma"] = remembered(lambda k: self.run(pinned[k - 1]))
        if "choose" in rule.formulas:
            self.scope["sigma"] = self._choose(self.scope)
        self.low, self.high = map(self.run, rule.payoffs)
        self.learn = remembered(self._learn)

    @property
    def sigma(self) -> Vector:
        """Today's mixed strategy."""
        return self.scope["sigma"]

    def run(self, formula: Node, scope: Scope | None = None, /, **names: Value) -> Value:
        if formula.op == "number":
            return self.domain.number(formula.value)
        try:
            return self.rule.code(formula)((scope or self.scope) | names, self.domain)
        except InputError as error:  # it names an action that does not exist
            raise error.under(self.rule.key_of(formula)) from None

    def _choose(self, scope: Scope) -> Vector:
        return remembered(lambda k: self.run(self.rule.formulas["choose"], scope, i=k))

    def _learn(self, j: Value, x: Value) -> Scope:
        """Tomorrow's scope, after action j paid x. Its "sigma" is the response L(j, x)."""
        seen, tomorrow = self.scope | {"j": j, "x": x}, dict(self.scope)
        for name, formula in self.rule.updates.items():
            if self.rule.state[name]:
                seen[f"new {name}"] = remembered(lambda k, formula=formula: self.run(formula, seen, i=k))
            else:
                seen[f"new {name}"] = remembered(partial(self.run, formula, seen))
        for name in self.rule.updates:
            tomorrow[name] = seen[f"new {name}"] if self.rule.state[name] else seen[f"new {name}"]()
        if "choose" in self.rule.formulas:
            tomorrow["sigma"] = self._choose(tomorrow)
        else:
            tomorrow["sigma"] = remembered(partial(self._direct if "own" in self.rule.formulas else self._affine, seen))
        return tomorrow

    def _direct(self, seen: Scope, i: Value) -> Value:
        own, other = (partial(self.run, self.rule.formulas[key], seen, i=i) for key in ("own", "other"))
        return self.domain.branch(self.domain.compare("==", i, seen["j"]), own, other)

    def _affine(self, seen: Scope, i: Value) -> Value:
        """Equations (1) and (2) of Proposition 1."""
        j, today = seen["j"], self.sigma(i)
        step = self.entry("B", j, i) * seen["x"]
        step = self.entry("A", j, i) + step if "A" in self.rule.table else step
        played = self.domain.compare("==", i, j)
        return self.domain.branch(played, lambda: today + (1 - today) * step, lambda: today - today * step)

    def entry(self, matrix: str, j: Value, i: Value) -> Value:
        rows = self.rule.matrices.get(matrix)
        formula = rows[j - 1][i - 1] if rows else self.rule.formulas[matrix]
        return self.domain.number(formula.value) if formula.op == "number" else self.run(formula, i=i, j=j)

    def respond(self, seen: Observation, r: Value) -> Value:
        """The probability of action r tomorrow: L(j, x)(r), or F(i, x, {j, y, k, z}) at r."""
        if self.rule.kind == "learning":
            return self.learn(*seen[0])["sigma"](r)
        if len(seen) > 1 + self.rule.samples:  # Schlag §3: a one-sample rule picks one of two samples at random
            return self.domain.divide(self.respond(seen[:2], r) + self.respond(seen[::2], r), 2)
        stays = self.domain.compare("==", r, seen[0][0])
        return self.domain.branch(stays, lambda: 1 - self._leave(seen), lambda: self._move(seen, r))

    def _orders(self, seen: Observation) -> list[Scope]:
        own, *samples = seen
        orders = [samples, samples[::-1]][: len(samples)]
        letters = (("i", "x"), ("j", "y"), ("k", "z"))
        return [
            self.scope
            | {a: b for pair in zip(letters, [own, *order], strict=False) for a, b in zip(*pair, strict=True)}
            for order in orders
        ]

    def _switch(self, scope: Scope, condition: Value) -> Value:
        return self.domain.branch(condition, lambda: self.run(self.rule.formulas["switch"], scope), lambda: 0)

    def _explore(self, orders: list[Scope], r: Value) -> Value:
        total = sum(self.run(self.rule.formulas["explore"], scope, r=r) for scope in orders)
        return self.domain.divide(total, len(orders))

    def _move(self, seen: Observation, r: Value) -> Value:
        orders = self._orders(seen)
        imitated = sum(self._switch(scope, self.domain.compare("==", scope["j"], r)) for scope in orders)
        return imitated + self._explore(orders, r) if "explore" in self.rule.formulas else imitated

    def _leave(self, seen: Observation) -> Value:
        orders, differs = self._orders(seen), partial(self.domain.compare, "!=", seen[0][0])
        imitated = sum(self._switch(scope, differs(scope["j"])) for scope in orders)
        if "explore" not in self.rule.formulas:
            return imitated
        return imitated + self.domain.loop("sum", partial(self._explore, orders), differs)

    def conditions(self) -> list[Thunk]:
        """What must hold, in this order, for claims to cover this point. One that is undefined does not hold."""
        domain, given = self.domain, "choose" in self.rule.formulas or bool(self.rule.sigma)
        return [
            *(partial(self.run, assumption) for assumption in self.rule.assumptions_in_order),
            partial(domain.compare, "<", self.low, self.high),
            *[partial(domain.loop, "all", lambda k: domain.compare(">", self.sigma(k), 0))] * given,
        ]

    def in_scope(self) -> bool:
        """Needs a domain that decides, and may raise `Undefined`."""
        return all(condition() for condition in self.conditions())
