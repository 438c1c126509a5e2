"""A case as a table, and the arithmetic that gives f and the gain in it."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import Node, name, number
from symlearn.records.cases import Evaluation, Figure
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import SPACED, Piece, Row, bracketed, listed
from symlearn.render.latex.rules import equal, variable
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.tables import Cell, table

_LONGEST, _MOST_TERMS = 28, 12
_NOISE = 1e-40  # the decimal of a number that is exactly 0 need not be


def formula(text: str) -> Node:
    """A case that a user made may hold anything."""
    try:
        return parse(text)
    except InputError as error:
        raise error.under("case") from None


def value(figure: Figure) -> Node:
    """The exact number, or a decimal if that is long."""
    return formula(figure.exact) if _is_short(figure) else Node("decimal", value=figure.decimal)


def _is_short(figure: Figure) -> bool:
    return len(figure.exact) <= _LONGEST


def _sign(*figures: Figure) -> str:
    return "==" if all(map(_is_short, figures)) else "~"


def _cell(sheet: Sheet, figure: Figure) -> Row:
    return [Piece(r"\approx ", 1.1)] * (not _is_short(figure)) + sheet.flat(value(figure))


def write_case(sheet: Sheet, found: Evaluation, arithmetic: bool = True) -> None:
    """Goes on with the paragraph that is open."""
    case, given = found.case, {**found.case.parameters, **found.case.state}
    facts = [equal(formula(word), formula(entry)) for word, entry in given.items() if isinstance(entry, str)]
    sheet.go_on("Take {}.", series([equal(name("n"), number(case.actions)), *facts]))
    if counts := sorted(Counter(case.population).items()):
        members = (f"{count} {'plays' if count == 1 else 'play'} action {action}" for action, count in counts)
        sheet.go_on(f"Of {len(case.population)} individuals who sample at random, {{}}.", series(members))
    if case.observation:
        own, *samples = (sheet.spans(f"action {action} pays {{}}", formula(x)) for action, x in case.observation)
        sheet.go_on("One's own {}" + "; in the sample, {}" * bool(samples) + ".", own, series(samples))
    if scalars := {word: figures[0] for word, figures in found.next_state.items() if len(figures) == 1}:
        news = (equal(Node("new", (name(word),)), value(new), _sign(new)) for word, new in scalars.items())
        sheet.go_on("Then {}.", series(news))
    _by_action(sheet, _columns(sheet, found))
    if found.outcomes and arithmetic:
        _outcomes(sheet, found)
    if found.gain:
        _gain(sheet, found, found.gain)
    if found.fault:
        _fault(sheet, found.fault)


def _columns(sheet: Sheet, found: Evaluation) -> list[tuple[Cell, Sequence[Cell]]]:
    case, given = found.case, {**found.case.parameters, **found.case.state}
    columns: list[tuple[Cell, Sequence[Cell]]] = [
        (variable(word, True), list(map(formula, entry))) for word, entry in given.items() if not isinstance(entry, str)
    ]
    shares = found.holds.shares
    before = [(variable(shares, True), found.shares)] * (shares not in given)
    after: list[tuple[Cell, Sequence[Figure]]] = [(our("pi[i]"), found.means), (our("f(i)"), found.f)]
    after += [(Node("new", (variable(word, True),)), new) for word, new in found.next_state.items() if len(new) > 1]
    after += [("response", found.response)]

    def printed(some: Iterable[tuple[Cell, Sequence[Figure]]]) -> list[tuple[Cell, Sequence[Cell]]]:
        return [(head, [_cell(sheet, figure) for figure in figures]) for head, figures in some if figures]

    is_sure = all(list(arm.values()) == ["1"] for arm in case.bandit)
    pays = [
        (
            "sure payoff" if is_sure else "payoff (probability)",
            [_arm(sheet, arm, is_sure) for arm in case.bandit],
        )
    ]
    return [*columns, *printed(before), *pays * bool(case.bandit), *printed(after)]


def _arm(sheet: Sheet, arm: Mapping[str, str], is_sure: bool) -> Row:
    if is_sure:
        return sheet.flat(formula(next(iter(arm))))
    parts = ((sheet.flat(formula(x)), sheet.flat(formula(chance))) for x, chance in arm.items())
    return listed(([*x, Piece(r"\;", 0.35), *bracketed(chance)] for x, chance in parts), SPACED)


def _by_action(sheet: Sheet, columns: Sequence[tuple[Cell, Sequence[Cell]]]) -> None:
    """A long run of actions that are alike takes one row."""
    rows: list[list[Cell]] = []
    for row, run in itertools.groupby(
        enumerate(zip(*(cells for _, cells in columns), strict=True), 1), lambda pair: pair[1]
    ):
        actions = [str(action) for action, _ in run]
        rows += [[label, *row] for label in ([f"{actions[0]}–{actions[-1]}"] if len(actions) > 3 else actions)]
    if rows:
        table(sheet, ["action", *(head for head, _ in columns)], rows)


def _outcomes(sheet: Sheet, found: Evaluation) -> None:
    sheet.go_on(
        "These are the observations, as (action, payoff){}, with the response to each:",
        " with one's own first" if len(found.outcomes[0].observation) > 1 else "",
    )
    rows: list[list[Cell]] = [
        [
            listed(bracketed(listed([sheet.flat(number(action)), sheet.flat(formula(x))])) for action, x in seen),
            *(_cell(sheet, figure) for figure in (chance, *response)),
        ]
        for seen, chance, response in found.outcomes
    ]
    table(sheet, ["observation", "probability", *(f"action {k + 1}" for k in range(len(found.f)))], rows)
    sheet.go_on("Weighting the responses by their probabilities,")
    equations = []
    for k, (share, change) in enumerate(zip(found.shares, found.f, strict=True)):
        pairs = [
            (outcome.chance, outcome.response[k]) for outcome in found.outcomes if outcome.response[k].exact != "0"
        ]
        terms = (*_products(pairs), Node("neg", (value(share),)))
        worked = equal(Node("add", terms), value(change), _sign(change, *itertools.chain(*pairs), share))
        equations.append(Equation(our(f"f({k + 1})"), worked, _sign(*itertools.chain(*pairs), share)))
    sheet.display(equations, repeats=False)


def _products(pairs: Iterable[tuple[Figure, Figure]]) -> list[Node]:
    return [Node("mul", (value(a), value(b))) for a, b in pairs]


def _gain(sheet: Sheet, found: Evaluation, gain: Figure) -> None:
    steps = [("==", our("sum(f(i) * pi[i] for i in actions)"))]
    sign = _sign(*found.f, *found.means)
    if len(found.f) <= _MOST_TERMS and (sign == "==" or not _is_short(gain)):
        steps.append((sign, Node("add", tuple(_products(zip(found.f, found.means, strict=True))))))
    steps.append((_sign(gain), value(gain)))
    if abs(gain.decimal) > _NOISE and not found.rival_gain:
        steps.append(("<" if gain.decimal < 0 else ">", build.ZERO))
    sides = [our(found.gain_name), *(side for _, side in steps)]
    links = tuple(equal(left, right, sign) for left, (sign, right) in zip(sides, steps, strict=False))
    sheet.go_on("The expected change in payoff is")
    sheet.display([Equation(None, Node("and", links), "")], repeats=False)
    if rival := found.rival_gain:
        sheet.go_on("The other rule has {} in this case.", equal(our(found.gain_name), value(rival), _sign(rival)))


def _fault(sheet: Sheet, fault: str) -> None:
    """A sentence about the response, or the assumption that the step breaks."""
    try:
        sheet.go_on("The new state breaks the assumption {}.", parse(fault))
    except InputError:
        sheet.go_on("So {}.", fault)
