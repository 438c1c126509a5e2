"""Works a closed form out in one bandit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy as sp

from symlearn.errors import InputError
from symlearn.sympy_bridge.binders import E, Largest, When, outermost_sum


def in_bandit(form: Any, bandit: Sequence[Any]) -> Any:
    """A closed form in one bandit, whose actions each pay a number or have a dictionary of payoff → probability.

    Sums are written out, and each mean `pi[k]` and `E(…)` is worked out. Payoffs and probabilities may be symbols.
    """
    arms = [arm.items() if isinstance(arm, Mapping) else [(arm, 1)] for arm in bandit]

    def outcomes(action: sp.Expr) -> Iterable[tuple[sp.Expr, sp.Expr]]:
        """Each payoff of the action, with its probability."""
        if action not in range(1, len(arms) + 1):
            raise InputError(f"the form asks for action {action}: put a number from 1 to {len(arms)} in its place")
        return arms[action - 1]

    def visit(part: sp.Basic) -> sp.Basic:
        if isinstance(part, E):
            body, variable, action = part.args
            return sp.Add(*(chance * visit(body.subs(variable, x)) for x, chance in outcomes(visit(action))))
        if isinstance(part, sp.Indexed) and part.base.name == "pi":
            return sp.Add(*(chance * x for x, chance in outcomes(visit(part.indices[0]))))
        if isinstance(part, sp.Sum):
            term, variable, first, last = outermost_sum(part)
            return sp.Add(*(visit(term.subs(variable, action)) for action in range(first, last + 1)))
        if isinstance(part, When):
            return choice(*part.args)
        if isinstance(part, Largest):
            return part.written_out(visit)
        return part.func(*map(visit, part.args)) if part.args else part

    def choice(condition: sp.Basic, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
        """Once the condition is decided, the other branch is left alone, since it may be undefined."""
        condition = visit(condition)
        if condition in (sp.true, sp.false):
            return visit(then if condition else otherwise)
        return sp.Piecewise((visit(then), condition), (visit(otherwise), True), evaluate=False)

    sizes = {symbol: sp.Integer(len(arms)) for symbol in form.atoms(sp.Symbol) if symbol.name == "n"}
    return visit(form.xreplace(sizes))
