"""What closed forms need and SymPy lacks: a mean over payoffs, a maximum over actions, and a choice inside either."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from symlearn.errors import InputError


class _Simplified:
    """Simplifies each part once, with what is nested in it held whole.

    Left to itself, SymPy fails on a power of an inner sum, and goes over each level again at every level above it.
    """

    args: tuple[Any, ...]
    func: Any

    @sp.cacheit
    def _eval_simplify(self, **hints: Any) -> Any:
        return self.func(*(_simplified(arg, hints) if isinstance(arg, sp.Expr) else arg for arg in self.args))


def _simplified(part: Any, hints: Mapping[str, Any]) -> Any:
    nested = part.atoms(sp.Sum, When, _Binder)
    masks = {inner: sp.Dummy() for inner in sp.ordered(nested)}
    masked = sp.simplify(part.xreplace(masks), **hints)
    return masked.xreplace({mask: sp.simplify(inner, **hints) for inner, mask in masks.items() if masked.has(mask)})


class Sum(_Simplified, sp.Sum):
    """SymPy's Sum, and equal to it, but safe to simplify."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sp.Sum) and self.args == other.args

    __hash__ = sp.Sum.__hash__

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return new if self == old else super()._eval_subs(old, new)


class When(_Simplified, sp.Expr):
    """When(condition, then, otherwise): a choice that depends on the variable of a sum or a mean.

    It cannot be a Piecewise, since `Sum` pulls that to the top of its term, out of any inner sum that binds it.
    """

    is_commutative = is_real = True

    def __new__(cls, *args: Any) -> Any:
        condition, then, otherwise = (sp.sympify(arg, strict=True) for arg in args)
        if condition in (sp.true, sp.false):
            return then if condition else otherwise
        return super().__new__(cls, condition, then, otherwise)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """The branch not taken may be undefined, so it is left alone."""
        condition, *branches = self.args
        if (condition := condition._subs(old, new)) in (sp.true, sp.false):
            return branches[not condition]._subs(old, new)
        return When(condition, *(branch._subs(old, new) for branch in branches))

    def _eval_derivative(self, symbol: Any) -> Any:
        return When(self.args[0], *(branch.diff(symbol) for branch in self.args[1:]))

    def _eval_rewrite_as_Piecewise(self, condition: Any, then: Any, otherwise: Any, **hints: Any) -> Any:
        return sp.Piecewise((then, condition), (otherwise, True), evaluate=False)

    def _latex(self, printer: Any) -> str:
        return rf"\left({printer._print(self._eval_rewrite_as_Piecewise(*self.args))}\right)"


class _Binder(_Simplified, sp.Expr):
    """A body, the variable that it binds, and last what that variable runs over."""

    is_commutative = is_real = True

    def __new__(cls, *args: Any) -> Any:
        return super().__new__(cls, *(sp.sympify(arg, strict=True) for arg in args))

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[1]]

    @property
    def free_symbols(self) -> set[Any]:
        inside = set().union(*(arg.free_symbols for arg in self.args[:-1]))
        return {symbol for symbol in inside if not symbol.has(self.args[1])} | self.args[-1].free_symbols

    def _eval_subs(self, old: Any, new: Any) -> Any:
        variable, inside, last = self.args[1], self.args[:-1], self.args[-1]._subs(old, new)
        if old.has_free(variable):
            return self.func(*inside, last)
        if new.has_free(variable):
            apart = {variable: sp.Dummy(variable.name, **variable.assumptions0)}
            inside = tuple(arg.xreplace(apart) for arg in inside)
        return self.func(*(arg._subs(old, new) for arg in inside), last)


class E(_Binder):
    """E(body, x, action): the mean of the body when x is a payoff of the action. `in_bandit` works it out."""

    def _eval_derivative(self, symbol: Any) -> Any:
        return E(self.args[0].diff(symbol), *self.args[1:])

    def _latex(self, printer: Any) -> str:
        body, variable, action = map(printer._print, self.args)
        return rf"\mathrm{{E}}_{{{variable} \sim {action}}}\left[{body}\right]"


class Largest(_Binder):
    """Largest(body, k, included, n): the maximum over the actions k at which `included` is 1."""

    def doit(self, **hints: Any) -> Any:
        return self.written_out(lambda part: part.doit(**hints)) if self.args[-1].is_Integer else self

    def written_out(self, work_out: Callable[[Any], Any]) -> Any:
        """As a Max, if it is known which actions are included."""
        body, variable, included, size = self.args
        tests = {action: work_out(included.subs(variable, action)) for action in range(1, size + 1)}
        if not all(test.is_Integer for test in tests.values()):
            return self
        values = [work_out(body.subs(variable, action)) for action, test in tests.items() if test]
        return sp.Max(*values) if values else sp.nan

    def _latex(self, printer: Any) -> str:
        body, variable, included, _ = map(printer._print, self.args)
        return rf"\max_{{{variable}{'' if included == '1' else f' : {included} = 1'}}}\left({body}\right)"


def in_bandit(form: Any, bandit: Sequence[Any]) -> Any:
    """A closed form in one bandit, whose actions each pay a number or have a dictionary of payoff → probability.

    Sums are written out, and each mean `pi[k]` and `E(…)` is worked out. Payoffs and probabilities may be symbols.
    """
    arms = [arm.items() if isinstance(arm, Mapping) else [(arm, 1)] for arm in bandit]

    def outcomes(action: Any) -> Any:
        if action not in range(1, len(arms) + 1):
            raise InputError(f"the form asks for action {action}: put a number from 1 to {len(arms)} in its place")
        return arms[action - 1]

    def visit(part: Any) -> Any:
        if isinstance(part, E):
            body, variable, action = part.args
            return sp.Add(*(chance * visit(body.subs(variable, x)) for x, chance in outcomes(visit(action))))
        if isinstance(part, sp.Indexed) and part.base.name == "pi":
            return sp.Add(*(chance * x for x, chance in outcomes(visit(part.indices[0]))))
        if isinstance(part, sp.Sum):
            *inner, (variable, first, last) = part.limits
            body = sp.Sum(part.function, *inner) if inner else part.function
            return sp.Add(*(visit(body.subs(variable, action)) for action in range(first, last + 1)))
        if isinstance(part, When):
            condition = visit(part.args[0])
            if condition in (sp.true, sp.false):
                return visit(part.args[1 if condition else 2])
            return part._eval_rewrite_as_Piecewise(condition, *map(visit, part.args[1:]))
        if isinstance(part, Largest):
            return part.written_out(visit)
        return part.func(*map(visit, part.args)) if part.args else part

    return visit(
        form.xreplace({symbol: sp.Integer(len(arms)) for symbol in form.atoms(sp.Symbol) if symbol.name == "n"})
    )
