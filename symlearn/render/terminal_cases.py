"""A case, and what a rule does in it, as lines for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from symlearn.language.syntax import FORGONE
from symlearn.records.cases import Case, Evaluation, Figure
from symlearn.render.table import HeadedTable
from symlearn.render.wording import in_series, payoffs_by_world, rows_by_action

_ROOM_IN_A_CELL = 24  # characters of an exact number
_ROOM_FOR_THE_GAIN = 60
Columns = dict[str, Sequence[str]]  # by its heading, a cell for each action


def evaluation_lines(found: Evaluation) -> Iterator[str | HeadedTable]:
    yield from _setting(found)
    yield from _worlds(found.case)
    if columns := _columns(found):
        rows = rows_by_action(zip(*columns.values(), strict=True))
        yield HeadedTable([["action", *columns], *([action, *cells] for action, cells in rows)])
    for word, values in found.next_state.items():
        if len(values) == 1:
            yield f"new {word} = {_number(values[0])}"
    if found.gain:
        line = f"{found.gain_name} = {_number(found.gain, _ROOM_FOR_THE_GAIN)}"
        if found.rival_gain:
            line += f", and the other rule's is {_number(found.rival_gain, _ROOM_FOR_THE_GAIN)}"
        yield line.replace("= ≈", "≈")
    if found.fault:
        yield found.fault


def _setting(found: Evaluation) -> Iterator[str]:
    """The parts of the case that do not have an entry for each action."""
    case = found.case
    given = {**case.parameters, **case.state}
    facts = [f"{word} = {value}" for word, value in given.items() if isinstance(value, str)]
    if case.population:
        facts.append(f"population ({', '.join(map(str, case.population))})")
    if facts:
        yield ", ".join(facts)
    if found.holds.mixes and found.observes.peers and "p" in case.state:
        yield "the peers' actions are drawn from the shares p"
    if case.observation:
        (action, payoff), *samples = case.observation
        line = f"plays action {action}" if found.observes.means else f"plays action {action} and gets {payoff}"
        if samples:
            line += "; sees " + in_series([f"action {other} paying {y}" for other, y in samples])
        yield line
    if case.payoffs:
        yield f"{FORGONE} is what each action paid or would have paid"


def _worlds(case: Case) -> Iterator[str | HeadedTable]:
    """A row for each world, with what every action pays in it."""
    if not case.worlds:
        return
    columns = {"chance": [world.probability for world in case.worlds]}
    for actions, payoffs in payoffs_by_world(case):
        columns[f"action {actions} pays" if actions.isdigit() else f"actions {actions} pay"] = list(payoffs)
    numbered = enumerate(zip(*columns.values(), strict=True), 1)
    yield HeadedTable([["world", *columns], *([str(world), *cells] for world, cells in numbered)])
    yield ""


def _columns(found: Evaluation) -> Columns:
    """Everything that has an entry for each action. A vector that is named like one of our headings gets its [i]."""
    ours = _our_columns(found)
    given = {**found.case.parameters, **found.case.state}
    vectors = {word: value for word, value in given.items() if not isinstance(value, str)}
    taken = ours.keys() - {found.holds.shares}  # her shares are one vector, whether the case gives them or we do
    return {f"{word}[i]" if word in taken else word: value for word, value in vectors.items()} | ours


def _our_columns(found: Evaluation) -> Columns:
    """Her mixed strategy, the payoffs, and what follows from the case."""
    case = found.case
    columns: Columns = {}
    if found.shares and found.holds.mixes:  # a population's shares are already in the case
        columns[found.holds.shares] = [_number(share) for share in found.shares]
    if case.payoffs:
        columns[FORGONE] = case.payoffs
    sees_means = found.observes.means and all(len(arm) == 1 for arm in case.bandit)
    if case.bandit and sees_means:
        columns["pi"] = [payoff for (payoff,) in case.bandit]
    elif case.bandit:
        columns["pays"] = [_arm(arm) for arm in case.bandit]
    updated = {f"new {word}": values for word, values in found.next_state.items() if len(values) > 1}
    response = "rate to it" if found.observes.means else "tomorrow"
    results = {"mean": () if sees_means else found.means, "f": found.f, **updated, response: found.response}
    for heading, figures in results.items():
        if figures:
            columns[heading] = [_number(figure) for figure in figures]
    return columns


def _number(figure: Figure, room: int = _ROOM_IN_A_CELL) -> str:
    """The shortened number, with a decimal beside an exact one whose size is hard to see."""
    text = figure.shortened(room, digits=4)
    is_simple = figure.fits(6) and "(" not in figure.exact
    if figure.fits(room) and not is_simple:
        return f"{text} ≈ {figure.decimal:.3g}"
    return text


def _arm(arm: Mapping[str, str]) -> str:
    if len(arm) == 1:
        return f"{next(iter(arm))} for sure"
    if len(set(arm.values())) == 1:
        return f"{' or '.join(arm)}, equally likely"
    return ", ".join(f"{payoff} with chance {chance}" for payoff, chance in arm.items())
