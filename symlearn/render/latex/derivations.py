"""Closed forms, and the steps that lead to them from the definitions."""

from collections.abc import Iterator, Sequence

from symlearn.language.syntax import Node, name
from symlearn.records.derivations import Derivation, Form, Line
from symlearn.render import wording
from symlearn.render.latex.blocks import Bold
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.notation import DRAWS
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.rules import equal, write_matrix
from symlearn.render.latex.sheet import Sheet, our

_MOST_ACTIONS = 8
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def _formulas(form: Form) -> Iterator[Node]:
    if isinstance(form, Node):
        yield form
    else:
        yield from (formula for part in form[:_MOST_ACTIONS] for formula in _formulas(part))


def _averaged(formula: Node) -> Node:
    return wording.with_average(formula)[0]


def write_derivation(sheet: Sheet, derivation: Derivation, steps: bool = True) -> None:
    forms, lines = derivation.forms, derivation.steps if steps else {}
    gain = "g" if "g" in forms else "eip"
    if warning := wording.validity_warning(derivation):
        sheet.say("{}", Bold(warning))
    _notation(
        sheet,
        derivation,
        [*_formulas(tuple(forms.values())), *(line.formula for each in lines.values() for line in each)],
    )
    moved = "probability" if gain == "g" else "share"
    sheet.say(f"The expected change in the {moved} of action $i$ is")
    chains = {label: lines.get(label) or [Line(f, "")] for label, f in _by_action(forms["f"]).items()}
    _chains(sheet, {our(label): chain for label, chain in chains.items()})
    if not isinstance(forms["f"], Node) and len(forms["f"]) > _MOST_ACTIONS:
        sheet.go_on(f"The other {len(forms['f']) - _MOST_ACTIONS} actions are left out here.")
    sheet.say(f"The expected change in payoff, ${wording.FORMS[gain]} == sum(f(i) * pi[i] for i in actions)$, is")
    _chains(sheet, {our(wording.FORMS[gain]): lines.get(gain) or [Line(next(_formulas(forms[gain])), "")]})
    if derivation.dynamic:
        sheet.go_on(f"The motion is {wording.DYNAMICS[derivation.dynamic]}.")
    _coefficients(sheet, derivation)
    _game(sheet, derivation)


def _by_action(f: Form) -> dict[str, Node]:
    return {"f(i)": f} if isinstance(f, Node) else {f"f({k})": part for k, part in enumerate(_formulas(f), 1)}


def _notation(sheet: Sheet, derivation: Derivation, formulas: Sequence[Node]) -> None:
    shares = ", and $p[i]$ for its share in an infinite population" if derivation.rule.model.observes.peers else ""
    sheet.say(f"Write $pi[i]$ for the mean payoff of action $i${shares}.")
    if average := next(filter(None, (wording.with_average(formula)[1] for formula in formulas)), None):
        sheet.go_on("The average payoff is {}.", equal(wording.AVERAGE, average))
    if any(node.op == "mean" for formula in formulas for node in formula.walk()):
        sheet.explain(DRAWS)


def _chains(sheet: Sheet, chains: dict[Node, Sequence[Line]]) -> None:
    """Chains with the same reasons share a display."""
    longest = tuple(line.why for line in max(chains.values(), key=len))
    groups: dict[tuple[str, ...], list[Equation]] = {}
    for left, lines in chains.items():
        own = tuple(line.why for line in lines)
        groups.setdefault(longest if longest[: len(own)] == own else own, []).extend(
            Equation(None if place else left, _averaged(line.formula)) for place, line in enumerate(lines)
        )
    for count, (reasons, equations) in enumerate(groups.items()):
        if count:
            sheet.go_on("Likewise,")
        sheet.display(equations)
        if reasons[1:]:
            for ordinal, why in zip(_ORDINALS, reasons, strict=False):
                sheet.go_on(f"{capital(ordinal)} equality: {{}}.", prose(sheet, why))
        elif reasons[0]:
            sheet.go_on("This is {}.", prose(sheet, reasons[0]))


def _coefficients(sheet: Sheet, derivation: Derivation) -> None:
    rule, forms = derivation.rule, derivation.forms
    if "B" in forms and not rule.model.response.coefficients:
        sheet.say("In the affine form of Proposition 1 of Börgers, Morales and Sarin, the rule has these coefficients.")
        if written := [Equation(our(f"{key}_ji"), form) for key in "AB" if isinstance(form := forms[key], Node)]:
            sheet.display(written)
        for key in "AB":
            if not isinstance(matrix := forms[key], Node):
                write_matrix(sheet, key, [list(_entries(row)) for row in matrix])
    rate = Node("call", (name("y"),) if rule.model.observes.peers == 2 else (), "#switching_rate")
    members = ", ".join(map(str, derivation.population))
    for key, left, sentence in (
        (
            "switching",
            None,
            "When her own action and those sampled all differ, she adopts $j$ with expected probability",
        ),
        ("rate", rate, "The net flow has the form that Schlag gives for improving rules, with the switching rate"),
        ("population_eip", our("EIP"), f"In the finite population that plays {members}, under random sampling,"),
    ):
        if isinstance(found := forms.get(key), Node):
            sheet.say(sentence)
            sheet.display([Equation(left, _averaged(found), "==" if left else "")])


def _entries(row: Form) -> Iterator[Node]:
    return (entry for part in ((row,) if isinstance(row, Node) else row) for entry in _formulas(part))


def _game(sheet: Sheet, derivation: Derivation) -> None:
    motions = derivation.forms.get("game", ())
    if isinstance(motions, Node) or not motions:
        return
    sentence = "In a game, let {} be the second population's shares, and {} and {} the two populations' payoffs"
    sheet.say(sentence + " (own action first).", *map(name, derivation.game_names))
    for word, second in derivation.game_state.items():
        sheet.go_on("The second population's {} is {}.", name(word), name(second))
    for ordinal, f in zip(_ORDINALS, motions, strict=False):
        sheet.go_on(f"In the {ordinal} population,")
        sheet.display([Equation(our(label), part) for label, part in _by_action(f).items()])
