"""A rule, its scope and its assumptions."""

from collections.abc import Sequence

from symlearn.language import build
from symlearn.language.syntax import SAMPLES, Node, Sampled, free_names, index, name, number
from symlearn.render.glossary import response_call
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import width
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.symbols import REVISION_RATE
from symlearn.render.latex.tables import Cell, table
from symlearn.render.wording import in_words
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule

RATE = Node("call", (our("i"), our("j")), REVISION_RATE)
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
    elif rule.kind == "imitation":
        _imitation(sheet, rule)
    else:
        _protocol(sheet, rule)
    if rule.definitions:
        sheet.go_on("Here")
        equations = [
            Equation(Node("call", tuple(map(name, definition.arguments)), word), definition.body)
            for word, definition in rule.definitions.items()
        ]
        sheet.display(equations, repeats=False)
    if rule.model.response.is_rate:
        _mean_dynamic(sheet)


def write_scope(sheet: Sheet, rule: Rule) -> None:
    _scope(sheet, rule, rule.assumptions, "Every $sigma[i]$ is positive.")


def write_comparison_scope(sheet: Sheet, first: Rule, second: Rule) -> None:
    """Writes the scope of two rules that have been put on common ground."""
    in_both = " in both rules" if "choose" in first.formulas else ""
    _scope(sheet, first, common_assumptions(first), f"Every $sigma[i]$ is positive{in_both}.")
    for place, rule in (("first", first), ("second", second)):
        _assumed(sheet, f"In the {place} rule we assume", own_assumptions(rule))


def _scope(sheet: Sheet, rule: Rule, assumed: Sequence[Node], positivity: str) -> None:
    size = number_of_actions(rule, assumed)
    sheet.say(f"There are {{}} actions, and {rule.model.environments.sentence}.", size, *rule.payoffs)
    if rule.forgone and not rule.model.environments.riskless:
        sheet.go_on("The payoffs of different actions may be correlated in any way.")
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
    if rule.model.observes.means or rule.distributions != {rule.shares}:
        sheet.go_on("A share $p[i]$ may be 0.")
    _assumed(sheet, "We assume", [assumption for assumption in assumed if assumption != size])


def number_of_actions(rule: Rule, assumed: Sequence[Node]) -> Node:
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
    _what_else_she_sees(sheet, rule)
    if rule.updates:
        sheet.go_on("After action $j$ has paid $x$, the state becomes")
        news = {Node("new", (variable(word, rule.state[word]),)): value for word, value in rule.updates.items()}
        sheet.display([Equation(new, value) for new, value in news.items()], repeats=False)
        for new, value in news.items():
            if new.args[0].op == "index":
                sheet.abbreviations.remember(new, value)
    if "choose" in formulas:
        sheet.go_on("The response {} is the probability of $i$ in the new state.", _learners_response(rule))
    else:
        _new_probability(sheet, rule)


def _learners_response(rule: Rule) -> Node:
    return our(response_call("L", rule.model.observes))


def _what_else_she_sees(sheet: Sheet, rule: Rule) -> None:
    if rule.forgone:
        sheet.go_on(
            "She sees $u[k]$, what each action $k$ paid or would have paid. If she played $j$, then $x == u[j]$."
        )
    elif rule.samples:
        peers = (
            "one peer, whose action is" if rule.samples == 1 else f"{in_words(rule.samples)} peers, whose actions are"
        )
        sheet.go_on(f"She also sees {peers} drawn independently from the shares $p$.")
        sentence = "The action of peer $t$ is {}, and its payoff is {}."
        played, paid = _seen_of(rule, "t")
        sheet.go_on(sentence, equal(our("k[t]"), played), equal(our("y[t]"), paid))


def _seen_of(rule: Rule, place: str) -> list[Node]:
    """What the sample at this place played, and was paid."""
    return [Node("sample", (our(place),), Sampled(word, rule.samples)) for word in ("played", "paid")]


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
    sheet.display([Equation(_learners_response(rule), response)], "." if "own" in formulas else ",", repeats=False)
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
    is_numbered = rule.samples > 2 or _numbers_its_samples(rule)
    sheet.say("An individual who played action $i$ for payoff $x$ samples")
    if is_numbered:
        _numbered_samples(sheet, rule)
    elif rule.samples == 2:
        sheet.go_on("one who played $j$ for $y$, and another who played $k$ for $z$.")
    else:
        sheet.go_on("one who played $j$ for $y$.")
    sheet.go_on("Where $j != i$, she adopts $j$ with probability")
    switch = rule.formulas["switch"]
    # A name must show all its arguments, so there is none if a definition reads a letter that the formula does not.
    hidden = free_names(switch, rule.definitions) - free_names(switch) - {*rule.parameters, "n"}
    head = None if hidden else sheet.abbreviations.name(switch)
    sheet.display([Equation(head, switch, "==" if head else "")], repeats=False)
    if is_numbered and rule.samples > 1:
        sheet.go_on("These add up over the samples who played one action, and are averaged over the orders.")
    elif rule.samples > 1:
        sheet.go_on("The same holds with the two samples exchanged, and the two probabilities add up if $j == k$.")
    if "explore" in rule.formulas:
        orders = {1: "", 2: ", averaged over the two orders of the samples"}
        averaged = orders.get(rule.samples, ", averaged over the orders of the samples, with $j$ and $y$ of the first")
        sheet.go_on(f"She also moves to each $r != i$ with this probability{averaged}:")
        sheet.display([Equation(None, rule.formulas["explore"], "")], repeats=False)
    sheet.go_on("Otherwise she keeps $i$.")


def _numbers_its_samples(rule: Rule) -> bool:
    """Whether the author speaks of samples by their places, and not only by the letters j, y, k and z."""
    formulas = [*rule.formulas.values(), *(definition.body for definition in rule.definitions.values())]
    reads_place = "s" not in rule.parameters and "s" in rule.reads(rule.formulas["switch"])
    return reads_place or any(node.op in ("sample", SAMPLES) for formula in formulas for node in formula.walk())


def _numbered_samples(sheet: Sheet, rule: Rule) -> None:
    whom = "one other" if rule.samples == 1 else f"{in_words(rule.samples)} others, in random order"
    sheet.go_on(f"{whom}. For $t <= {rule.samples}$, sample $t$ played {{}} and was paid {{}}.", *_seen_of(rule, "t"))
    played, paid = _seen_of(rule, "s")
    sheet.go_on("She takes each sample $s$ in turn, with {} and {}.", equal(our("j"), played), equal(our("y"), paid))
    if rule.samples == 2:
        sheet.go_on("The other one played $k$ for $z$.")


def _protocol(sheet: Sheet, rule: Rule) -> None:
    sheet.say("In a large population, action $i$ has the share $p[i]$ and the mean payoff $pi[i]$.")
    sheet.go_on("One who plays $i$ switches to $j != i$ at the rate")
    sheet.display([Equation(RATE, rule.formulas["rate"])], repeats=False)
    sheet.abbreviations.remember(RATE.with_args([name("i"), name("j")]), rule.formulas["rate"])


def _mean_dynamic(sheet: Sheet) -> None:
    inflow = Node("mul", (our("p[j]"), RATE.with_args(reversed(RATE.args))))
    net = Node("add", (inflow, Node("neg", (Node("mul", (our("p[i]"), RATE)),))))
    over_others = our("sum(0 for j in actions if j != i)")
    motion = equal(our("f(i)"), over_others.with_args([net, over_others.args[1]]))
    sheet.explain("The mean dynamic is {}, and $g == sum(f(i) * pi[i] for i in actions)$.", motion)
