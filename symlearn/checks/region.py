"""The values of one parameter at which a rule is valid and has a property.

An interval of values is put to the checker. If it is proved, it is in. If an obligation fails, every value at
which that obligation fails is out, and what is left of the interval is tried again.
"""

from collections.abc import Callable, Iterator

from symlearn.checks.conditions import Condition
from symlearn.checks.properties import ARGUMENTS, validity, verdicts
from symlearn.core.deciding import is_rational
from symlearn.core.numerals import formula
from symlearn.core.point import as_vectors
from symlearn.core.reals import Number, Unsure, between
from symlearn.errors import InputError
from symlearn.language.interpreter import Domain, Scope, Undefined, Value
from symlearn.language.syntax import LOOPS, Node
from symlearn.prover.line import EVERYTHING, Line
from symlearn.prover.obligation import Obligation
from symlearn.prover.projection import failing, failing_for_large_n
from symlearn.prover.sampling import Probe
from symlearn.prover.strategy import NOTHING_IN_SCOPE, Contradiction, Prover
from symlearn.prover.theory import Theory
from symlearn.prover.world import OutOfTime
from symlearn.results import Interval, Region, Verdict, scope_text
from symlearn.rules.reading import narrowed, read_rule
from symlearn.rules.rule import Rule

MAX_ROUNDS = 24
MAX_HALVINGS = 4
RETREATS = 4
Piece = tuple[Number | None, Number | None, bool, bool]


def regions(rule: Rule, parameter: str, claim: str, patience: float) -> Iterator[Region]:
    """What is known so far, after each interval tried."""
    if rule.parameters[parameter] or parameter in rule.values:
        raise InputError(f"{parameter} must be one free number", "parameter")
    whole = Prover(Theory((rule,)), patience)
    inside, open_, halvings = Line(), _allowed(rule, parameter, patience), 0
    queue, retreats = [open_], 0
    for _ in range(MAX_ROUNDS if whole.setting else 0):
        queue = [Line.of(*piece) for line in queue for piece in (line & open_).pieces()]
        if not queue or retreats > 3 * RETREATS:
            break
        (piece,) = queue.pop(0).pieces()
        holds, settled = _try(whole, parameter, claim, piece)
        inside, open_ = inside | holds, open_ - settled
        # An end that keeps retreating may never arrive, so every few rounds the plainest number is tried as the end.
        if settled and (holds or (retreats := retreats + 1) % RETREATS):
            queue.append(Line.of(*piece))
        elif (piece[0] is None or piece[0] is not piece[1]) and (halvings := halvings + 1) <= MAX_HALVINGS:
            middle = between(*piece[:2])
            queue += [Line.of(piece[0], middle, piece[2], True), Line.of(middle, piece[1], False, piece[3])]
        yield Region(rule, parameter, claim, scope_text(rule), _intervals(inside), _intervals(open_))


def _allowed(rule: Rule, parameter: str, patience: float) -> Line:
    """A first cut, by the assumptions that speak of this parameter alone."""
    alone = [assumption for assumption in rule.assumptions if rule.reads(assumption) == {parameter}]

    def breaks_one(scope: Scope, domain: Domain) -> bool:
        try:
            return not all(rule.code(each)({parameter: scope["behaviour"].scope["value"]}, domain) for each in alone)
        except Undefined:
            return True

    if any(node.op in LOOPS or node.value in rule.definitions for each in alone for node in each.walk()):
        return EVERYTHING
    return _may_fail(breaks_one, 2, patience)


def _about_one_number(size: int) -> Rule:
    return read_rule({"kind": "learning", "parameters": ["value"], "sigma": [f"1/{size}"] * size, "B": 0})


def _may_fail(claim: Callable[[Scope, Domain], bool], size: int, patience: float) -> Line:
    """The values at which a claim about one number, called "value", may be false."""
    rule = _about_one_number(size)
    return failing(
        Prover(Theory((rule,)), patience), Obligation("", claim, concrete=True), size, "value", certain=False
    )


def _written(end: Number | None) -> Node | None:
    return None if end is None else formula(end)


def _intervals(line: Line) -> tuple[Interval, ...]:
    return tuple(Interval(_written(low), _written(high), *closed) for low, high, *closed in line.pieces())


def as_assumption(parameter: str, low: Node | None, high: Node | None, with_low: bool, with_high: bool) -> str:
    if low is not None and low == high:
        return f"{parameter} == {low}"
    if high is None:
        return "True" if low is None else f"{parameter} {'>=' if with_low else '>'} {low}"
    return (
        "" if low is None else f"{low} {'<=' if with_low else '<'} "
    ) + f"{parameter} {'<=' if with_high else '<'} {high}"


def _restricted(rule: Rule, parameter: str, piece: Piece) -> Rule:
    low, high = map(_written, piece[:2])
    if low is not None and low == high:
        return narrowed(rule, values={parameter: str(low)})
    return read_rule(
        {**rule.table, "assume": [as_assumption(parameter, low, high, *piece[2:]), *rule.table.get("assume", [])]}
    )


def _try(whole: Prover, parameter: str, claim: str, piece: Piece) -> tuple[Line, Line]:
    """The values of an interval that were shown to be in, and those that were settled either way."""
    prover, line = Prover(Theory((_restricted(whole.theory.rule, parameter, piece),)), whole.patience), Line.of(*piece)
    try:
        results = dict(verdicts(prover, [claim], shrunk=False))
    except Contradiction:
        return Line(), line
    if results[claim].verdict == Verdict.PROVED:
        assert prover.setting is not None
        allowed = (
            line
            if piece[0] is piece[1] is not None
            else line & _where(whole, NOTHING_IN_SCOPE, Probe(prover.setting, {}), parameter, line)
        )
        return allowed, allowed
    if all(result.verdict in (Verdict.PROVED, Verdict.UNKNOWN) for result in results.values()):
        return Line(), Line()
    if piece[0] is piece[1] is not None:
        return Line(), line
    argument = validity(prover) if results["valid"].verdict == Verdict.REFUTED else ARGUMENTS[claim][0](prover)
    out = Line()
    for part in argument:
        settled = prover.settled.get(part.obligation) if isinstance(part, Condition) and part.necessary else None
        if settled and settled.probe:
            out |= _where(whole, part.obligation, settled.probe, parameter, line)  # type: ignore[union-attr]
    if whole.theory.rule.environments == "sure":  # which conditions are necessary was decided on this interval alone
        out &= line
    return Line(), out if out & line else Line()


def _where(whole: Prover, obligation: Obligation, probe: Probe, parameter: str, wanted: Line) -> Line:
    """Values at which an obligation certainly fails: at the probe itself, or else at any point of its size."""
    found = Line()
    for search in (_at_the_probe, _anywhere, _eventually):
        try:
            found |= search(whole, obligation, probe, parameter) if wanted - found else Line()
        except (OutOfTime, Unsure):
            continue
    return found


def _anywhere(whole: Prover, obligation: Obligation, probe: Probe, parameter: str) -> Line:
    return failing(whole, obligation, probe.point.size, parameter, certain=True)


def _eventually(whole: Prover, obligation: Obligation, probe: Probe, parameter: str) -> Line:
    """Where each n rules out a little more, no one of them is enough."""
    return failing_for_large_n(whole, obligation, parameter) if probe.point.size > 3 else Line()


def _at_the_probe(whole: Prover, obligation: Obligation, probe: Probe, parameter: str) -> Line:
    """With everything else held where it failed, only the parameter is unknown. This also serves exp and log."""
    point, theory = probe.point, whole.theory
    numbers = [
        *probe.bound.values(),
        *(x for v in point.variables.values() for x in (v if isinstance(v, tuple) else (v,))),
    ]
    if not all(map(is_rational, numbers)) or "pi" in obligation.reads:
        return Line()

    def fails(scope: Scope, domain: Domain) -> bool:
        variables = as_vectors(point.variables) | {parameter: scope["behaviour"].scope["value"]}
        try:
            behaviours = theory.behaviours(domain, variables)
            if not behaviours[0].in_scope():
                return False
        except Undefined:
            return False
        bound: dict[str, Value] = dict(probe.bound)
        low, high = behaviours[0].low, behaviours[0].high
        if not all(
            domain.compare("<=", low, bound[x]) and domain.compare("<=", bound[x], high)
            for x in obligation.payoffs.split()
        ):
            return False
        try:
            return not obligation.holds(theory.scope(behaviours, abs) | bound, domain)
        except Undefined:
            return True

    if theory.rule.environments == "binary" and any(parameter in theory.rule.reads(end) for end in theory.rule.payoffs):
        return Line()
    found, here = EVERYTHING - _may_fail(fails, point.size, whole.patience), point.variables[parameter]
    for side in () if here in found else (Line.of(here, None, True, False), Line.of(None, here, False, True)):
        rule = _restricted(_about_one_number(point.size), "value", next(side.pieces()))
        if Prover(Theory((rule,)), whole.patience / 4).prove(Obligation("", fails, uses="actions")) is not None:
            found |= side  # the prover sharpens its facts about exp and log, which projection does not
    return found
