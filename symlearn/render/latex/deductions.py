"""Writes deductions as sentences: "If i ≠ j, then L(j, x)(i) = σᵢ (1 − x) ≥ 0, since x ≤ 1."

A ground that needs working of its own is a *lemma*. It gets a sentence before the chain that rests on it, which then
starts with "Hence". Any other ground is cited after "since".
"""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.parser import parse
from symlearn.language.repeats import joined
from symlearn.language.syntax import Node, name
from symlearn.records.steps import DEVIATIONS, OURS, Deduction, Law, Shape
from symlearn.render.folding import Folding, totals_of
from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import tex, width
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, separated, series
from symlearn.render.latex.symbols import ours

# In ems: a chain in running text, a ground within a sentence, and a quantity that each case repeats.
_WIDEST_INLINE, _WIDEST_WITH_A_FRACTION, _WIDEST_GROUND, _WIDEST_REPEATED = 42.0, 18.0, 24.0, 11.0
_SHAPES = {Shape.AFFINE: "is affine in", Shape.CONVEX: "is convex in", Shape.FALLING: "does not rise with"}
_BY_TERMS = {Shape.CONVEX: ", as each of its terms is", Shape.FALLING: ", as none of its terms does"}
_QUANTITY = name(OURS + "Delta")
_WE_HAVE = "We have"
_MOST_RUN_IN = 3  # cases that share a paragraph
_MOST_CASES = 10  # that are written out, unless the page is full
_TOTALS = {
    "sigma": "sum(sigma[k] for k in actions) == 1",
    "p": "sum(p[k] for k in actions) == 1",
    DEVIATIONS: "sum(v[k] for k in actions) == 0",
}
_PHRASES = {
    Law.ATTAINED: "the extreme is attained by some action",
    Law.MIXTURE: "it is a weighted average",
    Law.TANGENT: "$exp(t) >= 1 + t$",
    Law.POSITIVE_PARTS: "$max(t, 0) - max(-t, 0) == t$",
    Law.ZERO_PART: "$max(0, 0) == 0$",
}


class Deductions:
    """Writes those of one proof, in which a ground is worked out only once."""

    def __init__(
        self, sheet: Sheet, show: Callable[[Node], Node], worked_out: set[tuple[Node, ...]], distributions: set[str]
    ) -> None:
        """`worked_out` has the `_pattern` of each ground that has had a sentence of its own. It is added to.

        `distributions` names the vectors whose entries are not negative, and sum to 1.
        """
        self.sheet, self._in_full, self.worked_out = sheet, show, worked_out
        self._distributions = distributions
        rules = sheet.rules
        self._just_shown: set[Deduction] = set()  # the lemmas that the chain in hand need not cite
        self._her_letters = {word for rule in rules for word in (*rule.parameters, *rule.state, *rule.definitions)}
        self._folding = Folding(rules[0], totals_of(rules[0])) if len(rules) == 1 else None

    def show(self, formula: Node) -> Node:
        """In the notation of the page, with the author's names for her totals."""
        found = self._in_full(formula)
        folded = self._folding(found) if self._folding else found
        return found if folded == found else joined(folded)

    def write(self, deductions: Sequence[Deduction], lead: str = _WE_HAVE) -> None:
        """Takes one quantity after another. `lead` opens the first sentence, if that has no conditions."""
        needed = [each for each in deductions if not _follows_at_sight(each, deductions)]
        for _, run in itertools.groupby(needed, lambda each: each.sides[0] if self._is_long(each) else None):
            self._run(list(run), lead)
            lead = "Next we have"

    def _run(self, deductions: list[Deduction], lead: str) -> None:
        """In full: "Write Δ = a. We have b. If c, then Δ = d. If e, or if f, then Δ = g. Each is affine in x."

        A *group* is the cases that come to the same, and so share a sentence.
        """
        groups, omitted = self._in_groups(deductions)
        if len(groups) > 2 and self._is_long(deductions[0]):
            groups = self._with_a_letter(groups)
        shape = self._shared_shape(groups)
        self._just_shown = set()
        if len(groups) > 1 and groups[0][0].conditions:
            self._write_general_lemmas(groups, lead)
        for place, group in enumerate(groups):
            if len(groups) > _MOST_RUN_IN:
                self.sheet.say("")
            self._cases([replace(each, shape=None) for each in group] if shape else group, "Also" if place else lead)
        if shape:
            self.sheet.go_on(f"Each {_SHAPES[shape[0]]} {{}}.", name(shape[1]))
        if omitted:
            self.sheet.go_on(f"We omit {omitted} more such {'case' if omitted == 1 else 'cases'}.")

    def _in_groups(self, deductions: list[Deduction]) -> tuple[list[list[Deduction]], int]:
        """The groups that the page has room for, and the number of the others."""
        merged: dict[object, list[Deduction]] = {}
        for deduction in deductions:
            merged.setdefault(self._merging_key(deduction), []).append(deduction)
        groups = list(merged.values())
        shown = groups if self.sheet.full else groups[:_MOST_CASES]
        return shown, len(groups) - len(shown)

    def _with_a_letter(self, groups: list[list[Deduction]]) -> list[list[Deduction]]:
        """Gives a letter to the quantity with which all the chains start, and has them start with that."""
        self.sheet.go_on("Write {}.", equal(self.show(_QUANTITY), self.show(groups[0][0].sides[0])))
        return [[replace(each, sides=(_QUANTITY, *each.sides[1:])) for each in group] for group in groups]

    def _shared_shape(self, groups: list[list[Deduction]]) -> tuple[Shape, str] | None:
        """The shape that several groups have, if it can be said once for all, since none needs a ground for it."""
        shapes = {group[0].shape for group in groups}
        if len(groups) < 2 or len(shapes) > 1 or any(self._grounds(group[0]) for group in groups):
            return None
        return shapes.pop()

    def _write_general_lemmas(self, groups: list[list[Deduction]], lead: str) -> None:
        """What holds whatever the case comes before them all. A ground that another implies counts as written."""
        general = [each for group in groups for each in self._grounds(group[0]) if not each.conditions]
        needless = [each for each in general if any(_is_weaker(each, other) for other in general)]
        self._write_lemmas([each for each in general if each not in needless], (), lead)
        self._just_shown = {*needless, *filter(_is_a_value, general)}  # each case cites the inequalities again
        self.worked_out.update(map(_pattern, needless))

    def _is_long(self, deduction: Deduction) -> bool:
        return width(self.sheet.flat(self.show(deduction.sides[0]))) > _WIDEST_REPEATED

    def _merging_key(self, deduction: Deduction) -> object:
        """All that a case prints but its conditions. Cases that agree in this share a sentence."""
        formulas = self._trimmed(deduction).sides
        given = deduction.conditions
        grounds = frozenset((each.sides, *self._further(each, given)) for each in self._grounds(deduction))
        return formulas, deduction.relations[-1:], grounds, deduction.shape

    def _trimmed(self, deduction: Deduction) -> Deduction:
        """Without the working of a value that a lemma has had, or the routine link of a chain that comes to 0."""
        value = replace(deduction, sides=deduction.sides[:-1], relations=deduction.relations[:-1])
        if len(value.sides) > 2 and _is_a_value(value) and _pattern(value) in self.worked_out:
            return replace(deduction, sides=(value.sides[0], *deduction.sides[-2:]), relations=deduction.relations[-2:])
        if self.sheet.full or deduction.laws or deduction.relations != ("==", "==") or deduction.sides[2] != build.ZERO:
            return deduction
        return replace(deduction, sides=deduction.sides[::2], relations=("==",))

    def _cases(self, group: list[Deduction], lead: str) -> None:
        """In full: "If a, or if b, then c. Also d. Hence in this case e, since f." All but e may be absent."""
        sheet, deduction = self.sheet, self._trimmed(group[0])
        grounds, laws = self._grounds(deduction), self._laws(deduction)
        ways = [series(self._conditions(conditions)) for conditions in _merged_cases(group, self._distributions)]
        opening, closing = sheet.spans(lead), "Hence"
        if all(ways):
            opening = sheet.spans("If {}, then", separated((sheet.spans("{}", way) for way in ways), ", or if "))
            closing = "Hence in this case" if len(ways) == 1 else "Hence in these cases"
        elif laws and not deduction.shape and not grounds:
            sheet.go_on("Since {},", series(laws))
            return self._write_chain(deduction, ".")
        has_lemmas = self._write_lemmas(grounds, deduction.conditions, opening)
        sheet.go_on("{}", closing if has_lemmas else opening)
        return self._write_with_reasons(deduction)

    def _conditions(self, conditions: Sequence[Node]) -> list[Insert]:
        """Among several, a disjunction opens with "either"."""
        either = len(conditions) > 1
        return [
            self.sheet.spans("either {}" if either and each.op == "or" else "{}", self.show(each))
            for each in conditions
        ]

    def _grounds(self, deduction: Deduction) -> list[Deduction]:
        """Those worth a mention, of which none repeats another or a condition."""
        found: dict[tuple[Node, ...], Deduction] = {}
        for ground in deduction.grounds:
            is_a_condition = (
                len(ground.sides) == 2 and Node("compare", ground.sides, ground.relations[0]) in ground.conditions
            )
            is_plain = Law.STANDING in ground.laws and not self.sheet.full
            if len(ground.sides) > 1 and not is_a_condition and not is_plain:
                found.setdefault(_rising(ground), ground)
        return [each for each in found.values() if not any(_restates(each, other) for other in found.values())]

    def _write_lemmas(self, grounds: Sequence[Deduction], given: Sequence[Node], opening: Insert) -> bool:
        """Writes the grounds that are lemmas, each after its own, and says whether there were any.

        `given` are the conditions that the reader has been told, and `opening` starts the first sentence.
        """
        sheet, lemmas, alike = self.sheet, list[Deduction](), list[Deduction]()
        for ground in filter(self._needs_a_sentence, dict.fromkeys(grounds)):
            if _pattern(ground) not in self.worked_out:
                self._write_lemma(ground, given, "Also" if lemmas else opening)
                lemmas.append(ground)
            elif _pattern(ground) in map(_pattern, lemmas):  # it repeats one of them in other letters
                alike.append(ground)
        if alike:
            sheet.go_on("Likewise {}.", series(self._in_brief(each, given) for each in alike))
        self._just_shown.update(lemmas, alike)
        return bool(lemmas)

    def _write_lemma(self, lemma: Deduction, given: Sequence[Node], opening: Insert) -> None:
        sheet = self.sheet
        if further := series(self._further(lemma, given)):
            is_first = sheet.spans("{}", opening) == (_WE_HAVE,)
            opening = (
                sheet.spans("For {} we have", further) if is_first else sheet.spans("{}, for {},", opening, further)
            )
        has_lemmas = self._write_lemmas(self._grounds(lemma), lemma.conditions, opening)
        sheet.go_on("{}", "So" if has_lemmas else opening)
        self._write_with_reasons(lemma)
        self.worked_out.add(_pattern(lemma))

    def _write_with_reasons(self, deduction: Deduction) -> None:
        """In full: "a = b, which is convex in x, since c." All but a = b may be absent."""
        sheet = self.sheet
        reasons = self._citations(deduction)
        if _is_by_one_term(deduction) and reasons:
            reasons = [sheet.spans("{}, as {}", series(self._laws(deduction)), series(reasons))]
        else:
            reasons += self._laws(deduction)
        self._write_chain(deduction, "," if reasons or deduction.shape else ".")
        if deduction.shape:
            shape, letter = deduction.shape
            by_terms = _BY_TERMS.get(shape, "") if deduction.sides[-1].op == "add" else ""
            sheet.go_on(f"which {_SHAPES[shape]} {{}}{by_terms}{',' if reasons else '.'}", name(letter))
        if reasons:
            sheet.go_on("since {}.", series(reasons))

    def _citations(self, deduction: Deduction) -> list[Spans]:
        """Its grounds in brief, but for those just shown. One that holds in several cases is cited once for all."""
        by_chain: dict[Node, list[Deduction]] = {}
        for ground in self._grounds(deduction):
            if ground not in self._just_shown:
                by_chain.setdefault(self._whole(self._without_working(ground)), []).append(ground)
        found = []
        for chain, group in by_chain.items():
            for conditions in _merged_cases(group, self._distributions):
                further = self._conditions([each for each in conditions if each not in deduction.conditions])
                found.append(self.sheet.spans("{} (for {})" if further else "{}", chain, series(further)))
        return found

    def _needs_a_sentence(self, ground: Deduction) -> bool:
        has_reasons = self._grounds(ground) or self._laws(ground)
        is_a_branch = ground.conditions and ground.relations[0] == "==" and len(ground.relations) > 1
        is_wide = width(self.sheet.flat(self._whole(ground))) > _WIDEST_GROUND
        return bool(has_reasons or is_a_branch or is_wide or _is_a_value(ground))

    def _further(self, ground: Deduction, given: Sequence[Node]) -> list[Insert]:
        """The conditions that a ground adds to those given."""
        return self._conditions([each for each in ground.conditions if each not in given])

    def _in_brief(self, ground: Deduction, given: Sequence[Node]) -> Spans:
        further = self._further(ground, given)
        chain = self._whole(self._without_working(ground))
        return self.sheet.spans("{} (for {})" if further else "{}", chain, series(further))

    def _without_working(self, ground: Deduction) -> Deduction:
        """The chain without its inner equalities, if a sentence above has them."""
        if _pattern(ground) not in self.worked_out:
            return ground
        last = len(ground.relations) - 1
        kept = [place for place, relation in enumerate(ground.relations) if relation != "==" or place == last]
        formulas = (ground.sides[0], *(ground.sides[place + 1] for place in kept))
        return replace(ground, sides=formulas, relations=tuple(ground.relations[place] for place in kept))

    def _laws(self, deduction: Deduction) -> list[Spans]:
        found: list[Spans] = []
        for law in deduction.laws:
            if law in (Law.TOTAL, Law.AVERAGE):
                found += (self.sheet.spans("{}", total) for total in self._totals_in(deduction))
            elif law is not Law.STANDING:
                found.append(self._law(law, deduction))
        return found

    def _totals_in(self, deduction: Deduction) -> list[Node]:
        """What each vector in the chain sums to, where that is known."""
        read = {part.value for each in deduction.sides for part in each.walk() if part.op == "index"}
        known = read & {*self._distributions, DEVIATIONS}
        return [ours(lettered(parse(total), self._her_letters)) for word, total in _TOTALS.items() if word in known]

    def _law(self, law: Law, deduction: Deduction) -> Spans:
        if law is Law.INCREASING:
            call = next(each for each in deduction.sides if each.op == "call")
            function = self.show(call.with_args([name(OURS + "t"), *call.args[1:]]))
            return self.sheet.spans("{} never falls as $t$ rises" if call.args[1:] else "{} rises with $t$", function)
        if law is Law.ONE_TERM:
            return self.sheet.spans(_about_the_terms(deduction))
        return self.sheet.spans(_PHRASES[law])

    def _whole(self, deduction: Deduction) -> Node:
        formulas = list(map(self.show, deduction.sides))
        for place, side in enumerate(deduction.sides[1:], 1):
            if side.op == "sum" and formulas[place] == formulas[place - 1]:  # the link says what the name stands for
                formulas[place] = self._in_full(side)
        links = [
            equal(*pair, relation)
            for pair, relation in zip(itertools.pairwise(formulas), deduction.relations, strict=True)
        ]
        links = [
            link for link in links if link.value != "==" or len({tex(self.sheet.flat(side)) for side in link.args}) > 1
        ]
        return Node("chain", tuple(links)) if links else formulas[0]

    def _write_chain(self, deduction: Deduction, stop: str) -> None:
        """In the running text if it is short, and otherwise as a display with as many links in a line as fit."""
        sheet, whole = self.sheet, self._whole(deduction)
        row = sheet.printer(whole)
        fractions = [part for part in whole.walk() if part.op == "div" and build.size(part) > 3]
        widest = max(width(sheet.flat(self.show(each))) for each in deduction.sides)
        room = _WIDEST_WITH_A_FRACTION if fractions else _WIDEST_INLINE
        if widest <= _WIDEST_GROUND and width(sheet.flat(whole)) <= room:
            return sheet.go_on("{}" + stop, whole)
        if width(row) <= sheet.printer.line - 1 or whole.op != "chain":
            return sheet.display([Equation(None, whole, "")], stop, repeats=False)
        return sheet.display(self._in_lines(whole), stop, repeats=False)

    def _in_lines(self, chain: Node) -> list[Equation]:
        """Fills each line with links. One that ends in a number, such as "≥ 0", never starts a line."""
        sheet = self.sheet
        first, *links = chain.args
        equations = [Equation(first.args[0], first.args[1], first.value)]
        room = sheet.printer.line - 3 - min(width(sheet.printer(first.args[0])), 9)
        for link in links:
            last = equations[-1]
            longer = Node("chain", (*last.right.args, link) if last.right.op == "chain" else (link,))
            if link.args[1].op == "number" or width(sheet.printer(longer)) <= room:
                equations[-1] = last._replace(right=longer)
            else:
                equations.append(Equation(None, link.args[1], link.value))
        return equations


def _merged_cases(group: Sequence[Deduction], distributions: Collection[str]) -> list[list[Node]]:
    """The conditions of cases that have one chain, with as few as will do.

    "If a and b, or if a and not b" first loses b from one case, and then the other case, which "if a" covers. A
    condition stays if a ground compares the same two sides, since the sentence then relies on it.
    """
    cited = [{*ground.sides} for each in group for ground in each.grounds]
    ways = [list(each.conditions) for each in group]
    for _ in group:  # one merger may allow another
        for way, other in itertools.permutations(ways, 2):
            spare = (each for each in way if _is_spare(each, way, other, distributions) and {*each.args} not in cited)
            if condition := next(spare, None):
                way.remove(condition)
        ways = _widest(ways)
    return ways


def _is_spare(condition: Node, way: Sequence[Node], other: Sequence[Node], distributions: Collection[str]) -> bool:
    """Whether the other case covers all that this one would gain by dropping the condition."""
    negation = build.negation(condition)
    if condition.value == ">" and condition.args[1] == build.ZERO:
        entry = condition.args[0]
        if entry.op == "index" and entry.value in distributions:  # a share is never negative
            negation = equal(entry, build.ZERO)
    return negation in other and {*other} - {negation} <= {*way} - {condition}


def _widest(ways: list[list[Node]]) -> list[list[Node]]:
    """Without each case that repeats another, or only adds conditions to it."""
    return [
        way
        for place, way in enumerate(ways)
        if way not in ways[:place] and not any({*other} < {*way} for other in ways)
    ]


def _is_by_one_term(deduction: Deduction) -> bool:
    """Whether it gives a sum a strict sign, because one of the terms has that."""
    return Law.ONE_TERM in deduction.laws and deduction.sides[-1] == build.ZERO


def _about_the_terms(deduction: Deduction) -> str:
    """Why a sum has a strict sign, or why it is at least one of its terms."""
    relation = deduction.relations[-1]
    if _is_by_one_term(deduction):
        one, none = ("positive", "negative") if relation == ">" else ("negative", "positive")
        return f"one term is {one} and none is {none}"
    return f"the other terms of the sum are {'positive' if relation in ('<', '>') else 'not negative'}"


def _is_a_value(ground: Deduction) -> bool:
    """Whether it works out one of our own words, as rate(i, j) = a does."""
    first = ground.sides[0]
    return first.op == "call" and first.value.startswith(OURS) and {*ground.relations} == {"=="}


def _pattern(ground: Deduction) -> tuple[Node, ...]:
    """The same for two grounds that differ only in the letters that they give a definition, as in slope(j, i)."""
    call = next((each for each in ground.sides if each.op != "number"), build.ZERO)
    letters = [arg for arg in call.args if arg.op == "name"] if call.op == "call" else []
    numbered = {letter: name(str(place)) for place, letter in enumerate(letters)}
    for condition in ground.conditions:  # where k = j, the chain may have either letter
        if condition.value == "==" and _is_on_letters(condition):
            for own, other in itertools.permutations(condition.args):
                if own in letters:
                    numbered.setdefault(other, numbered[own])
    on_values = (each for each in ground.conditions if not _is_on_letters(each))  # its working may rest on these
    return tuple(build.substitute(each, numbered) for each in (*ground.sides, *on_values))


def _is_on_letters(condition: Node) -> bool:
    """Whether it only says that two letters are the same, or differ."""
    return condition.value in ("==", "!=") and {side.op for side in condition.args} == {"name"}


def _is_weaker(ground: Deduction, other: Deduction) -> bool:
    """Whether a ground such as a = b ≥ 0 follows at sight from one such as 0 ≤ a = b ≤ 1."""
    *formulas, last = ground.sides
    least = other.sides[0]
    if last != build.ZERO or ground.relations[-1] not in (">", ">=") or least.op != "number":
        return False
    is_enough = least.value > 0 or (least.value == 0 and ground.relations[-1] == ">=")
    return is_enough and other.relations[0] == "<=" and other.sides[1] == formulas[0]


def _follows_at_sight(deduction: Deduction, deductions: Sequence[Deduction]) -> bool:
    return any(other.conditions == deduction.conditions and _is_weaker(deduction, other) for other in deductions)


def _rising(ground: Deduction) -> tuple[Node, ...]:
    """Its sides, which are the same for a ≥ 1 as for 1 ≤ a."""
    return ground.sides[::-1] if ground.relations == (">=",) else ground.sides


def _restates(ground: Deduction, other: Deduction) -> bool:
    """Whether one ground is a link of a longer one, as x ≤ 1 is of 0 ≤ x ≤ 1."""
    links = list(zip(itertools.pairwise(other.sides), other.relations, strict=True))
    relation = "<=" if ground.relations == (">=",) else ground.relations[0]
    return len(other.sides) > 2 == len(ground.sides) and (_rising(ground), relation) in links
