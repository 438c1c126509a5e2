"""What a sweep needs to know of the values that it sweeps. `line.py` is for one parameter, `joint.py` for more."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self, TypeVar

from symlearn.checks.regions.branches import Branch, Branches, Setup, V
from symlearn.kernel.terms import Term
from symlearn.language.syntax import Node

Setting = Mapping[str, Any]  # exact values by name, among them one for each parameter that is varied


class Part(Protocol):
    """A set of values that is plain enough to be assumed in one check."""

    @property
    def is_point(self) -> bool: ...

    def split(self) -> Sequence[Self]:
        """Smaller parts that together make it up."""


P = TypeVar("P", bound=Part)


class Space(Protocol[V, P]):
    """The values of some parameters. A V is any set of them, and a P is a part."""

    parameters: tuple[str, ...]
    nothing: V
    everything: V

    def parts(self, values: V) -> list[P]:
        """Parts whose union is the set. None is empty."""

    def values(self, part: P) -> V: ...

    def holds(self, part: P, setting: Setting) -> bool: ...

    def inner_point(self, part: P) -> P:
        """A plain value in the part, away from its edges."""

    def end_at(self, part: P, setting: Setting) -> V:
        """The setting's value, if the part is no less plain without it; and otherwise nothing."""

    def condition(self, values: V) -> Node:
        """That the parameters lie in the set."""

    def only_member(self, values: V) -> dict[str, Node] | None:
        """The value of each parameter, if the set is one point."""

    def possible(self, branches: Branches, formula: Term) -> V:
        """Every value at which a formula on the parameters alone holds, and perhaps more."""

    def forced(self, branches: Branches, formula: Term, setup: Setup, setting: Setting, wanted: V) -> V:
        """Values at which a formula certainly holds. Only the parameters are unknown, and it holds at the setting."""

    def certain(self, branches: Branches, branch: Branch, known: V, wanted: V) -> V:
        """Values at which some real point takes the branch. It need give none that are known, or are not wanted."""
