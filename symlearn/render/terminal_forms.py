"""The closed forms of a derivation, as lines for a terminal."""

from collections.abc import Iterator
from typing import cast

from symlearn.language.syntax import Node
from symlearn.records.derivations import Derivation, Form
from symlearn.render import wording
from symlearn.render.part_names import as_cases
from symlearn.render.plain import plain
from symlearn.render.shorthand import Shorthand, only_repeats_f
from symlearn.render.table import table
from symlearn.rules.model import Matrix

_LONGEST_CONDITIONAL = 60  # characters; a longer one gets a line for each case


def derivation_lines(derivation: Derivation) -> Iterator[str]:
    yield from form_lines(derivation)
    if warning := wording.validity_warning(derivation):
        yield f"  {warning} See `symlearn check`."


def form_lines(derivation: Derivation) -> Iterator[str]:
    """The forms, and then what the symbols in them stand for."""
    forms = dict(_titled_forms(derivation))
    gain = derivation.rule.model.holds.gain if only_repeats_f(derivation) else None
    formulas = [form for title, form in forms.items() if isinstance(form, Node) and title != gain]
    shorthand = Shorthand(derivation.rule, formulas)
    rows: list[list[str]] = []
    for title, form in forms.items():
        if title == gain:
            lines = ["Σᵢ f(i) πᵢ"]
        elif isinstance(form, Node):
            lines = _formula_lines(shorthand(form))
        else:
            lines = list(table([[plain(entry) for entry in row] for row in form]))
        rows += _equation(title, lines)
    yield from table(rows, "  ")
    yield ""
    for head, formula in shorthand.named:
        first, *rest = _formula_lines(formula)
        start = f"  {plain(head)} = "
        yield from (start + first, *(" " * len(start) + line for line in rest))
    yield from _remarks(derivation, formulas)


def _equation(title: str, lines: list[str]) -> list[list[str]]:
    first, *rest = lines
    return [[title, f"= {first}"], *(["", f"  {line}"] for line in rest)]


def _formula_lines(formula: Node) -> list[str]:
    if formula.op != "if" or len(plain(formula)) <= _LONGEST_CONDITIONAL:
        return [plain(formula)]
    rows: list[list[str]] = []
    rest = as_cases(formula)
    while rest.op == "if":
        test, value, rest = rest.args
        rows.append([plain(value), f"{'else if' if rows else 'if'} {plain(test)}"])
    return list(table([*rows, [plain(rest), "otherwise"]]))


def _titled_forms(derivation: Derivation) -> Iterator[tuple[str, Node | Matrix]]:
    """Each formula or matrix, in the order in which they are shown. A vector gives a formula for each action."""
    forms = {title: derivation.forms[key] for key, title in wording.FORMS.items() if key in derivation.forms}
    motions = cast(tuple[Form, ...], derivation.forms.get("game", ()))
    for population, motion in enumerate(motions, 1):
        forms[f"f(i) in population {population}"] = motion
    for title, form in forms.items():
        if isinstance(form, Node):
            yield title, form
        elif isinstance(form[0], Node):
            for action, formula in enumerate(form, 1):
                yield title.replace("(i)", f"({action})"), cast(Node, formula)
        else:
            yield title, cast(Matrix, form)


def _remarks(derivation: Derivation, formulas: list[Node]) -> Iterator[str]:
    if any(node.op == "worlds" for formula in formulas for node in formula.walk()):
        yield "  E[…] is the mean over u, the vector of every action's payoff."
    if derivation.game_names:
        shares, *payoffs = derivation.game_names
        yield f"  In the game, {shares} are population 2's shares; {', '.join(payoffs)} take (own action, other's)."
    for word, second in derivation.game_state.items():
        yield f"  {second} is population 2's {word}."
    if derivation.dynamic:
        yield f"  This is {wording.DYNAMICS[derivation.dynamic]}."
