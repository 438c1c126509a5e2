"""Why a step holds: chooses which of its branches to show, and in which layout.

`signs` writes one branch, `branch_lists` writes several, and `eliminations` writes those that make a sum of squares.
"""

from collections.abc import Sequence
from dataclasses import replace

from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.records.steps import Branch, Method, SquarePart, Step
from symlearn.render.latex.branch_lists import write_branches
from symlearn.render.latex.eliminations import eliminations, write_elimination
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.signs import write_value


def write_argument(sheet: Sheet, step: Step) -> None:
    """Says why the step holds, in the shortest way that its branches allow."""
    branches = _branches_to_show(sheet, step)
    method = "algebra and the solver Z3" if step.method == Method.ALGEBRA_AND_Z3 else str(step.method)
    checked = f"by {method}, in each of {step.count} cases" if step.count > 1 else f"by {method}"
    all_zero = all(branch.value == build.ZERO for branch in branches)
    if not branches:
        sheet.go_on(f"This was checked {checked}.")
    elif sums_of_squares := eliminations(branches):
        for elimination in sums_of_squares:
            write_elimination(sheet, elimination, method)
    elif all_zero and not any(branch.name for branch in branches):
        sheet.go_on(f"The two sides are equal, {checked}.")
    elif len(branches) == 1 and not branches[0].conditions:
        sheet.go_on("By {}, {} is", method, str(branches[0].name) or _side(step))
        write_value(sheet, branches[0])
    else:
        sheet.go_on(f"By {method}, {_side(step)} is as follows:" if step.claim else f"By {method}:")
        write_branches(sheet, branches)
    if _has_exceptions_to_every_n(branches) and not all_zero:
        sheet.explain("(A case that names $n$ takes the place of the general one.)")


def _side(step: Step) -> str:
    """What a branch's value is the value of."""
    if step.claim and step.claim.args[1:] != (build.ZERO,):
        return "the left side less the right"
    return "the left side"


def _has_exceptions_to_every_n(branches: Sequence[Branch]) -> bool:
    sizes = {branch.size for branch in branches}
    return None in sizes and len(sizes) > 1


def _branches_to_show(sheet: Sheet, step: Step) -> list[Branch]:
    """The different branches. Their conditions gain n where it makes a difference, and lose what the claim states."""
    if step.claim and step.claim.op != "compare":  # a branch records one comparison, which is then not the whole claim
        return []
    stated = _stated_conditions(step)
    found = []
    for branch in step.branches:
        size = _size_to_name(sheet, step, branch)
        conditions = [condition for condition in branch.conditions if condition not in stated]
        if size:
            conditions.insert(0, equal(name("n"), number(size)))
        found.append(replace(branch, size=size, conditions=tuple(conditions)))
    return sorted(dict.fromkeys(found), key=lambda branch: branch.size is not None)  # those for every n come first


def _size_to_name(sheet: Sheet, step: Step, branch: Branch) -> int | None:
    """The branch's n, unless the reader knows it already, or the same is so for every n."""
    if any(rule.actions for rule in sheet.rules) or (step.sizes and step.sizes.is_single):
        return None
    if isinstance(branch.name, SquarePart):  # an elimination is shown whole, even if a part is the same for every n
        return branch.size
    return None if replace(branch, size=None) in step.branches else branch.size


def _stated_conditions(step: Step) -> set[Node]:
    """What the step is given, with each = and ≠ written both ways round."""
    if not step.given:
        return set()
    links = step.given.args if step.given.op == "and" else (step.given,)
    mirrored = [link.with_args(link.args[::-1]) for link in links if link.value in ("==", "!=")]
    return {*links, *mirrored}
