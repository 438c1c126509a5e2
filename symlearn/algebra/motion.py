"""The definition of f, in a form that runs in any domain."""

from collections.abc import Callable
from dataclasses import dataclass

from symlearn.language.interpreter import Domain, Scope, Value, Vector
from symlearn.rules.behaviour import Behaviour


@dataclass(frozen=True)
class Motion:
    """With `by_means`, each payoff is replaced by its mean, which is exact where that has been proved."""

    behaviour: Behaviour
    shares: Vector
    means: Vector
    by_means: bool

    @staticmethod
    def of(scope: Scope, by_means: bool) -> "Motion":
        behaviour = scope["behaviour"]
        return Motion(behaviour, scope["p"] if behaviour.rule.samples else behaviour.sigma, scope["pi"], by_means)

    @property
    def domain(self) -> Domain:
        return self.behaviour.domain

    def expected(self, body: Callable[..., Value], *actions: Value) -> Value:
        """The mean of a function of independent payoffs, one from each action."""
        if not actions:
            return body()
        behaviour, first = self.behaviour, actions[0]

        def given(x: Value) -> Value:
            return self.expected(lambda *rest: body(x, *rest), *actions[1:])

        if self.by_means:
            return given(self.means(first))
        if behaviour.rule.environments != "binary":
            return self.domain.mean(given, first)
        chance = self.domain.divide(self.means(first) - behaviour.low, behaviour.high - behaviour.low)
        return (1 - chance) * given(behaviour.low) + chance * given(behaviour.high)

    def average(self, body: Vector, but: Value | None = None) -> Value:
        """Σ share(k) × body(k), over all actions or all but one."""
        condition = None if but is None else lambda k: self.domain.compare("!=", k, but)
        return self.domain.loop("sum", lambda k: self.shares(k) * body(k), condition)

    def advantage(self, i: Value) -> Value:
        return self.means(i) - self.average(self.means)

    def f(self, i: Value) -> Value:
        if not self.behaviour.rule.samples:

            def change(j: Value) -> Value:
                return self.expected(lambda x: self.behaviour.respond([(j, x)], i) - self.shares(i), j)

            return self.shares(i) * change(i) + self.average(change, but=i)
        return self._imitated(i) + self._explored(i) if "explore" in self.behaviour.rule.formulas else self._imitated(i)

    def gain(self) -> Value:
        return self.domain.loop("sum", lambda i: self.f(i) * self.means(i))

    def formula(self, key: str, actions: tuple[Value, ...], payoffs: tuple[Value, ...], **more: Value) -> Value:
        """`switch` or `explore`, for an individual and her samples in this order."""
        names = dict(zip("ijk", actions, strict=False)) | dict(zip("xyz", payoffs, strict=False))
        return self.behaviour.run(self.behaviour.rule.formulas[key], **names, **more)

    def _over_group(self, body: Callable[..., Value], first: Value, differ: bool) -> Value:
        """The average of a function of the group over whom an individual samples."""
        if self.behaviour.rule.samples == 1:
            return self.average(lambda j: body(first, j), first if differ else None)
        return self.average(lambda j: self.average(lambda k: body(first, j, k)), first if differ else None)

    def _imitated(self, i: Value) -> Value:
        def net(*group: Value) -> Value:
            def inflow(x: Value, y: Value, *z: Value) -> Value:
                inward = self.formula("switch", (group[1], group[0], *group[2:]), (y, x, *z))
                return inward - self.formula("switch", group, (x, y, *z))

            return self.expected(inflow, *group)

        return self.behaviour.rule.samples * self.shares(i) * self._over_group(net, i, differ=True)

    def _explored(self, i: Value) -> Value:
        def moving(own: Value, r: Value) -> Value:
            def chance(*group: Value) -> Value:
                return self.expected(lambda *payoffs: self.formula("explore", group, payoffs, r=r), *group)

            return self.shares(own) * self._over_group(chance, own, differ=False)

        return self.domain.loop("sum", lambda r: moving(r, i) - moving(i, r), lambda r: self.domain.compare("!=", r, i))
