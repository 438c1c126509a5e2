"""The steps of a proof: what each claims, in which notation, and the sign of each factor in each case."""

from collections.abc import Sequence
from dataclasses import replace

from symlearn.language import build
from symlearn.language.syntax import Node, free_names, name, number
from symlearn.render.latex.blocks import Bold, Spans
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.pieces import height, listed, width, words
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.symbols import ours
from symlearn.render.latex.tables import Cell, table
from symlearn.results import Branch, Step

_METHODS = {"algebra and Z3": "algebra and the solver Z3"}
_SOURCES = {"the solver": "Z3"}


class Steps:
    """Numbers the steps, and shows each step and each abbreviation once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.count = sheet, 0
        self.numbers: dict[Step, int] = {}
        self.defined: dict[Node, Node] = {}

    def write(self, steps: Sequence[Step], stated: bool = False) -> None:
        """With `stated`, the steps' one claim is the proposition itself."""
        sheet, steps = self.sheet, list(dict.fromkeys(steps))
        if earlier := [self.numbers[step] for step in steps if step in self.numbers]:
            run = earlier[2:] and earlier == list(range(earlier[0], earlier[-1] + 1))
            cited = [f"{earlier[0]}–{earlier[-1]}"] if run else list(map(str, earlier))
            sheet.say(
                f"Step{'s' * bool(earlier[1:])} {{}} above still appl{'y' if earlier[1:] else 'ies'}.", series(cited)
            )
        for step in steps:
            if stated:
                sheet.say("{}", prose(sheet, f"Let {step.sizes}.") if step.sizes else "")
            elif step not in self.numbers:
                self.count = self.numbers[step] = self.count + 1
                title = capital(step.title) + f", for {step.sizes}" * bool(step.sizes)
                sheet.say("{} {}.", Bold(f"Step {self.count}."), prose(sheet, title))
                self.state(step)
            else:
                continue
            if step.method:
                _argument(sheet, step)

    def state(self, step: Step) -> None:
        if not step.claim:
            return
        sheet, ranges = self.sheet, list[Insert]()
        for kind, letters in (("actions", step.actions), ("payoffs", step.payoffs)):
            ranges += [sheet.spans(f"all {kind} {{}}", series(map(our, letters), ", "))] if letters else []
        scope = sheet.spans("For {}", series(ranges)) if ranges else ()
        given = sheet.spans("{} {}", " with" if ranges else "Given", ours(step.given)) if step.given else ()
        sheet.go_on("{}{}" + ("," if scope or given else "We have"), scope, given)
        new = {head: body for head, body in step.notation if self.defined.get(head) != body}
        sheet.display([Equation(None, ours(step.claim), "")], "," if new else ".", repeats=False)
        if new:
            self.defined |= new
            sheet.go_on("where")
            sheet.display([Equation(ours(head), ours(body)) for head, body in new.items()], repeats=False)


def _distinct(sheet: Sheet, step: Step) -> list[Branch]:
    """Without those for one n that say the same as a general one."""
    if step.claim and step.claim.op != "compare":  # a branch records one comparison, which is then not the whole claim
        return []
    is_fixed = any(rule.actions for rule in sheet.rules) or step.sizes.startswith("n =")
    general = (
        replace(b, size=None) if is_fixed or replace(b, size=None) in step.branches else b for b in step.branches
    )
    return sorted(dict.fromkeys(general), key=lambda branch: branch.size is not None)


def _argument(sheet: Sheet, step: Step) -> None:
    branches, method = _distinct(sheet, step), _METHODS.get(step.method, step.method)
    checked = f"by {method}" + f", in each of {step.count} cases" * (step.count > 1)
    if not branches:
        sheet.go_on(f"This was checked {checked}.")
    elif all(branch.value == build.ZERO and not branch.name for branch in branches):
        sheet.go_on(f"The two sides are equal, {checked}.")
    else:
        what = (
            ""
            if not step.claim
            else "the left side"
            if step.claim.args[1] == build.ZERO
            else "the left side less the right"
        )
        _cases(sheet, step, branches, what, method)


def _conditions(step: Step, branch: Branch) -> list[Node]:
    """Less those that the claim has stated already."""
    given = set(step.given.args if step.given.op == "and" else [step.given]) if step.given else set()
    sized = [equal(name("n"), number(branch.size))] if branch.size else []
    return [*sized, *(condition for condition in branch.conditions if condition not in given)]


def _cases(sheet: Sheet, step: Step, branches: list[Branch], what: str, method: str) -> None:
    if len(branches) == 1 and not _conditions(step, branches[0]):
        sheet.go_on(f"By {method}, {{}} is", what or branches[0].name)
        _value(sheet, branches[0])
        return
    sheet.go_on(f"By {method}, " + (f"{what} is as follows." if what else "we have the following."))
    if len({branch.size is None for branch in branches}) > 1:
        sheet.go_on("A case that names $n$ takes precedence.")
    if len(branches) > 3 and all(not branch.factors and not free_names(branch.value) for branch in branches):
        rows: list[list[Cell]] = [
            [
                listed([*map(sheet.flat, _conditions(step, b)), *[[words(b.name)]] * bool(b.name)]) or "always",
                _signed(b),
            ]
            for b in branches
        ]
        table(sheet, ["case", "value"], rows)
        return
    for branch in branches:
        with sheet.group("item"):
            conditions = _conditions(step, branch)
            opening = (
                sheet.spans("If {}" + "," * bool(branch.name) + ":" * (not branch.name), series(conditions))
                if conditions
                else ()
            )
            named = f" {branch.name} is" if conditions else f"{capital(branch.name)} is"
            sheet.say("{}{}", opening, named if branch.name else "" if conditions else "In general:")
            _value(sheet, branch)


def _signed(branch: Branch) -> Node:
    is_plain = branch.value == build.ZERO or not branch.relation
    return branch.value if is_plain else equal(branch.value, build.ZERO, branch.relation)


def _value(sheet: Sheet, branch: Branch) -> None:
    """The value with its sign, and the reasons for that."""
    whole = len(branch.factors) == 1 and branch.factors[0].quantity == branch.value
    factors = () if whole else branch.factors
    claims = [_signed(branch), *(equal(factor.quantity, build.ZERO, factor.relation) for factor in factors)]
    signed, *reasons = sheet.abbreviations.put_in(claims)
    row, stop = sheet.printer(signed), "," if factors else "."
    if width(row) > 16 or height(row) > 1 or sheet.abbreviations.unexplained:
        sheet.display([Equation(None, signed, "")], stop, repeats=False)
    else:
        sheet.go_on("{}" + stop, signed)
    sources: dict[str, list[Insert]] = {}
    for factor, reason in zip(factors, reasons, strict=True):
        sources.setdefault(_SOURCES.get(factor.by, factor.by), []).append(reason)
    if sources:
        parts: list[Spans] = [sheet.spans(f"{{}} by {by}", series(signs)) for by, signs in sources.items()]
        sheet.go_on("with {}.", series(parts, ", and "))
