"""Works a closed form out in one bandit."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from symlearn.errors import InputError
from symlearn.sympy_bridge.binders import E, Largest, OverWorlds, When, is_forgone, outermost_loop

Arm = Sequence[tuple[Any, Any]]  # each payoff of an action, with its probability
World = tuple[Any, Sequence[Any]]  # a probability, and what each action pays


def in_bandit(form: Any, bandit: Sequence[Any]) -> Any:
    """A closed form in one bandit, whose actions each pay a number or have a dictionary of payoff → probability.

    Sums are written out, and each mean `pi[k]` and `E(…)` is worked out. Payoffs and probabilities may be symbols.
    Forgone payoffs are independent.
    """
    arms = [list(arm.items()) if isinstance(arm, Mapping) else [(arm, 1)] for arm in bandit]

    def worlds() -> Iterable[World]:
        for draws in itertools.product(*arms):
            payoffs, chances = zip(*draws, strict=True)
            yield sp.Mul(*chances), payoffs

    return _Bandit(arms, worlds).worked_out(form)


def in_worlds(form: Any, worlds: Sequence[World]) -> Any:
    """As `in_bandit`, for payoffs that are correlated. Each world is a probability, and a payoff for each action."""
    try:
        worlds = [(chance, list(payoffs)) for chance, payoffs in worlds]  # an iterator can be read only once
        arms = [[(x, chance) for x in payoffs] for chance, payoffs in worlds]
        by_action = list(zip(*arms, strict=True))
    except (TypeError, ValueError):
        by_action = []
    if not by_action:
        raise InputError("expected pairs such as (1/2, [0, 1]), each with a payoff for every action", "worlds")
    return _Bandit(by_action, lambda: worlds).worked_out(form)


@dataclass(frozen=True)
class _Bandit:
    arms: Sequence[Arm]
    worlds: Callable[[], Iterable[World]]
    today: Sequence[Any] = ()  # inside a mean over the worlds, what each action pays

    def worked_out(self, form: Any) -> Any:
        sizes = {symbol: sp.Integer(len(self.arms)) for symbol in form.atoms(sp.Symbol) if symbol.name == "n"}
        return self.visit(form.xreplace(sizes))

    def place(self, action: sp.Expr) -> int:
        """That of an action in the lists."""
        action = self.visit(action)
        if action not in range(1, len(self.arms) + 1):
            raise InputError(f"the form asks for action {action}: put a number from 1 to {len(self.arms)} in its place")
        return int(action) - 1

    def visit(self, part: sp.Basic) -> sp.Basic:
        if isinstance(part, E):
            body, variable, action = part.args
            return sp.Add(*(chance * self.visit(body.subs(variable, x)) for x, chance in self.arms[self.place(action)]))
        if isinstance(part, OverWorlds):
            return sp.Add(*(chance * replace(self, today=paid).visit(part.args[0]) for chance, paid in self.worlds()))
        if isinstance(part, sp.Indexed) and part.base.name == "pi":
            return sp.Add(*(chance * x for x, chance in self.arms[self.place(part.indices[0])]))
        if isinstance(part, sp.Indexed) and is_forgone(part) and self.today:
            return sp.sympify(self.today[self.place(part.indices[0])], strict=True)
        if isinstance(part, sp.Sum | sp.Product):
            term, variable, first, last = outermost_loop(part)
            joined = sp.Add if isinstance(part, sp.Sum) else sp.Mul
            return joined(*(self.visit(term.subs(variable, action)) for action in range(first, last + 1)))
        if isinstance(part, When):
            return self.choice(*part.args)
        if isinstance(part, Largest):
            return part.written_out(self.visit)
        return part.func(*map(self.visit, part.args)) if part.args else part

    def choice(self, condition: sp.Basic, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
        """Once the condition is decided, the other branch is left alone, since it may be undefined."""
        condition = self.visit(condition)
        if condition in (sp.true, sp.false):
            return self.visit(then if condition else otherwise)
        return sp.Piecewise((self.visit(then), condition), (self.visit(otherwise), True), evaluate=False)
