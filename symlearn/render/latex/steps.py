"""The steps of a proof: what each claims, in which notation, and the sign of each factor in each case."""

from collections.abc import Sequence

from symlearn.language.precedence import is_chain
from symlearn.language.syntax import Node
from symlearn.records.results import Step, ranges_text
from symlearn.render.latex.blocks import Bold
from symlearn.render.latex.branches import write_argument
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.symbols import ours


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
            applies = "Steps {} above still apply." if earlier[1:] else "Step {} above still applies."
            sheet.say(
                applies, series(ranges_text(tuple(sorted(earlier))).split(", ") if earlier[2:] else map(str, earlier))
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
                write_argument(sheet, step)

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
        is_list = step.claim.op == "and" and not is_chain(step.claim)
        parts = step.claim.args if is_list else [step.claim]
        before = len(sheet.blocks)
        sheet.display([Equation(None, ours(part), "") for part in parts], "," if new else ".", repeats=False)
        if new:
            self.defined |= new
            sheet.go_on("and" if sheet.blocks[before + 1 :] else "where")
            sheet.display([Equation(ours(head), ours(body)) for head, body in new.items()], repeats=False)
