"""The steps of a proof: what each claims, in which notation, and the sign of each factor in each case."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symlearn.language.precedence import is_chain
from symlearn.language.syntax import Node
from symlearn.records.scopes import ranges
from symlearn.records.steps import Step
from symlearn.render.latex.blocks import Bold
from symlearn.render.latex.branches import write_argument
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.sheet import Insert, Sheet, our, separated, series
from symlearn.render.latex.step_formulas import on_the_page


class Steps:
    """Numbers the steps, and shows each step and each abbreviation once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.count = 0
        self.numbers: dict[Step, int] = {}  # of the steps that a later proof may refer to
        self.defined: dict[Node, Node] = {}  # the abbreviations that the page has explained

    def write(self, steps: Sequence[Step], stated: bool = False, brief: bool = False) -> None:
        """Writes a proof. With `stated`, the steps' one claim is the proposition itself, and is not repeated.

        A `brief` proof states each step, and leaves its cases out.
        """
        steps = list(dict.fromkeys(steps))
        self._recall([self.numbers[step] for step in steps if step in self.numbers])
        for step in steps:
            if stated:
                self.sheet.say("{}", prose(self.sheet, f"Let {step.sizes}.") if step.sizes else "")
            elif step in self.numbers:
                continue
            else:
                self._introduce(step)
            if step.method:
                write_argument(self.sheet, replace(step, branches=()) if brief else step)

    def _recall(self, numbers: list[int]) -> None:
        """Refers to the steps that an earlier proof has shown."""
        if len(numbers) == 1:
            self.sheet.say("Step {} above still applies.", str(numbers[0]))
        elif numbers:
            runs = ranges(sorted(numbers)) if len(numbers) > 2 else map(str, numbers)
            self.sheet.say("Steps {} above still apply.", series(runs))

    def _introduce(self, step: Step) -> None:
        self.count += 1
        self.numbers[step] = self.count
        # The page numbers propositions of its own, so one from a paper must say which paper.
        title = capital(step.citation.sentence(naming_the_paper=True) if step.citation else step.title)
        if step.sizes:
            title += f", for {step.sizes}"
        self.sheet.say("{} {}.", Bold(f"Step {self.count}."), prose(self.sheet, title))
        self.state(step)

    def state(self, step: Step) -> None:
        """Writes the step's claim, and what the abbreviations that are new in it stand for."""
        if not step.claim:
            return
        sheet, ours = self.sheet, partial(on_the_page, step)
        self._quantify(step)
        new = {head: body for head, body in step.notation if self.defined.get(head) != body}
        is_list = step.claim.op == "and" and not is_chain(step.claim)
        parts = step.claim.args if is_list else [step.claim]
        before = len(sheet.blocks)
        sheet.display([Equation(None, ours(part), "") for part in parts], "," if new else ".", repeats=False)
        if new:
            self.defined |= new
            has_said_where = len(sheet.blocks) > before + 1  # the display had abbreviations of its own
            sheet.go_on("and" if has_said_where else "where")
            sheet.display([Equation(ours(head), ours(body)) for head, body in new.items()], repeats=False)

    def _quantify(self, step: Step) -> None:
        """Opens the sentence of a claim, as in "For all actions i, j with i ≠ j,"."""
        sheet = self.sheet
        for_all: list[Insert] = []
        for kind, letters in (("actions", step.actions), ("payoffs", step.payoffs)):
            if letters:
                for_all.append(sheet.spans(f"all {kind} {{}}", separated(map(our, letters), ", ")))
        if for_all and step.given:
            sheet.go_on("For {} with {},", series(for_all), on_the_page(step, step.given))
        elif for_all:
            sheet.go_on("For {},", series(for_all))
        elif step.given:
            sheet.go_on("Given {},", on_the_page(step, step.given))
        else:
            sheet.go_on("We have")
