"""What closed forms need and SymPy lacks: means over payoffs, a maximum over actions, and a choice inside those."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import sympy as sp
from sympy.printing.latex import LatexPrinter

from symlearn.errors import InputError
from symlearn.language.syntax import FORGONE


class _Simplified:
    """Simplifies each part once, with what is nested in it held whole.

    Left to itself, SymPy fails on a power of an inner sum, and goes over each level again at every level above it.
    """

    args: tuple[sp.Basic, ...]
    func: Callable[..., sp.Expr]

    @sp.cacheit
    def _eval_simplify(self, **hints: Any) -> sp.Expr:
        return self.func(*(_simplified(arg, hints) if isinstance(arg, sp.Expr) else arg for arg in self.args))


def _simplified(part: sp.Basic, hints: Mapping[str, Any]) -> sp.Expr:
    """Simplifies the part with a dummy in place of each sum, choice or binder in it, and then each of those."""
    nested = part.atoms(sp.Sum, sp.Product, When, OverWorlds, _Binder)
    masks = {inner: sp.Dummy() for inner in sp.ordered(nested)}
    masked = sp.simplify(part.xreplace(masks), **hints)
    return masked.xreplace({mask: sp.simplify(inner, **hints) for inner, mask in masks.items() if masked.has(mask)})


class _Loop(_Simplified):
    """One of SymPy's loops, and equal to it, but safe to simplify.

    Equal objects must have one hash, and SymPy hashes the name of the class with the arguments. So each subclass must
    keep the name of its `original`. It also sets `__hash__` again, which Python drops from a class with an `__eq__`.
    """

    original: ClassVar[type[sp.Expr]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, self.original) and self.args == other.args

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr:
        return new if self == old else self.original._eval_subs(self, old, new)


class Sum(_Loop, sp.Sum):
    original, __hash__ = sp.Sum, sp.Sum.__hash__


class Product(_Loop, sp.Product):
    original, __hash__ = sp.Product, sp.Product.__hash__


def outermost_loop(loop: sp.Sum | sp.Product) -> tuple[sp.Expr, sp.Expr, sp.Expr, sp.Expr]:
    """Its term, its variable and its two limits. SymPy merges nested loops of one kind, which this undoes."""
    *inner, (variable, first, last) = loop.limits
    kind = sp.Sum if isinstance(loop, sp.Sum) else sp.Product
    term = kind(loop.function, *inner) if inner else loop.function
    return term, variable, first, last


class When(_Simplified, sp.Expr):
    """When(condition, then, otherwise): a choice that depends on the variable of a sum or a mean.

    It cannot be a Piecewise, since `Sum` pulls that to the top of its term, out of any inner sum that binds it.
    """

    is_commutative = is_real = True

    def __new__(cls, *args: object) -> Any:
        condition, then, otherwise = (sp.sympify(arg, strict=True) for arg in args)
        if condition in (sp.true, sp.false):
            return then if condition else otherwise
        return super().__new__(cls, condition, then, otherwise)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr:
        """The branch not taken may be undefined, so it is left alone."""
        condition, then, otherwise = self.args
        condition = condition._subs(old, new)
        if condition in (sp.true, sp.false):
            taken = then if condition else otherwise
            return taken._subs(old, new)
        return When(condition, then._subs(old, new), otherwise._subs(old, new))

    def _eval_derivative(self, symbol: sp.Basic) -> sp.Expr:
        condition, then, otherwise = self.args
        return When(condition, then.diff(symbol), otherwise.diff(symbol))

    def _eval_rewrite_as_Piecewise(
        self, condition: sp.Basic, then: sp.Expr, otherwise: sp.Expr, **hints: Any
    ) -> sp.Expr:
        return sp.Piecewise((then, condition), (otherwise, True), evaluate=False)

    def _latex(self, printer: LatexPrinter) -> str:
        return rf"\left({printer._print(self._eval_rewrite_as_Piecewise(*self.args))}\right)"


class _Binder(_Simplified, sp.Expr):
    """Its arguments are a body, the variable, any more in which that is bound, and last what the variable runs over."""

    is_commutative = is_real = True

    def __new__(cls, *args: object) -> Any:
        return super().__new__(cls, *(sp.sympify(arg, strict=True) for arg in args))

    @property
    def variable(self) -> sp.Symbol:
        return self.args[1]

    @property
    def bound_symbols(self) -> list[sp.Symbol]:
        return [self.variable]

    @property
    def free_symbols(self) -> set[sp.Basic]:
        *inside, domain = self.args
        read_inside = set().union(*(arg.free_symbols for arg in inside))
        # To SymPy an entry such as sigma[k] is a symbol too, and it is bound if its subscript is.
        return {symbol for symbol in read_inside if not symbol.has(self.variable)} | domain.free_symbols

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr:
        *inside, domain = self.args
        domain = domain._subs(old, new)
        if old.has_free(self.variable):  # inside, that name means the bound variable
            return self.func(*inside, domain)
        if new.has_free(self.variable):  # the bound variable is renamed, or it would capture the new one
            renamed = {self.variable: sp.Dummy(self.variable.name, **self.variable.assumptions0)}
            inside = [arg.xreplace(renamed) for arg in inside]
        return self.func(*(arg._subs(old, new) for arg in inside), domain)


class E(_Binder):
    """E(body, x, action): the mean of the body when x is a payoff of the action. `in_bandit` works it out."""

    def _eval_derivative(self, symbol: sp.Basic) -> sp.Expr:
        body, variable, action = self.args
        return E(body.diff(symbol), variable, action)

    def _latex(self, printer: LatexPrinter) -> str:
        body, variable, action = map(printer._print, self.args)
        return rf"\mathrm{{E}}_{{{variable} \sim {action}}}\left[{body}\right]"


def is_forgone(part: sp.Basic) -> bool:
    """Whether it is u, or an entry of u."""
    vector = part.base if isinstance(part, sp.Indexed) else part
    return isinstance(vector, sp.IndexedBase | sp.Symbol) and vector.name == FORGONE


class OverWorlds(_Simplified, sp.Expr):
    """OverWorlds(body): the mean of the body over u, the vector of every action's payoff. `in_worlds` works it out."""

    is_commutative = is_real = True

    def __new__(cls, body: object) -> Any:
        return super().__new__(cls, sp.sympify(body, strict=True))

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return {symbol for symbol in self.args[0].free_symbols if not is_forgone(symbol)}

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr:
        if any(map(is_forgone, old.free_symbols)):  # inside, u is bound
            return self
        body = self.args[0]._subs(old, new)
        # The mean would capture a u in `new`. It binds u by name, so it cannot rename its own, as a `_Binder` does.
        if body != self.args[0] and any(map(is_forgone, new.free_symbols)):
            raise InputError(f"{new} cannot replace {old} inside a mean over {FORGONE}; call in_worlds first")
        return OverWorlds(body)

    def _eval_derivative(self, symbol: sp.Basic) -> sp.Expr:
        return sp.S.Zero if is_forgone(symbol) else OverWorlds(self.args[0].diff(symbol))

    def _latex(self, printer: LatexPrinter) -> str:
        return rf"\mathrm{{E}}_{{{FORGONE}}}\left[{printer._print(self.args[0])}\right]"


class Largest(_Binder):
    """Largest(body, k, included, n): the maximum over the actions k at which `included` is 1.

    With `samples` in the place of n, it is over the samples.
    """

    def doit(self, **hints: Any) -> sp.Expr:
        size = self.args[-1]
        if not size.is_Integer:
            return self
        return self.written_out(lambda part: part.doit(**hints))

    def written_out(self, work_out: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
        """The Max of the included actions' values, each passed through `work_out`, if it is known which they are."""
        body, variable, included, size = self.args
        tests = {action: work_out(included.subs(variable, action)) for action in range(1, size + 1)}
        if not all(test.is_Integer for test in tests.values()):
            return self
        values = [work_out(body.subs(variable, action)) for action, test in tests.items() if test]
        return sp.Max(*values) if values else sp.nan

    def _latex(self, printer: LatexPrinter) -> str:
        body, variable, included, _ = map(printer._print, self.args)
        over = variable if included == "1" else f"{variable} : {included} = 1"
        return rf"\max_{{{over}}}\left({body}\right)"
