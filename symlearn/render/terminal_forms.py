"""The closed forms of a derivation, as lines for a terminal."""

from collections.abc import Iterator
from typing import cast

from symlearn.language.syntax import Node
from symlearn.records.derivations import Derivation, Form
from symlearn.render import wording
from symlearn.render.plain import plain
from symlearn.render.table import table
from symlearn.rules.model import Matrix


def derivation_lines(derivation: Derivation) -> Iterator[str]:
    rows: list[list[str]] = []
    average: Node | None = None
    for title, form in _titled_forms(derivation):
        if isinstance(form, Node):
            formula, its_average = wording.with_average(form)
            average = average or its_average
            rows.append([title, f"= {plain(formula)}"])
        else:
            first, *rest = table([[plain(entry) for entry in row] for row in form])
            rows.append([title, f"= {first}"])
            rows += [["", f"  {line}"] for line in rest]
    yield from table(rows, "  ")
    yield ""
    if average:
        yield f"  π̄ = {plain(average)}"
    yield from _remarks(derivation)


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


def _remarks(derivation: Derivation) -> Iterator[str]:
    formulas = [form for _, form in _titled_forms(derivation) if isinstance(form, Node)]
    if any(node.op == "worlds" for formula in formulas for node in formula.walk()):
        yield "  E[…] is the mean over u, the vector of every action's payoff."
    if derivation.game_names:
        shares, *payoffs = derivation.game_names
        yield f"  In the game, {shares} are population 2's shares; {', '.join(payoffs)} take (own action, other's)."
    for word, second in derivation.game_state.items():
        yield f"  {second} is population 2's {word}."
    if derivation.dynamic:
        yield f"  This is {wording.DYNAMICS[derivation.dynamic]}."
    if warning := wording.validity_warning(derivation):
        yield f"  {warning} See `symlearn check`."
