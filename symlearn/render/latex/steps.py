"""The steps of one proof: the theorems that it cites, and what it shows of each obligation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.precedence import is_chain
from symlearn.language.syntax import Node, name
from symlearn.records.steps import Deduction, Explanation, Method, Paper, Plan, Step
from symlearn.render.glossary import distributions_of, earning
from symlearn.render.latex.blocks import Italic
from symlearn.render.latex.deductions import Deductions
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import height, width
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, our, separated, series
from symlearn.render.latex.squares import write_squares
from symlearn.render.latex.statements import CARRYING_OVER, DEFINITIONS, PAPERS, REDUCTIONS
from symlearn.render.latex.step_formulas import abbreviations_in, as_explained, on_the_page, with_ends
from symlearn.render.latex.symbols import marked
from symlearn.rules.responses import call

_WIDEST_INLINE = 22  # ems of a definition
_FLOW_NOT_NEGATIVE, _LINKED = parse("W(j, i) >= 0"), parse("S(j, i) > 0")
_AT_ENDS, _MIDPOINTS = "ours.ends", "ours.midpoint"  # theorems that an explanation may do without
_BEST_PAID, _BEST_PAID_PREMISE = "ours.best_paid", parse("all(u[k] <= u[h] for k in actions)")
_ARRANGED = "ours.arranged"  # by which a claim is proved for one order of the samples
_BY_FLOWS = {"ours.forgone", "ours.linear_motion"}  # by which a learner who sees more than her own payoff has flows


class Proof:
    """It stands alone: it refers to no step of another proof, and defines the abbreviations that it uses."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.written: set[Step] = set()
        self.defined: dict[Node, Node] = {}
        self.cited: set[Paper] = set()
        self.grounds: set[tuple[Node, ...]] = set()  # those that have been worked out
        self._has_carried_over = False

    def write(self, steps: Sequence[Step], stated: bool = False, conclusion: str = "") -> None:
        """Writes the steps that are new. With `stated`, their one claim is the proposition.

        `conclusion` is the property that they give, where the proof goes on to others.
        """
        new = [step for step in dict.fromkeys(steps) if step not in self.written]
        is_titled = len(self.written) + len(new) > 1 or bool(conclusion)
        needless = _needless_theorems(new)
        new = [step for step in new if step.theorem not in needless]
        self.written.update(new)  # a theorem that is left out here may still be cited for a later property
        ordered = _with_definitions_last(new)
        for place, step in enumerate(ordered):
            if step.method and not self._is_routine(step):
                self._show(step, stated, is_titled)
            elif not step.method:
                self._cite(step, _opens_an_argument(ordered, place))
        if conclusion and new and not new[-1].citation and not any(step.theorem in DEFINITIONS for step in new):
            self.sheet.go_on(f"So the rule is {conclusion}.")

    def conclude(self, step: Step) -> None:
        """Goes on from a sentence that has stated the step's premise."""
        if step.explanation:
            self._writer_for(step).write(step.explanation.deductions, "Then")
        elif step.claim:
            self.sheet.go_on("Then {}. {}", self._on_the_page(step, step.claim), _by_machine(step))

    def carry_over(self) -> None:
        """After a result on own-payoff learners has been cited, says once why it holds of one who sees more."""
        if not self._has_carried_over and any(step.theorem in _BY_FLOWS for step in self.written):
            self._has_carried_over = True
            self.sheet.go_on(CARRYING_OVER)

    def _writer_for(self, step: Step) -> Deductions:
        show = partial(as_explained, step, self.sheet.rules)
        return Deductions(self.sheet, show, self.grounds, distributions_of(step.observes))

    def _is_routine(self, step: Step) -> bool:
        explanation = step.explanation
        is_empty = explanation is not None and explanation.plan is Plan.DIVISORS and not explanation.deductions
        return is_empty and not self.sheet.full

    def _cite(self, step: Step, starts_a_paragraph: bool) -> None:
        write = self.sheet.say if starts_a_paragraph else self.sheet.go_on
        citation = step.citation
        says = REDUCTIONS.get(step.theorem) or (citation.says if citation else step.title)
        if step.sizes:
            says = f"for {step.sizes}, {says}"
        if citation is None:
            return write("{}.", prose(self.sheet, capital(says)))
        source = f"{citation.result} of {PAPERS[citation.paper]}"
        if citation.paper in self.cited:
            source = f"{'their' if citation.paper is Paper.BMS else 'his'} {citation.result}"
        self.cited.add(citation.paper)
        if step.theorem in DEFINITIONS:
            write(f"So the rule is {DEFINITIONS[step.theorem]}, by {source}.")
            return self.carry_over()  # the propositions on flows are cited only after a definition
        setting = f" {citation.setting}" if citation.setting else ""
        return write(f"By {source},{setting} {{}}.", prose(self.sheet, says))

    def _show(self, step: Step, stated: bool, is_titled: bool) -> None:
        sheet = self.sheet
        is_on_links = step.claim == _LINKED or (step.explanation is not None and step.explanation.plan is Plan.LINKS)
        if not sheet.full and is_on_links and any(map(_has_positive_flows, self.written)):
            return sheet.go_on("Hence positive flows connect any two actions.")
        if stated or not is_titled:
            sheet.say("{}", prose(sheet, f"Let {step.sizes}.") if step.sizes else "")
        else:
            title = capital(step.title)
            title += f", for {step.sizes}" if step.sizes else ""
            sheet.say("{}", Italic((*prose(sheet, title), ".")))
        if step.explanation:
            return self._explain(step, step.explanation, stated)
        if not stated:
            self.state(step)
        return sheet.go_on(_by_machine(step))

    # With an explanation

    def _explain(self, step: Step, explanation: Explanation, stated: bool) -> None:
        sheet = self.sheet
        deductions = self._writer_for(step)
        if stated and (renamed := [equal(our(old), name(new)) for old, new in explanation.letters if old != new]):
            sheet.go_on("Write {}.", series(renamed))
        if not sheet.rules:
            self._state_the_rule(explanation, deductions)
        match explanation.plan:
            case Plan.ONLY_COPIES:
                sheet.go_on("She either keeps her action or copies one in her sample.")
            case Plan.SQUARES:
                write_squares(deductions, explanation.deductions)
            case Plan.COPYING:
                self._copying(step)
                self._suppose(step, explanation)
                deductions.write(explanation.deductions)
            case Plan.LINKS:
                sheet.go_on("These links are enough, where $S(j, i) == W(j, i) + W(i, j)$.")
                deductions.write(explanation.deductions)
            case _:
                self._argue(step, explanation, deductions, stated)

    def _argue(self, step: Step, explanation: Explanation, deductions: Deductions, stated: bool) -> None:
        """The abbreviations and the premise, unless the proposition has them, and then the deductions."""
        has_a_premise = False
        if not stated:
            self._define(step, abbreviations_in(step, explanation))
            has_a_premise = self._suppose(step, explanation)
        if explanation.plan is Plan.DIVISORS and explanation.deductions:
            self.sheet.go_on("It is enough to look at their divisors, roots and logarithms.")
        elif explanation.plan is Plan.DIVISORS:
            self.sheet.go_on("None has a divisor, a root or a logarithm that varies.")
        deductions.write(_with_values_once(explanation.deductions), "Then" if has_a_premise else "We have")

    def _state_the_rule(self, explanation: Explanation, deductions: Deductions) -> None:
        """On a page that does not have the rule, writes those of its definitions that the explanation keeps."""
        new = {head: body for head, body in explanation.definitions if head not in self.defined}
        self.defined |= new
        if new:
            self.sheet.go_on("The rule has")
            equations = [Equation(deductions.show(head), deductions.show(body)) for head, body in new.items()]
            self.sheet.display(equations, repeats=False)

    def _suppose(self, step: Step, explanation: Explanation) -> bool:
        """States the premise, if any is left once a payoff's two values have become one letter."""
        if step.given is None or _ignores_the_best_paid(step):
            return False
        letters = {name(marked(old)): name(new) for old, new in explanation.letters}
        premises = list(step.given.args if step.given.op == "and" else [step.given])
        if _is_by_shape(step):
            premises = [each for each in premises if not all(side.value in step.payoffs for side in each.args)]
        if any(part.value == "keeps_assumptions" for part in step.given.walk()):
            self.sheet.go_on("Let the new state meet the assumptions.")
        elif premises:
            shown = [build.substitute(self._on_the_page(step, each), letters) for each in premises]
            listed = series(self.sheet.spans("either {}" if each.op == "or" else "{}", each) for each in shown)
            self.sheet.go_on("Let {}.", listed)
            if step.theorem == _ARRANGED:
                self.sheet.go_on("(The order of the samples makes no difference, so we may arrange them thus.)")
        return bool(premises)

    def _copying(self, step: Step) -> None:
        draws = step.observes.draws
        also = f", having also seen {earning(draws[2:])}" if draws[2:] else ""
        self.sheet.go_on(f"Let ${call('C', draws)}$ be the probability that she copies the one who played $j${also}.")
        bound = "and that her chances of leaving $i$ add up to at most 1" if also else "nor above 1 where $i != j$"
        self.sheet.go_on(f"It is enough that this is not negative, {bound}.")

    def _on_the_page(self, step: Step, formula: Node) -> Node:
        return with_ends(self.sheet.rules, on_the_page(step, formula))

    def _define(self, step: Step, notation: Sequence[tuple[Node, Node]]) -> None:
        new = {head: body for head, body in notation if self.defined.get(head) != body}
        self.defined |= new
        equations = [
            Equation(self._on_the_page(step, head), self._on_the_page(step, body)) for head, body in new.items()
        ]
        inline = [equal(left, right) for left, right, _ in equations if left]
        rows = list(map(self.sheet.flat, inline))
        has_a_choice = any(part.op == "if" for each in inline for part in each.walk())
        if has_a_choice or any(width(row) > _WIDEST_INLINE or height(row) > 1 for row in rows):
            self.sheet.go_on("Write")
            self.sheet.display(equations, repeats=False)
        elif inline:
            self.sheet.go_on("Write {}.", series(inline))

    # Without one

    def state(self, step: Step) -> None:
        """Writes the step's claim, after the abbreviations that are new in it."""
        if not step.claim:
            return
        self._define(step, step.notation[::-1])
        self._quantify(step)
        is_list = step.claim.op == "and" and not is_chain(step.claim)
        parts = step.claim.args if is_list else [step.claim]
        self.sheet.display([Equation(None, self._on_the_page(step, part), "") for part in parts], repeats=False)

    def _quantify(self, step: Step) -> None:
        """Opens the sentence of a claim, as in "For all actions i, j with i ≠ j,"."""
        sheet = self.sheet
        for_all: list[Insert] = []
        for kind, letters in (("actions", step.actions), ("payoffs", step.payoffs)):
            if letters:
                for_all.append(sheet.spans(f"all {kind} {{}}", separated(map(our, letters), ", ")))
        if for_all and step.given:
            sheet.go_on("For {} with {},", series(for_all), self._on_the_page(step, step.given))
        elif for_all:
            sheet.go_on("For {},", series(for_all))
        elif step.given:
            sheet.go_on("Given {},", self._on_the_page(step, step.given))
        else:
            sheet.go_on("We have")


def _with_values_once(deductions: Sequence[Deduction]) -> list[Deduction]:
    """A value that one case works out with no condition serves the other cases too, in place of their own working."""

    def value(ground: Deduction) -> tuple[Node, Node] | None:
        return (ground.sides[0], ground.sides[-1]) if {*ground.relations} == {"=="} else None

    grounds = (ground for each in deductions for ground in each.grounds)
    general = {value(ground): ground for ground in grounds if value(ground) and not ground.conditions}
    return [
        replace(each, grounds=tuple(general.get(value(ground), ground) for ground in each.grounds))
        for each in deductions
    ]


def _needless_theorems(new: Sequence[Step]) -> set[str]:
    """The theorems on which none of these steps leans, as it is explained.

    The prover may look only at the ends of the payoff range, or at midpoints, or name a best-paid action. A theorem
    then extends such a step to every case, but the step's explanation often covers them all by itself. A step that was
    written earlier had its theorems cited then, so only the new ones count.
    """
    needless = set()
    if all(step.explanation and step.explanation.plan is not Plan.AT_ENDS for step in new if step.payoffs):
        needless.add(_AT_ENDS)
    if all(_is_by_shape(step) for step in new if step.method):
        needless.add(_MIDPOINTS)
    if all(_ignores_the_best_paid(step) for step in new if step.given == _BEST_PAID_PREMISE):
        needless.add(_BEST_PAID)
    return needless


def _ignores_the_best_paid(step: Step) -> bool:
    """Whether the premise only names a best action h, which always exists, and the explanation never speaks of h."""
    if step.given != _BEST_PAID_PREMISE or step.explanation is None:
        return False
    best = name(dict(step.explanation.letters)["h"])
    chains = (each for whole in step.explanation.deductions for each in whole.walk())
    return not any(best in formula.walk() for each in chains for formula in (*each.sides, *each.conditions))


def _opens_an_argument(steps: Sequence[Step], place: int) -> bool:
    """Whether a cited theorem says why the steps after it are enough, and so is no end to the step before it."""
    if not any(step.method for step in steps[place:]):
        return False
    return place == 0 or (steps[place - 1].method is not None and steps[place].citation is None)


def _has_positive_flows(step: Step) -> bool:
    """Whether a step shows that every flow between two actions is positive, for every n."""
    if step.claim != _FLOW_NOT_NEGATIVE or step.sizes or not step.explanation:
        return False
    return all(each.relations[-1] == ">" for each in step.explanation.deductions)


def _is_by_shape(step: Step) -> bool:
    return step.explanation is not None and any(each.shape for each in step.explanation.deductions)


def _with_definitions_last(steps: Sequence[Step]) -> list[Step]:
    """A definition is cited after the obligations that meet it, as the reason for "So the rule is own-positive"."""
    found: list[Step] = []
    waiting: list[Step] = []
    for step in steps:
        if step.citation:
            found, waiting = found + waiting, []
        (waiting if step.theorem in DEFINITIONS and step.citation else found).append(step)
    return found + waiting


def _by_machine(step: Step) -> str:
    cases = f", in {step.count} cases" if step.count > 1 else ""
    if step.method == Method.ALGEBRA_AND_Z3:
        return f"This was decided by the solver Z3{cases}."
    means = "exact arithmetic" if step.method == Method.ARITHMETIC else "computer algebra"
    return f"This was verified by {means}{cases}."
