"""A rule, its scope and its assumptions."""

from collections.abc import Sequence

from symlearn.language import build
from symlearn.language.syntax import Node, index, name, number
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import width
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.tables import Cell, table
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule

_LARGEST_MATRIX, _CORNER = 20, 6


def variable(word: str, per_action: bool) -> Node:
    return index(word, name("i")) if per_action else name(word)


def equal(left: Node, right: Node, sign: str = "==") -> Node:
    return Node("compare", (left, right), sign)


def write_rule(sheet: Sheet, rule: Rule) -> None:
    write_about(sheet, rule)
    write_response(sheet, rule)
    write_scope(sheet, rule)


def write_about(sheet: Sheet, rule: Rule) -> None:
    texts = {lead: str(rule.table.get(key, "")).strip() for key, lead in (("description", ""), ("source", "Source: "))}
    if about := [lead + text + "." * (text[-1] not in ".?!") for lead, text in texts.items() if text]:
        sheet.say("{}", " ".join(about))


def write_response(sheet: Sheet, rule: Rule) -> None:
    (_learning if rule.kind == "learning" else _imitation)(sheet, rule)
    if rule.definitions:
        sheet.go_on("Here")
        heads = {Node("call", tuple(map(name, d.arguments)), word): d.body for word, d in rule.definitions.items()}
        sheet.display([Equation(head, body) for head, body in heads.items()], repeats=False)


def write_scope(sheet: Sheet, rule: Rule) -> None:
    _scope(sheet, rule, rule.assumptions, "Every $sigma[i]$ is positive.")


def write_comparison_scope(sheet: Sheet, first: Rule, second: Rule) -> None:
    """The rules are on common ground."""
    in_both = " in both rules" if "choose" in first.formulas else ""
    _scope(sheet, first, common_assumptions(first), f"Every $sigma[i]$ is positive{in_both}.")
    for place, rule in (("first", first), ("second", second)):
        _assumed(sheet, f"In the {place} rule we assume", own_assumptions(rule))


def _scope(sheet: Sheet, rule: Rule, assumed: Sequence[Node], positivity: str) -> None:
    size = equal(name("n"), number(rule.actions or 2), "==" if rule.actions else ">=")
    bounds = [a for a in assumed if a.value == ">=" and a.args[0] == name("n") and a.args[1].op == "number"]
    size = next((bound for bound in bounds if bound.args[1].value > 2 and not rule.actions), size)
    assumptions = [assumption for assumption in assumed if assumption != size]
    sheet.say(f"There are {{}} actions, and {rule.model.environments.sentence}.", size, *rule.payoffs)
    if free := [variable(word, each) for word, each in rule.parameters.items() if word not in rule.values]:
        sheet.go_on(f"The parameter{'s are' if free[1:] else ' is'} {{}}.", series(free))
    if rule.values:
        fixed = (equal(variable(word, rule.parameters[word]), value) for word, value in rule.values.items())
        sheet.go_on("We set {}.", series(fixed))
    if rule.sigma:
        _pinned(sheet, rule.sigma)
    elif rule.kind == "learning":
        sheet.go_on(positivity)
    _assumed(sheet, "We assume", assumptions)


def _assumed(sheet: Sheet, lead: str, assumptions: Sequence[Node]) -> None:
    if any(width(sheet.flat(assumption)) > 20 for assumption in assumptions):
        sheet.go_on(lead)
        sheet.display([Equation(None, assumption, "") for assumption in assumptions], repeats=False)
    elif assumptions:
        sheet.go_on(lead + " {}.", series(assumptions))


def _pinned(sheet: Sheet, sigma: Sequence[Node]) -> None:
    if len({*sigma}) == 1:
        sheet.go_on("The state is fixed at {} for every $i$.", equal(our("sigma[i]"), sigma[0]))
        return
    entries: list[Insert] = [
        equal(index("sigma", number(k)), value) for k, value in enumerate(sigma[:_LARGEST_MATRIX], 1)
    ]
    entries += ["so on, as in the rule file"] * (len(sigma) > _LARGEST_MATRIX)
    sheet.go_on("The state is fixed at {}.", series(entries))


def _learning(sheet: Sheet, rule: Rule) -> None:
    formulas = rule.formulas
    sheet.say("A learner plays action $i$ with probability")
    if "choose" in formulas:
        sheet.display([Equation(our("sigma[i]"), formulas["choose"])], repeats=False)
    else:
        sheet.go_on("$sigma[i]$.")
    if rule.updates:
        sheet.go_on("After action $j$ has paid $x$, the state becomes")
        news = {Node("new", (variable(word, rule.state[word]),)): value for word, value in rule.updates.items()}
        sheet.display([Equation(new, value) for new, value in news.items()], repeats=False)
    if "choose" in formulas:
        sheet.go_on("The response $L(j, x, i)$ is the probability of $i$ in the new state.")
        return
    sheet.go_on(
        "{} probability of $i$ is", "The new" if rule.updates else sheet.spans("After action $j$ has paid $x$, the")
    )
    step = "(A_ji + B_ji * x)"
    own, other = our(f"sigma[i] + (1 - sigma[i]) * {step}"), our(f"sigma[i] - sigma[i] * {step}")
    response = build.choice(our("i == j"), formulas.get("own", own), formulas.get("other", other))
    sheet.display([Equation(our("L(j, x, i)"), response)], "." if "own" in formulas else ",", repeats=False)
    if written := [Equation(our(f"{key}_ji"), formulas[key]) for key in "AB" if key in formulas]:
        sheet.go_on("with")
        sheet.display(written, repeats=False)
    for key, matrix in rule.matrices.items():
        write_matrix(sheet, key, matrix)


def write_matrix(sheet: Sheet, key: str, matrix: Sequence[Sequence[Node]]) -> None:
    size = len(matrix) if len(matrix) <= _LARGEST_MATRIX else _CORNER
    part = f"The first {size} of the {len(matrix)} rows and columns" if size < len(matrix) else "The entries"
    sheet.go_on(f"{part} of ${key}_ji$ are:")
    head: list[Cell] = ["", *(our(f"i == {k + 1}") for k in range(size))]
    table(sheet, head, [[our(f"j == {k + 1}"), *matrix[k][:size]] for k in range(size)])


def _imitation(sheet: Sheet, rule: Rule) -> None:
    two = rule.samples == 2
    sheet.say(
        "An individual who played action $i$ for payoff $x$ samples one who played $j$ for $y$"
        + ", and another who played $k$ for $z$" * two
        + "."
    )
    sheet.go_on("Where $j != i$, she adopts $j$ with probability")
    sheet.display([Equation(None, rule.formulas["switch"], "")], repeats=False)
    if two:
        sheet.go_on("The same holds with the two samples exchanged, and the two probabilities add up if $j == k$.")
    if "explore" in rule.formulas:
        sheet.go_on(
            "She also moves to each $r != i$ with this probability"
            + ", averaged over the two orders of the samples" * two
            + ":"
        )
        sheet.display([Equation(None, rule.formulas["explore"], "")], repeats=False)
    sheet.go_on("Otherwise she keeps $i$.")
