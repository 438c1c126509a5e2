"""A rule, its scope and its assumptions."""

from collections.abc import Sequence

from symlearn.language import build
from symlearn.language.syntax import Node, index, name, number
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import width
from symlearn.render.latex.samples import sample_wording
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.tables import Cell, table
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule

_LARGEST_MATRIX = 20  # rows that are shown in full
_CORNER = 6  # rows that are shown of a larger one
_WIDEST_INLINE = 20  # ems of an assumption in running text


def variable(word: str, per_action: bool) -> Node:
    return index(word, name("i")) if per_action else name(word)


def equal(left: Node, right: Node, sign: str = "==") -> Node:
    return Node("compare", (left, right), sign)


def write_rule(sheet: Sheet, rule: Rule) -> None:
    write_about(sheet, rule)
    write_response(sheet, rule)
    write_scope(sheet, rule)


def write_about(sheet: Sheet, rule: Rule) -> None:
    """Writes the rule's description and source, if it has them."""
    sentences = []
    for key, lead in (("description", ""), ("source", "Source: ")):
        if text := str(rule.table.get(key, "")).strip():
            stop = "" if text[-1] in ".?!" else "."
            sentences.append(lead + text + stop)
    if sentences:
        sheet.say("{}", " ".join(sentences))


def write_response(sheet: Sheet, rule: Rule) -> None:
    if rule.kind == "learning":
        _learning(sheet, rule)
    else:
        _imitation(sheet, rule)
    if rule.definitions:
        sheet.go_on("Here")
        equations = [
            Equation(Node("call", tuple(map(name, definition.arguments)), word), definition.body)
            for word, definition in rule.definitions.items()
        ]
        sheet.display(equations, repeats=False)


def write_scope(sheet: Sheet, rule: Rule) -> None:
    _scope(sheet, rule, rule.assumptions, "Every $sigma[i]$ is positive.")


def write_comparison_scope(sheet: Sheet, first: Rule, second: Rule) -> None:
    """Writes the scope of two rules that have been put on common ground."""
    in_both = " in both rules" if "choose" in first.formulas else ""
    _scope(sheet, first, common_assumptions(first), f"Every $sigma[i]$ is positive{in_both}.")
    for place, rule in (("first", first), ("second", second)):
        _assumed(sheet, f"In the {place} rule we assume", own_assumptions(rule))


def _scope(sheet: Sheet, rule: Rule, assumed: Sequence[Node], positivity: str) -> None:
    size = _number_of_actions(rule, assumed)
    sheet.say(f"There are {{}} actions, and {rule.model.environments.sentence}.", size, *rule.payoffs)
    free = [variable(word, per_action) for word, per_action in rule.parameters.items() if word not in rule.values]
    if free:
        sheet.go_on("The parameters are {}." if len(free) > 1 else "The parameter is {}.", series(free))
    if rule.values:
        fixed = (equal(variable(word, rule.parameters[word]), value) for word, value in rule.values.items())
        sheet.go_on("We set {}.", series(fixed))
    if rule.sigma:
        _pinned(sheet, rule.sigma)
    elif rule.kind == "learning":
        sheet.go_on(positivity)
    _assumed(sheet, "We assume", [assumption for assumption in assumed if assumption != size])


def _number_of_actions(rule: Rule, assumed: Sequence[Node]) -> Node:
    """The formula n = 3 if the rule fixes n, or else an assumption such as n ≥ 3, or else n ≥ 2."""
    n = name("n")
    if rule.actions:
        return equal(n, number(rule.actions))
    for assumption in assumed:
        if assumption.value == ">=":
            left, right = assumption.args
            if left == n and right.op == "number" and right.value > 2:
                return assumption
    return equal(n, number(2), ">=")


def _assumed(sheet: Sheet, lead: str, assumptions: Sequence[Node]) -> None:
    if any(width(sheet.flat(assumption)) > _WIDEST_INLINE for assumption in assumptions):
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
    if len(sigma) > _LARGEST_MATRIX:
        entries.append("so on, as in the rule file")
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
    else:
        _new_probability(sheet, rule)


def _new_probability(sheet: Sheet, rule: Rule) -> None:
    """Writes L(j, x)(i) from `own` and `other`, or from the coefficients A and B."""
    formulas = rule.formulas
    if rule.updates:
        sheet.go_on("The new probability of $i$ is")
    else:
        sheet.go_on("After action $j$ has paid $x$, the probability of $i$ is")
    # A rule without `own` and `other` is in the affine form, and then the sentence goes on to its coefficients.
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
    wording = sample_wording(rule.model.observes.peers)
    sheet.say(f"An individual who played action $i$ for payoff $x$ samples {wording.sampled}.")
    sheet.go_on("Where $j != i$, she adopts $j$ with probability")
    sheet.display([Equation(None, rule.formulas["switch"], "")], repeats=False)
    if wording.other_samples:
        sheet.go_on(wording.other_samples)
    if "explore" in rule.formulas:
        sheet.go_on(f"She also moves to each $r != i$ with this probability{wording.exploring}:")
        sheet.display([Equation(None, rule.formulas["explore"], "")], repeats=False)
    sheet.go_on("Otherwise she keeps $i$.")
