"""Splits a formula into branches, and gathers the values of some parameters from each.

A *branch* is a case of the search (see `search/__init__.py`) in which the formula is true. Its *literals* are
conditions on the signs of polynomials. So max(a, x) > 1 has two branches:

    a − x ≥ 0 and a − 1 > 0;    a − x < 0 and x − 1 > 0.

The formula holds at a value of a if some branch has a solution there, which is a question for the `Space`.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, Self, TypeVar

from symlearn.kernel.laws import equal
from symlearn.kernel.terms import Term, both, number, variable
from symlearn.prover.strategy import Prover
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import explore, leaves, prove
from symlearn.search.cases.world import Style
from symlearn.search.lemmas.questions import with_lemmas
from symlearn.search.lemmas.ruling_out import close
from symlearn.search.parts import parts_of
from symlearn.search.proofs import Impossible
from symlearn.search.solver.queries import stated_facts
from symlearn.search.worlds import Worlds

T = TypeVar("T")


class Values(Protocol):
    """A set of values, with |, & and − as for Python's sets. Like those, it is false if it is empty."""

    def __or__(self, other: Self) -> Self: ...

    def __and__(self, other: Self) -> Self: ...

    def __sub__(self, other: Self) -> Self: ...

    def __bool__(self) -> bool: ...


V = TypeVar("V", bound=Values)


class Setup(NamedTuple):
    """The world in which a formula is split."""

    named: int  # the actions from 1 to this one are taken singly, and the rest only through sums
    assumptions: tuple[Term, ...] = ()


class Branch(NamedTuple):
    case: Case
    atoms: tuple[Term, ...]  # that stand for the parameters in the case's polynomials


class Branches:
    """Runs the search on formulas about some parameters. All work is done within `one_attempt`."""

    def __init__(self, prover: Prover, parameters: tuple[Term, ...]) -> None:
        self.prover, self.parameters = prover, parameters
        self.worlds, self.budget = Worlds(), prover.budget()
        self.starved = False  # some attempt ran out of work, so more patience may find more

    @contextlib.contextmanager
    def one_attempt(self) -> Iterator[None]:
        """Gives the block a fresh budget, and leaves it quietly if the search gets stuck."""
        self.budget = self.prover.budget()
        try:
            yield
        except Stuck as stuck:
            self.starved = self.starved or isinstance(stuck, OutOfWork)
        self.starved = self.starved or self.budget.gave_up

    def gather(self, formula: Term, setup: Setup, values_in: Callable[[Branch, V], V], known: V) -> V:
        """The known values, and those that `values_in` finds in each branch. It is told what is known by then."""
        found = known  # kept outside `work`, which is started again if the search needs room for more atoms

        def work(first: Case) -> None:
            nonlocal found
            for branch in self._split(first, formula):
                with contextlib.suppress(Impossible):  # a branch that cannot occur gives no value
                    found |= values_in(branch, found)

        with contextlib.suppress(Impossible):  # nor do assumptions that cannot hold
            self.work_in(setup, work)
        return found

    def prove(self, goal: Term, setup: Setup) -> None:
        """Has the kernel accept a proof of the goal, or raises `Stuck`."""
        try:
            proof = self.work_in(setup, lambda case: prove(lambda: case, goal, close))
            proof.theorem()
        except Impossible:
            raise Stuck("the assumptions cannot hold") from None

    def work_in(self, setup: Setup, work: Callable[[Case], T]) -> T:
        """Does some work in a case that knows only the setup. Raises `Impossible` if its assumptions cannot hold."""
        labels = tuple(map(number, range(1, setup.named + 1)))
        return self.worlds.work_in(labels, setup.assumptions, Style(), self.budget, work)

    def is_of_parameters(self, term: Term) -> bool:
        """Whether the parameters alone determine the term: it reads no other variable, vector, n or bandit."""
        reads_more = any(part.op in ("apply", "size", "draws", "actions") for part in parts_of(term))
        return term.free <= {*self.parameters} and not reads_more

    def _split(self, first: Case, formula: Term) -> Iterator[Branch]:
        atoms = tuple(_stand_in(each) if each in first.world.eliminated else each for each in self.parameters)
        goal = both(*map(equal, atoms, self.parameters), formula)
        tree = explore(lambda: first, lambda case: is_true(case, goal) and _meets_assumptions(case))
        for _conditions, leaf in leaves(tree):
            if leaf.result:
                yield Branch(leaf.case, atoms)


def _stand_in(parameter: Term) -> Term:
    """A variable to set equal to the parameter, so that the polynomials still have an atom for it.

    That is needed where, from an assumption a == 2 * b, the search writes 2 b for a everywhere.
    """
    return variable(f"the value of {parameter.value}")


def _meets_assumptions(case: Case) -> bool:
    """Decides the assumptions that were put off for needing a split. After this, the literals say all that they do."""
    while case.pending:
        if not is_true(case, case.pending[0].formula):
            return False
        del case.pending[0]  # only now, so that both sides of a split still have it
    return True


def is_true(case: Case, formula: Term) -> bool:
    """Whether the formula holds in the case. Raises `Split` where the case does not decide it."""
    holds, _proof = case.truth(formula)
    return holds


def facts_with_lemmas(case: Case) -> list[Term]:
    """The case's literals, and the instances of laws, such as those of exp, that are about their atoms."""
    facts, _exponents = with_lemmas(case, stated_facts(case))
    return [fact.formula for fact in facts]
