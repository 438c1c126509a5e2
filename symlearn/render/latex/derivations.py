"""Closed forms, and the steps that lead to them from the definitions."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.repeats import joined
from symlearn.language.syntax import Definitions, Node, free_names, name
from symlearn.records.derivations import Derivation, Form, Line
from symlearn.records.results import Limit
from symlearn.records.steps import Paper
from symlearn.render import wording
from symlearn.render.folding import Folding
from symlearn.render.latex.blocks import Bold
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.notation import explain_means
from symlearn.render.latex.prose import prose
from symlearn.render.latex.rules import equal, write_matrix
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.statements import PAPERS
from symlearn.render.latex.symbols import marked
from symlearn.render.part_names import as_cases
from symlearn.render.shorthand import Shorthand, has_a_long_f, only_repeats_f
from symlearn.rules.model import Matrix
from symlearn.rules.rule import Rule

_MOST_ACTIONS = 8
_GAIN = "sum(f(i) * pi[i] for i in actions)"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def _formulas(form: Form) -> Iterator[Node]:
    """The formulas in a form, as far as the first few actions."""
    if isinstance(form, Node):
        yield form
    else:
        for part in form[:_MOST_ACTIONS]:
            yield from _formulas(part)


class _Displays:
    """Displays formulas in shorthand, and says what each symbol stands for where it first occurs."""

    def __init__(self, sheet: Sheet, shorthand: Shorthand) -> None:
        self.sheet, self.shorthand = sheet, shorthand

    def __call__(self, equations: Sequence[Equation]) -> None:
        known = len(self.shorthand.named)
        shortened = [equation._replace(right=self.shorthand(equation.right)) for equation in equations]
        new = [each for each in self.shorthand.named[known:] if each.head != wording.AVERAGE]
        self.sheet.display([each._replace(right=as_cases(each.right)) for each in shortened], "," if new else ".")
        if new:
            self.sheet.go_on("where")
            self.sheet.display([Equation(head, as_cases(formula)) for head, formula in new])


def write_derivation(sheet: Sheet, derivation: Derivation, steps: bool = True) -> None:
    """Writes the closed forms. With `steps`, f and the gain are each led up to from their definitions."""
    if warning := wording.validity_warning(derivation):
        sheet.say("{}", Bold(warning))
    _write_forms(sheet, derivation, derivation.steps if steps else {}, derivation.rule.definitions)


def _write_forms(
    sheet: Sheet, derivation: Derivation, lines: Mapping[str, Sequence[Line]], stated: Definitions
) -> None:
    """`stated` are those of the rule's definitions that the page has."""
    folding = Folding(derivation.rule, stated)
    derivation, lines = _in_her_words(derivation, lines, folding)
    worked = [line.formula for chain in lines.values() for line in chain]
    formulas = [*_formulas(tuple(derivation.forms.values())), *worked]
    _notation(sheet, derivation, formulas)
    if heads := [sheet.spans("{} for {}", *pair) for pair in folding.longer_heads(formulas)]:
        sheet.go_on("We write {}, to show the arguments.", series(heads))
    display = _Displays(sheet, Shorthand(derivation.rule, formulas, names_conditionals=False))
    _motion(display, derivation, lines)
    _gain(display, derivation, lines)
    if derivation.dynamic:
        sheet.go_on(f"The motion is {wording.DYNAMICS[derivation.dynamic]}.")
    _coefficients(sheet, derivation)
    _switching(display, derivation)
    _game(sheet, derivation)


def _in_her_words(
    derivation: Derivation, lines: Mapping[str, Sequence[Line]], folding: Folding
) -> tuple[Derivation, Mapping[str, Sequence[Line]]]:
    """With the author's definitions under their names, and no loop with the letter of one around it."""
    rule = derivation.rule
    hers = {*rule.parameters, *rule.state, *rule.definitions}

    def shown(formula: Node) -> Node:
        folded = folding(formula)
        return lettered(folded, hers | free_names(folded))

    def each_shown(form: Form) -> Form:
        return shown(form) if isinstance(form, Node) else tuple(map(each_shown, form))

    def chain_shown(chain: Sequence[Line]) -> list[Line]:
        return _with_openings_named(rule, [Line(shown(line.named or line.formula), line.why) for line in chain])

    forms = {key: each_shown(form) for key, form in derivation.forms.items()}
    return replace(derivation, forms=forms), {key: chain_shown(chain) for key, chain in lines.items()}


def _with_openings_named(rule: Rule, chain: Sequence[Line]) -> list[Line]:
    """The reason for a line says so if it has put in the body of one of the author's definitions."""

    def names_in(line: Line) -> set[str]:
        return {part.value for part in line.formula.walk() if part.op == "call"} & rule.definitions.keys()

    found = list(chain[:1])
    for before, line in itertools.pairwise(chain):
        is_opened = names_in(before) - names_in(line)
        found.append(replace(line, why=f"writes out the definitions, and then {line.why}") if is_opened else line)
    return found


def write_mean_dynamic(sheet: Sheet, limit: Limit) -> None:
    """Writes f and the gain of a first-order rule, if they were found."""
    if limit.motion is not None:
        sheet.go_on("The mean dynamic comes first, and then the first-order rule itself.")
        _write_forms(sheet, limit.motion, {}, {})


def _by_action(f: Form) -> dict[str, Node]:
    """Each formula of f by its left side: one for f(i), or one each for f(1), f(2), …"""
    if isinstance(f, Node):
        return {"f(i)": f}
    return {f"f({k})": part for k, part in enumerate(_formulas(f), 1)}


def _notation(sheet: Sheet, derivation: Derivation, formulas: Sequence[Node]) -> None:
    rule, shares = derivation.rule, ""
    if "p" in rule.distributions:
        among = "in an infinite population" if rule.distributions == {"p"} else "among the peers"
        shares = f", and $p[i]$ for its share {among}"
    is_known = rule.model.response.is_rate and bool(derivation.steps)  # the statement of a protocol has both
    sheet.say("" if is_known else f"Write $pi[i]$ for the mean payoff of action $i${shares}.")
    for formula in formulas:
        _, average = wording.with_average(formula, rule)
        if average:
            sheet.go_on("The average payoff is {}.", equal(wording.AVERAGE, average))
            break
    explain_means(sheet, (node for formula in formulas for node in formula.walk()))


def _motion(display: _Displays, derivation: Derivation, lines: Mapping[str, Sequence[Line]]) -> None:
    sheet, f = display.sheet, derivation.forms["f"]
    model = derivation.rule.model
    change = "rate of change" if model.response.is_rate else "expected change"
    sheet.say(f"The {change} in the {model.holds.share_noun} of action $i$ is")
    chains = {}
    for label, formula in _by_action(f).items():
        chain = lines.get(label) or [Line(formula, "")]
        chains[our(label)] = _to_the_shortest(chain) if only_repeats_f(derivation) else chain
    _chains(display, chains)
    if not isinstance(f, Node) and len(f) > _MOST_ACTIONS:
        sheet.go_on(f"The other {len(f) - _MOST_ACTIONS} actions are left out here.")


def _to_the_shortest(chain: Sequence[Line]) -> Sequence[Line]:
    """Without a last line that is longer than the working before it, and so would be algebra for nothing."""
    has_working = len(chain) > 2
    return chain[:-1] if has_working and build.size(chain[-1].formula) > build.size(chain[-2].formula) else chain


def _gain(display: _Displays, derivation: Derivation, lines: Mapping[str, Sequence[Line]]) -> None:
    symbol = derivation.rule.model.holds.gain
    key = symbol.lower()
    formula = next(_formulas(derivation.forms[key]))
    definition = f"${symbol} == {_GAIN}$"
    if only_repeats_f(derivation):
        display.sheet.say(f"The expected change in payoff is {definition}.")
        return
    chain = list(lines.get(key) or [Line(formula, "")])
    if len(chain) > 1 and has_a_long_f(derivation):
        display.sheet.say("The expected change in payoff is")
        chain[:2] = [Line(our(_GAIN), "is its definition"), replace(chain[1], why=f"puts in f and {chain[1].why}")]
    else:
        display.sheet.say(f"The expected change in payoff, {definition}, is")
    _chains(display, {our(symbol): chain})


def _chains(display: _Displays, chains: Mapping[Node, Sequence[Line]]) -> None:
    """Writes chains of equalities, given by their left sides. Chains with the same reasons share a display."""
    longest = tuple(line.why for line in max(chains.values(), key=len))
    displays: dict[tuple[str, ...], list[Equation]] = {}
    for left, lines in chains.items():
        reasons = tuple(line.why for line in lines)
        if longest[: len(reasons)] == reasons:  # the chain only stops early
            reasons = longest
        first, *rest = (line.formula for line in lines)
        displays.setdefault(reasons, []).extend([Equation(left, first), *(Equation(None, right) for right in rest)])
    for place, (reasons, equations) in enumerate(displays.items()):
        if place > 0:
            display.sheet.go_on("Likewise,")
        display(equations)
        _reasons(display.sheet, reasons)


def _reasons(sheet: Sheet, reasons: Sequence[str]) -> None:
    """Says why each equality of a chain holds."""
    if len(reasons) == 1:
        subjects = ["This"]
    else:
        subjects = ["The first equality", *(f"The {ordinal}" for ordinal in _ORDINALS[1:])]
    for subject, why in zip(subjects, reasons, strict=False):
        if why:
            sheet.go_on("{} {}.", subject, prose(sheet, why))


def _coefficients(sheet: Sheet, derivation: Derivation) -> None:
    """Writes A and B, unless the rule itself is given by them."""
    if "B" not in derivation.forms or derivation.rule.model.response.coefficients:
        return
    sheet.say(f"In the affine form of Proposition 1 of {PAPERS[Paper.BMS]}, the rule has these coefficients.")
    forms = {key: derivation.forms[key] for key in "AB"}
    if written := [Equation(our(f"{key}_ji"), joined(form)) for key, form in forms.items() if isinstance(form, Node)]:
        sheet.display(written)
    for key, form in forms.items():
        if not isinstance(form, Node):
            write_matrix(sheet, key, cast(Matrix, form))


def _switching(display: _Displays, derivation: Derivation) -> None:
    """Writes whichever of the forms about copying others the derivation has."""

    def write(key: str, left: Node | None, sentence: str) -> None:
        display.sheet.say(sentence)
        display([Equation(left, cast(Node, derivation.forms[key]), "==" if left else "")])

    if "switching" in derivation.forms:
        sentence = "When her own action and those sampled all differ, she adopts $j$ with expected probability"
        write("switching", None, sentence)
    if "rate" in derivation.forms:
        rate = Node("call", _rate_arguments(derivation), marked("switching_rate"))
        theorem = f"Theorem 1 of {PAPERS[Paper.SCHLAG]}"
        write("rate", rate, f"The net flow goes with the payoff gap, as in {theorem}, at the switching rate")
    if "population_eip" in derivation.forms:
        members = ", ".join(map(str, derivation.population))
        write("population_eip", our("EIP"), f"In the finite population that plays {members}, under random sampling,")


def _rate_arguments(derivation: Derivation) -> tuple[Node, ...]:
    """Schlag's rate is a number for one sample, and a function of y for two. For more, it has the letters it reads."""
    source = derivation.rule.model.observes
    if source.peers <= 2:
        return (name("y"),) if source.peers == 2 else ()
    reads = free_names(cast(Node, derivation.forms["rate"]))
    return tuple(name(letter) for letter in source.letters if letter in reads)


def _game(sheet: Sheet, derivation: Derivation) -> None:
    motions = derivation.forms.get("game", ())
    if isinstance(motions, Node) or not motions:
        return
    sentence = "In a game, let {} be the second population's shares, and {} and {} the two populations' payoffs"
    sheet.say(sentence + " (own action first).", *map(name, derivation.game_names))
    for word, second in derivation.game_state.items():
        sheet.go_on("The second population's {} is {}.", name(word), name(second))
    for place, f in enumerate(motions):
        sheet.go_on(f"In the {_ORDINALS[place]} population,")
        sheet.display([Equation(our(label), part) for label, part in _by_action(f).items()])
