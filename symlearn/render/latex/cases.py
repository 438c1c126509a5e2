"""A case as a table, and the arithmetic that gives f and the gain in it."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import FORGONE, Node, index, name, number
from symlearn.records.cases import Case, Evaluation, Figure, Outcome
from symlearn.render.latex.decimals import Decimals, for_a_case
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import SPACED, Piece, Row, bracketed, listed, operator
from symlearn.render.latex.rules import RATE, equal, variable
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.tables import Cell, table
from symlearn.render.wording import payoffs_by_world, rows_by_action

Column = tuple[Cell, Sequence[Cell]]  # a heading, and a cell for each action

_ROOM = 28  # characters of an exact number
_MOST_TERMS = 12  # of the gain that are written out
_NOISE = 1e-40  # the decimal of a number that is exactly 0 need not be


def formula(text: str) -> Node:
    """Parses an entry of a case. One that a user made may hold anything, so the error names the case."""
    try:
        return parse(text)
    except InputError as error:
        raise error.under("case") from None


class _Numbers(NamedTuple):
    """How the figures of a case are shown. With no `decimals`, each is exact unless it is long."""

    decimals: Decimals | None = None

    def _rounded(self, figure: Figure) -> Node | None:
        return self.decimals[figure.exact] if self.decimals else None

    def _is_exact(self, figure: Figure) -> bool:
        return figure.fits(_ROOM) and not self._rounded(figure)

    def value(self, figure: Figure) -> Node:
        if self._is_exact(figure):
            return formula(figure.exact)
        return self._rounded(figure) or Node("decimal", value=figure.decimal)

    def sign(self, *figures: Figure) -> str:
        """The sign of an equation that shows these numbers: it is approximate if any is shown as a decimal."""
        return "==" if all(map(self._is_exact, figures)) else "~"

    def cell(self, sheet: Sheet, figure: Figure) -> Row:
        """The exact number if it is short, and its decimal if it has one."""
        value = self.value(figure)
        if self._is_exact(figure):
            return sheet.flat(value)
        if figure.fits(_ROOM):
            return sheet.flat(equal(formula(figure.exact), value, "~"))
        return [Piece(r"\approx ", 1.1), *sheet.flat(value)]

    def products(self, pairs: Iterable[tuple[Figure, Figure]]) -> list[Node]:
        return [Node("mul", (self.value(a), self.value(b))) for a, b in pairs]

    def leading_to(self, result: Figure) -> "_Numbers":
        """For the terms of a sum. Where their irrational parts cancel, only the exact ones show that."""
        return self if self._rounded(result) else _Numbers()


def _rounding(sheet: Sheet, decimals: Decimals) -> None:
    """Says how many places the decimals have, and gives those that a reader would look up."""
    if decimals.places:
        sheet.go_on(f"Irrational numbers are rounded to {decimals.places} places, which changes no sign below.")
    if parts := decimals.of_parts()[:_MOST_TERMS]:
        sheet.go_on("We use {}.", series(equal(part, decimal, "~") for part, decimal in parts))


def write_case(sheet: Sheet, found: Evaluation, arithmetic: bool = True) -> None:
    """Adds the case to the paragraph that is open. With `arithmetic`, it shows how f is worked out."""
    _setting(sheet, found)
    decimals = for_a_case(found)
    _rounding(sheet, decimals)
    numbers = _Numbers(decimals)
    if scalars := {word: figures[0] for word, figures in found.next_state.items() if len(figures) == 1}:
        news = (
            equal(Node("new", (name(word),)), numbers.value(new), numbers.sign(new)) for word, new in scalars.items()
        )
        sheet.go_on("Then {}.", series(news))
    if found.case.worlds:
        _worlds(sheet, found.case)
    _by_action(sheet, _columns(sheet, numbers, found))
    if found.outcomes and arithmetic and found.observes.means:
        _rates(sheet, numbers, found)
        _mean_dynamic(sheet, numbers, found)
    elif found.outcomes and arithmetic:
        _outcomes(sheet, numbers, found)
        _expected_changes(sheet, numbers, found)
    if found.gain:
        _gain(sheet, numbers, found, found.gain)
    if found.fault:
        _fault(sheet, found)


def _setting(sheet: Sheet, found: Evaluation) -> None:
    """Writes the parts of the case that do not have an entry for each action."""
    case = found.case
    given = {**case.parameters, **case.state}
    facts = [equal(formula(word), formula(entry)) for word, entry in given.items() if isinstance(entry, str)]
    sheet.go_on("Take {}.", series([equal(name("n"), number(case.actions)), *facts]))
    if case.population:
        counts = sorted(Counter(case.population).items())
        members = (f"{count} {'plays' if count == 1 else 'play'} action {action}" for action, count in counts)
        sheet.go_on(f"Of {len(case.population)} individuals, {{}}.", series(members))
        finite = ", so $f$ here is that of this finite population, not of an infinite one" if found.f else ""
        sheet.go_on(f"Each samples from the others, without replacement{finite}.")
    elif found.outcomes and found.observes.peers and found.holds.shares in found.observes.variables:
        sheet.go_on("The population is infinite.")
    if found.observes.peers and "p" in case.state.keys() - {found.holds.shares}:
        sheet.go_on("The peers' actions are drawn from the shares $p$.")
    if case.observation and found.observes.means:
        sheet.go_on(f"One's own action is {case.observation[0][0]}.")
    elif case.observation:
        own, *samples = (sheet.spans(f"action {action} pays {{}}", formula(x)) for action, x in case.observation)
        if samples:
            sheet.go_on("One's own {}; in the sample, {}.", own, series(samples))
        else:
            sheet.go_on("One's own {}.", own)
    if case.payoffs:
        sheet.go_on("Action $i$ paid or would have paid $u[i]$.")


def _worlds(sheet: Sheet, case: Case) -> None:
    """Writes the joint distribution of the payoffs, with a row for each world."""
    sheet.go_on("The actions pay together, as in one of these worlds:")
    columns: list[Column] = [("probability", [formula(world.probability) for world in case.worlds])]
    for actions, payoffs in payoffs_by_world(case):
        heading = index(FORGONE, number(int(actions))) if actions.isdigit() else f"actions {actions}"
        columns.append((heading, list(map(formula, payoffs))))
    numbered = enumerate(zip(*(cells for _, cells in columns), strict=True), 1)
    table(sheet, ["world", *(heading for heading, _ in columns)], [[str(world), *cells] for world, cells in numbered])


def _columns(sheet: Sheet, numbers: _Numbers, found: Evaluation) -> list[Column]:
    """Everything that has an entry for each action: what the case gives, and then what follows from it."""
    case = found.case
    given = {**case.parameters, **case.state}
    columns: list[Column] = []

    def add(heading: Cell, figures: Sequence[Figure]) -> None:
        if figures:
            columns.append((heading, [numbers.cell(sheet, figure) for figure in figures]))

    for word, entry in given.items():
        if not isinstance(entry, str):
            columns.append((variable(word, per_action=True), list(map(formula, entry))))
    if found.holds.shares not in given:
        add(variable(found.holds.shares, per_action=True), found.shares)
    if case.payoffs:
        columns.append((our("u[i]"), list(map(formula, case.payoffs))))
    if case.bandit and found.observes.means and all(len(arm) == 1 for arm in case.bandit):
        columns.append((our("pi[i]"), [formula(payoff) for (payoff,) in case.bandit]))
    else:
        if case.bandit:
            columns.append(_payoffs(sheet, case.bandit))
        add(our("pi[i]"), found.means)
    add(our("f(i)"), found.f)
    for word, new in found.next_state.items():
        if len(new) > 1:
            add(Node("new", (variable(word, per_action=True),)), new)
    add("rate to it" if found.observes.means else "response", found.response)
    return columns


def _payoffs(sheet: Sheet, bandit: Sequence[Mapping[str, str]]) -> Column:
    if all(list(arm.values()) == ["1"] for arm in bandit):
        return "sure payoff", [sheet.flat(formula(payoff)) for (payoff,) in bandit]
    return "payoff (probability)", [_lottery(sheet, arm) for arm in bandit]


def _lottery(sheet: Sheet, arm: Mapping[str, str]) -> Row:
    parts = ((sheet.flat(formula(payoff)), sheet.flat(formula(chance))) for payoff, chance in arm.items())
    return listed(([*payoff, Piece(r"\;", 0.35), *bracketed(chance)] for payoff, chance in parts), SPACED)


def _by_action(sheet: Sheet, columns: Sequence[Column]) -> None:
    by_action = zip(*(cells for _, cells in columns), strict=True)
    rows = [[action, *cells] for action, cells in rows_by_action(by_action)]
    if rows:
        table(sheet, ["action", *(heading for heading, _ in columns)], rows)


def _outcomes(sheet: Sheet, numbers: _Numbers, found: Evaluation) -> None:
    if found.outcomes[0].payoffs:
        sheet.go_on("These are the observations, as her action $j$ and all payoffs $u$, with the response to each:")
    else:
        order = " with one's own first" if len(found.outcomes[0].observation) > 1 else ""
        sheet.go_on("These are the observations, as (action, payoff){}, with the response to each:", order)
    rows: list[list[Cell]] = []
    for outcome in found.outcomes:
        rows.append(
            [_seen(sheet, outcome), *(numbers.cell(sheet, figure) for figure in (outcome.chance, *outcome.response))]
        )
    table(sheet, ["observation", "probability", *(f"action {k + 1}" for k in range(len(found.f)))], rows)


def _seen(sheet: Sheet, outcome: Outcome) -> Row:
    def in_brackets(*entries: Node) -> Row:
        return bracketed(listed(map(sheet.flat, entries)))

    if not outcome.payoffs:
        return listed(in_brackets(number(action), formula(x)) for action, x in outcome.observation)
    ((action, _),) = outcome.observation
    payoffs = [*sheet.flat(our(FORGONE)), operator("=", cost=0), *in_brackets(*map(formula, outcome.payoffs))]
    return listed([sheet.flat(equal(our("j"), number(action))), payoffs], SPACED)


def _rates(sheet: Sheet, numbers: _Numbers, found: Evaluation) -> None:
    """A protocol has an outcome for each action in use, whose chance is that action's share."""
    sheet.go_on("These are the rates {} out of each action in use:", RATE)
    rows: list[list[Cell]] = []
    for ((own, _),), _, rates, _ in found.outcomes:
        cells = ("" if action == own else numbers.cell(sheet, rate) for action, rate in enumerate(rates, 1))
        rows.append([our(f"i == {own}"), *cells])
    table(sheet, ["", *(our(f"j == {k + 1}") for k in range(len(found.f)))], rows)


def _mean_dynamic(sheet: Sheet, numbers: _Numbers, found: Evaluation) -> None:
    """Writes each f(i) as its inflows less its outflows, each a share times a rate, without those that are 0."""
    sheet.go_on("Weighting the rates by the shares, inflow less outflow is")
    flows = [
        (own, target, share, rate)
        for ((own, _),), share, rates, _ in found.outcomes
        for target, rate in enumerate(rates, 1)
        if rate.exact != "0"
    ]
    equations = []
    for action, change in enumerate(found.f, 1):
        inflows = [(share, rate) for _, target, share, rate in flows if target == action]
        outflows = [(share, rate) for own, _, share, rate in flows if own == action]
        shown = numbers.leading_to(change)
        terms = [*shown.products(inflows), *(Node("neg", (product,)) for product in shown.products(outflows))]
        inputs = list(itertools.chain(*inflows, *outflows))
        worked = (
            equal(Node("add", tuple(terms)), numbers.value(change), shown.sign(change, *inputs))
            if terms
            else numbers.value(change)
        )
        equations.append(Equation(our(f"f({action})"), worked, shown.sign(*inputs)))
    sheet.display(equations, repeats=False)


def _expected_changes(sheet: Sheet, numbers: _Numbers, found: Evaluation) -> None:
    """Writes each f(i) as Σ chance × response − today's share, without the terms that are 0."""
    sheet.go_on("Weighting the responses by their probabilities,")
    equations = []
    for k, (share, change) in enumerate(zip(found.shares, found.f, strict=True)):
        pairs = [(chance, response[k]) for _, chance, response, _ in found.outcomes if response[k].exact != "0"]
        inputs = [*itertools.chain(*pairs), share]
        shown = numbers.leading_to(change)
        total = Node("add", (*shown.products(pairs), Node("neg", (shown.value(share),))))
        worked = equal(total, numbers.value(change), shown.sign(change, *inputs))
        equations.append(Equation(our(f"f({k + 1})"), worked, shown.sign(*inputs)))
    sheet.display(equations, repeats=False)


def _gain(sheet: Sheet, numbers: _Numbers, found: Evaluation, gain: Figure) -> None:
    """Writes the chain gain = Σ f(i) πᵢ = its terms = its value > 0, or as much of it as helps."""
    links = [equal(our(found.gain_name), our("sum(f(i) * pi[i] for i in actions)"))]

    def link(sign: str, right: Node) -> None:
        links.append(equal(links[-1].args[1], right, sign))

    shown = numbers.leading_to(gain)
    sign = shown.sign(*found.f, *found.means)
    # Rounded terms must not be said to equal an exact gain.
    if len(found.f) <= _MOST_TERMS and (sign == "==" or shown.sign(gain) == "~"):
        link(sign, Node("add", tuple(shown.products(zip(found.f, found.means, strict=True)))))
    link(numbers.sign(gain), numbers.value(gain))
    if abs(gain.decimal) > _NOISE and not found.rival_gain:
        link("<" if gain.decimal < 0 else ">", build.ZERO)
    sheet.go_on("So" if found.observes.means else "The expected change in payoff is")
    sheet.display([Equation(None, Node("and", tuple(links)), "")], repeats=False)
    if rival := found.rival_gain:
        sheet.go_on(
            "The other rule has {} in this case.",
            equal(our(found.gain_name), numbers.value(rival), numbers.sign(rival)),
        )


def _fault(sheet: Sheet, found: Evaluation) -> None:
    if found.fault_is_assumption:
        sheet.go_on("The new state breaks the assumption {}.", formula(found.fault))
    else:
        sheet.go_on("So {}.", found.fault)
