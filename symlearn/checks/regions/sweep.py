"""The values of one parameter at which a rule is valid and has a property.

An interval of values is put to the checker. If it is proved, it is in. If an obligation fails, every value at
which that obligation fails is out, and what is left of the interval is tried again.
"""

import contextlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symlearn.checks.conditions import Condition
from symlearn.checks.properties import PROPERTIES, validity
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.intervals import Line, Piece
from symlearn.checks.verdicts import verdicts
from symlearn.core.exact import read_number
from symlearn.core.numerals import formula
from symlearn.core.reals import Number, Unsure, between
from symlearn.errors import InputError
from symlearn.language.syntax import Node
from symlearn.prover.hasty import Sceptic, TooHard
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import NOTHING_IN_SCOPE, Contradiction, Prover
from symlearn.prover.subject import Subject
from symlearn.records.regions import Interval, Region
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.rules.reading import narrowed, read_rule
from symlearn.rules.rule import Rule

MAX_ROUNDS = 32
MAX_HALVINGS = 8
MAX_RETREATS = 16  # a retreat is a round that rules some values out and proves none
RETREATS = 3  # between two halvings
SETBACKS = 4  # attempts on one interval that may run out of work, for each unit of patience
MAX_PATIENCE = 4**6

Verdicts = Mapping[str, Result]


class _Progress(NamedTuple):
    """What came of trying one interval."""

    proved: Line = Line()  # the values that were shown to be in
    settled: Line = Line()  # those that were shown to be in or out


def regions(rule: Rule, parameter: str, claim: str, patience: float, persist: bool = True) -> Iterator[Region]:
    """What is known so far, after each interval tried. With `persist`, it goes on for as long as more work may help."""
    if rule.parameters[parameter] or parameter in rule.values:
        raise InputError(f"{parameter} must be one free number", "parameter")
    search = _Search(Prover(Subject((rule,)), patience), parameter, claim)
    while True:
        if search.whole.setting:
            yield from search.rounds()
        if not (persist and search.try_harder()):
            return


class _Search:
    """`inside` has been proved, `open` is not settled, and the rest fails or is not allowed by the assumptions."""

    def __init__(self, whole: Prover, parameter: str, claim: str) -> None:
        self.whole, self.rule, self.parameter, self.claim = whole, whole.subject.rule, parameter, claim
        self.failures = Failures(whole, parameter)
        self.inside, self.open = Line(), self.failures.allowed()
        # Obligations for which looking at all points of over two actions ruled out no more than one probe did.
        self.fruitless: set[Obligation] = set()
        self.starved = False  # an interval was left open for want of work

    def try_harder(self) -> bool:
        """Allows more work, and says whether that may settle more."""
        if self.whole.setting is None:
            return self.whole.try_harder()
        ran_out_of_work = self.starved or self.failures.starved
        if not self.open or not ran_out_of_work or self.whole.patience >= MAX_PATIENCE:
            return False
        self.whole.patience *= 4
        self.starved = self.failures.starved = False
        self.fruitless.clear()
        return True

    def rounds(self) -> Iterator[Region]:
        """Tries the open intervals in turn, and gives what is known after each."""
        queue, retreats, halvings = [self.open], 0, 0
        for _ in range(MAX_ROUNDS):
            # Each entry is cut down to what is still open, and split into single intervals.
            queue = [piece.line for line in queue for piece in (line & self.open).pieces()]
            if not queue or retreats > MAX_RETREATS:
                return
            (piece,) = queue.pop(0).pieces()
            proved, settled = self._try(piece)
            self.inside, self.open = self.inside | proved, self.open - settled
            retreated = bool(settled) and not proved
            if retreated:
                retreats += 1
            # An end that keeps retreating may never arrive, so now and then the plainest number is tried as the end.
            is_stuck = not settled or (retreated and retreats % RETREATS == 0)
            if not is_stuck:
                queue.append(piece.line)
            elif not piece.is_point and halvings < MAX_HALVINGS:
                halvings += 1
                queue += _halves(piece)
            known = _intervals(self.inside), _intervals(self.open)
            yield Region(self.rule, self.parameter, self.claim, scope_text(self.rule), *known)

    def _check(self, piece: Piece) -> tuple[Prover, Verdicts]:
        """The verdicts on an interval, or none if it is too hard for now.

        Raises `Contradiction` if the assumptions allow no value in it.
        """
        subject, patience = Subject((_restricted(self.rule, self.parameter, piece),)), self.whole.patience
        prover = Sceptic(subject, patience, SETBACKS * patience)
        results: Verdicts = {}
        with contextlib.suppress(TooHard):
            results = dict(verdicts(prover, [self.claim], shrunk=False))
        if not self._is_proved(results) and not _is_refuted(results):
            self.starved = self.starved or prover.starved
        return prover, results

    def _is_proved(self, results: Verdicts) -> bool:
        return self.claim in results and results[self.claim].verdict == Verdict.PROVED

    def _try(self, piece: Piece) -> _Progress:
        """Puts one interval to the checker."""
        line = piece.line
        try:
            prover, results = self._check(piece)
        except Contradiction:
            return _Progress(settled=line)
        if self._is_proved(results):
            assert prover.setting is not None
            if not piece.is_point:  # the proof says nothing of values that the assumptions do not allow
                line &= self._where(NOTHING_IN_SCOPE, Probe(prover.setting, {}), line)
            return _Progress(proved=line, settled=line)
        if not _is_refuted(results):
            return _Progress()
        if piece.is_point:
            return _Progress(settled=line)
        out = self._confirmed(self._failing(prover, results, line), results)
        return _Progress(settled=out) if out & line else _Progress()

    def _failing(self, prover: Prover, results: Verdicts, line: Line) -> Line:
        """The values at which the conditions fail that have failed somewhere on the line."""
        is_invalid = results["valid"].verdict == Verdict.REFUTED
        out = Line()
        with contextlib.suppress(TooHard):
            argument = validity(prover) if is_invalid else PROPERTIES[self.claim].argument(prover)
            for part in argument:
                if not isinstance(part, Condition) or not part.necessary:
                    continue  # only the failure of a necessary condition rules a value out
                settled = prover.settled.get(part.obligation)
                if not settled or not settled.probe:
                    continue
                is_for_one_size = part.obligation.tree is None and any(map(callable, part.routes))
                for obligation in _as_formulas(part, settled.probe.point.size):
                    out |= self._where(obligation, settled.probe, line - out, is_for_one_size)
        if self.rule.model.environments.riskless:  # which conditions are necessary was decided on this interval alone
            return out & line
        return out

    def _where(self, obligation: Obligation, probe: Probe, wanted: Line, is_for_one_size: bool = False) -> Line:
        """Values at which an obligation certainly fails: at the probe itself, or else at any point of its size."""
        found, size = Line(), probe.point.size
        with contextlib.suppress(Unsure):
            if wanted:
                found |= self.failures.at_probe(obligation, probe)
            if wanted - found and obligation not in self.fruitless:
                more = self.failures.anywhere(obligation, size)
                if size > 2 and not ((more & wanted) - found):
                    self.fruitless.add(obligation)
                found |= more
            # Where each n rules out a little more, no one of them is enough.
            if wanted - found and size > 3 and not self.rule.actions and not is_for_one_size:
                found |= self.failures.anywhere(obligation, None)
        return found

    def _confirmed(self, out: Line, results: Verdicts) -> Line:
        """The pieces in which the core has replayed a counterexample. After any disagreement, none is believed."""
        if out & self.inside:
            return Line()
        cases = [result.counterexample for result in results.values() if result.counterexample]
        replayed = [read_number(str(case.parameters[self.parameter]), self.parameter) for case in cases]
        confirmed = Line()
        for piece in (out & self.open).pieces():
            if not any(value in piece.line for value in replayed):
                value = piece.interior.sample()
                try:
                    _, there = self._check(Piece(value, value, with_low=True, with_high=True))
                except Contradiction:
                    return Line()
                if self._is_proved(there):
                    return Line()
                if not _is_refuted(there):
                    continue
            confirmed |= piece.line
        return confirmed


def _halves(piece: Piece) -> list[Line]:
    """The piece, cut at a plain number."""
    middle = between(piece.low, piece.high)
    return [piece._replace(high=middle, with_high=True).line, piece._replace(low=middle, with_low=False).line]


def _is_refuted(results: Verdicts) -> bool:
    return any(result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE) for result in results.values())


def _as_formulas(condition: Condition, size: int) -> list[Obligation]:
    """A condition that is code is written out by its routes for just this n or, if it has only one route, by that."""
    if condition.obligation.tree is not None:
        return [condition.obligation]
    if len(condition.routes) > 1:
        routes = [route(size) for route in condition.routes if callable(route)]
    else:
        routes = [route(size) if callable(route) else route for route in condition.routes]
    return [part for route in routes for part in route if isinstance(part, Obligation)]


def _written(end: Number | None) -> Node | None:
    return None if end is None else formula(end)


def _intervals(line: Line) -> tuple[Interval, ...]:
    return tuple(Interval(_written(low), _written(high), *closed) for low, high, *closed in line.pieces())


def as_assumption(parameter: str, low: Node | None, high: Node | None, with_low: bool, with_high: bool) -> str:
    """That the parameter lies in an interval, in the formula language. None is an infinite end."""
    if low is None and high is None:
        return "True"
    if low == high:
        return f"{parameter} == {low}"
    if high is None:
        return f"{parameter} {'>=' if with_low else '>'} {low}"
    below_high = f"{parameter} {'<=' if with_high else '<'} {high}"
    if low is None:
        return below_high
    return f"{low} {'<=' if with_low else '<'} {below_high}"


def _restricted(rule: Rule, parameter: str, piece: Piece) -> Rule:
    """The rule with the parameter assumed to lie in the piece, or set if that is a point."""
    low, high = _written(piece.low), _written(piece.high)
    if low is not None and low == high:
        return narrowed(rule, values={parameter: str(low)})
    within = as_assumption(parameter, low, high, piece.with_low, piece.with_high)
    return read_rule({**rule.table, "assume": [within, *rule.table.get("assume", [])]})
