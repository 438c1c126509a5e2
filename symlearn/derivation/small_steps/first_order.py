"""A rule to first order in a small parameter. That is again a rule, and goes to the same checker."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from symlearn.checks.verdicts import refuse_bad_input, verdicts
from symlearn.core.reals import Unsure
from symlearn.derivation.confirming import confirmed, equality
from symlearn.derivation.proposing import proposals
from symlearn.derivation.quantities import Calculation, Quantity, in_scope_of, motion
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.small_steps.cross_check import check_first_order
from symlearn.derivation.small_steps.degrees import degree_at_most
from symlearn.derivation.small_steps.series import Expansions
from symlearn.derivation.writing import names_in_use
from symlearn.errors import InputError, TimeLimit
from symlearn.language import build
from symlearn.language.inline import Formulas, fresh, symbol, tree
from symlearn.language.interpreter import Domain, Interpreter, Scope, Value
from symlearn.language.parser import parse
from symlearn.language.syntax import Node, free_names, index, name
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Verdict
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule

Parts = dict[str, Quantity]
BOUNDS = ("1", "1/2", "1/4", "1/10", "1/100", "1/10000")
TERMS = 4
NAMES = ("name", "index")
LONGEST = 600  # terms of a coefficient that is only compared with 0
LONGEST_REWRITING = 150  # of an affine rule: past this, the rule as written is easier to read and to decide
TODAY = Quantity(index("sigma", name("i")), "i")


@dataclass
class Expansion:
    """Power series of a rule's responses, for the rule that `prover` is about.

    The kernel has no series. The first-order rule is compared with the core, and its verdicts are proved as any rule's.
    """

    rule: Rule
    small: str
    prover: Prover
    weights: coordinates.Coordinates | None
    trouble: str = "no formula for its first-order term could be found"
    known: dict[Quantity, tuple[Node, Node]] = field(default_factory=dict)

    def calculation(self, part: Quantity, power: int) -> Calculation:
        whole = part.calculation

        def code(scope: Scope, domain: Domain) -> Value:
            variables = self.weights.variables(scope, domain) if self.weights else scope["behaviour"].scope
            for terms in (power + 2, power + TERMS + 2):
                series = Expansions(domain, terms)
                try:
                    behaviour = Behaviour(self.rule, series, variables | {self.small: series.small})
                    return series.coefficient(whole.code(in_scope_of(behaviour, scope, whole.letters), series), power)
                except Unsure as error:
                    self.trouble = str(error)
            raise Unsure(self.trouble)

        return replace(whole, code=code)

    def coefficient(self, part: Quantity, power: int, also: Sequence[Node] = ()) -> Node:
        """The formula by cases, or else the first other that the kernel shows to equal it."""
        if not (found := proposals(self.prover, self.calculation(part, power))):
            raise TimeLimit(f"no answer: cannot expand the rule in {self.small}: {self.trouble}")
        *shorter, by_cases = found
        return confirmed(self.prover, replace(part, tree=by_cases), [*also, *shorter]) or by_cases

    def coefficients(self, part: Quantity) -> tuple[Node, Node]:
        """The constant term, and that of first order."""
        if part not in self.known:
            self.known[part] = self.coefficient(part, 0), self.coefficient(part, 1)
        return self.known[part]

    def line(self, constant: Node, slope: Node) -> Node:
        return build.add(constant, build.mul(name(self.small), slope))

    def equals(self, part: Quantity, power: int, formula: Node = build.ZERO) -> bool | None:
        """Whether a coefficient is this formula, or None if that is not known."""
        if not (found := proposals(self.prover, self.calculation(part, power), LONGEST)):
            return None
        coefficient = replace(part, tree=found[-1])
        if self.prover.sample(equality(coefficient, formula), 2, 24):
            return False
        return True if confirmed(self.prover, coefficient, [formula]) else None


def _parts(rule: Rule) -> Parts:
    """What is expanded."""
    words = motion(rule)
    if not rule.samples:
        return {
            "own": words.quantity("L(i, x, i) - sigma[i]", "i", "x"),
            "other": words.quantity("L(j, x, i) - sigma[i]", "j i", "x"),
        }
    group, payoffs, parts = rule.model.observes.actions, rule.model.observes.payoffs, Parts()
    for key in (key for key in ("switch", "explore") if key in rule.formulas):
        letters = [*group, "r"] if key == "explore" else [*group]
        for same in _coincidences([a for a in letters if a in rule.reads(rule.formulas[key])]):
            if not (key == "switch" and same.get("j") == "i") and same.get("r") != "i":
                actions = [same.get(letter, "1") for letter in letters]  # one that the formula does not read may be any
                seen = [f"{action}, {payoff}" for action, payoff in zip(actions, payoffs, strict=False)]
                call = f"{key}({', '.join([*seen, *actions[len(group) :]])})"
                tag = " ".join([key, *(f"{a}={b}" for a, b in same.items())])
                parts[tag] = words.quantity(call, " ".join(dict.fromkeys(same.values())), " ".join(payoffs))
    return parts


def _coincidences(letters: list[str]) -> list[dict[str, str]]:
    """Each way for some actions to be equal, as action → the first that it equals. All different comes last."""
    ways: list[dict[str, str]] = [{}]
    for letter in letters:
        ways = [way | {letter: first} for way in ways for first in (*dict.fromkeys(way.values()), letter)]
    return ways


def first_order(rule: Rule, small: str, patience: float) -> tuple[dict[str, Any], int | None, bool]:
    """The table of the first-order rule, with no bound on the parameter yet; the order dropped; whether exactly."""
    if rule.parameters[small] or small in rule.values or any(small in rule.reads(end) for end in rule.payoffs):
        raise InputError(f"{small} must be one free number, and no end of the payoff range", "small")
    prover = Prover(Subject((rule,)), patience)
    refuse_bad_input(prover)
    parts = _parts(rule)
    weights = _weights(prover, small, parts)
    plain = Expansion(rule, small, prover, None)
    expansion = Expansion(rule, small, weights.prover, weights) if weights else plain
    today = [TODAY] if _choice_reads(rule, small) else []
    exact = all(_is_exact(plain, part) for part in (*today, *parts.values()))
    as_written = {"assume": [], **rule.table}, None, True
    if exact and _choice_reads(rule, small):
        return as_written
    try:
        coefficients = {tag: expansion.coefficients(part) for tag, part in parts.items()}
        if exact and sum(build.size(term) for pair in coefficients.values() for term in pair) > LONGEST_REWRITING:
            return as_written
        table = _table(expansion, coefficients)
    except TimeLimit:
        if not exact:
            raise
        return as_written
    check_first_order(prover, small, read_rule(table), weights, exact)
    return (table, None, True) if exact else (table, *_dropped(expansion, parts))


def _choice_reads(rule: Rule, small: str) -> bool:
    return "choose" in rule.formulas and small in rule.reads(rule.formulas["choose"])


def _weights(prover: Prover, small: str, parts: Parts) -> coordinates.Coordinates | None:
    """Coordinates in which the weights are today's mixed strategy, as far as first order can tell."""
    rule = prover.subject.rule
    weights = coordinates.find(prover, lambda variables: variables | {small: 0})
    if weights is None or not coordinates.covers(prover, weights):
        return None
    if not _choice_reads(rule, small):
        return weights
    # Today's strategy is off by a term of first order. That changes the motion at second order only if the step is
    # itself of first order.
    expansion = Expansion(rule, small, weights.prover, weights)
    starts_at_sigma = expansion.equals(TODAY, 0, TODAY.tree)
    return weights if starts_at_sigma and all(expansion.equals(part, 0) for part in parts.values()) else None


def _dropped(expansion: Expansion, parts: Parts) -> tuple[int, bool]:
    """The order of the first term dropped, and whether it is certainly no higher."""
    for power in range(2, TERMS):
        found = [expansion.equals(part, power) for part in parts.values()]
        if not all(found) or _choice_reads(expansion.rule, expansion.small):  # then the step is not all that is cut
            return power, False in found
    return TERMS, False


def _is_exact(expansion: Expansion, part: Quantity) -> bool:
    """Whether a part of the rule is affine in the parameter, so that nothing is dropped."""
    if degree_at_most(expansion.prover, part, expansion.small) <= 1:
        return True
    try:
        return confirmed(expansion.prover, part, [expansion.line(*expansion.coefficients(part))]) is not None
    except TimeLimit:
        return False


def _table(expansion: Expansion, coefficients: dict[str, tuple[Node, Node]]) -> dict[str, Any]:
    rule, weights = expansion.rule, expansion.weights
    formulas = {tag: expansion.line(*pair) for tag, pair in coefficients.items()}
    base = weights.prover.subject.rule if weights else rule
    table = {
        key: value for key, value in base.table.items() if key not in ("A", "B", "description", "define", "assume")
    }
    table |= {"name": f"{rule.name}, to first order in {expansion.small}"}
    table |= {"source": rule.table["source"]} if "source" in rule.table else {}
    assumptions = list(base.assumptions)
    if rule.samples:
        table |= _chosen_by_actions(formulas)
    elif "choose" in base.formulas:
        table |= _shifted(expansion, coefficients, assumptions)
    else:
        table |= {key: str(build.add(index("sigma", name("i")), formula)) for key, formula in formulas.items()}
    if weights:  # parts of the old state that the first-order rule does not read
        read = set().union(*map(free_names, formulas.values()))
        idle = {word for word in (weights.total, *rule.state) if word not in read}
        assumptions = [a for a in assumptions if not (base.reads(a) & idle and base.reads(a) <= idle | {"n"})]
        idle -= set().union(*map(base.reads, assumptions))
        table["parameters"] = [head for head in table["parameters"] if head.removesuffix("[i]") not in idle]
        if weights.total in read:
            table["description"] = f"{weights.total} stands for {weights.in_old_terms(name(weights.total))}."
    kept = [*assumptions, *(() if weights else (*rule.updates.values(), *filter(None, [rule.formulas.get("choose")])))]
    return table | {"assume": list(map(str, assumptions)), "define": coordinates.definitions_for(base, kept)}


def _chosen_by_actions(formulas: dict[str, Node]) -> dict[str, str]:
    found: dict[str, Node] = {}
    for tag, formula in reversed(formulas.items()):
        key, *pairs = tag.split()
        same = dict(pair.split("=") for pair in pairs)
        tests = [
            build.compare("==" if same[a] == same[b] else "!=", name(a), name(b)) for a in same for b in same if a < b
        ]
        found[key] = build.choice(build.conjunction(*tests), formula, found.get(key, formula))
    return {key: str(formula) for key, formula in found.items()}


def _shifted(
    expansion: Expansion, coefficients: dict[str, tuple[Node, Node]], assumptions: list[Node]
) -> dict[str, Any]:
    """Where sigma does not determine the step, the state stays, and a variable that is 0 today carries the step."""
    rule, taken = expansion.rule, names_in_use(expansion.prover)
    shift, k = fresh(["shift"], [*taken, *rule.definitions]), fresh("klm", taken)
    today, formulas = _today_and_steps(expansion, coefficients)
    step = build.choice(build.compare("==", name("i"), name("j")), formulas["own"], formulas["other"])
    assumptions.append(Node("all", (build.compare("==", index(shift, name(k)), build.ZERO), build.conjunction()), k))
    still = {head: head for head in itertools.starmap(coordinates.head, rule.state.items())}
    return {"choose": str(build.add(today, index(shift, name("i")))), "update": still | {f"{shift}[i]": str(step)}}


def _today_and_steps(expansion: Expansion, steps: dict[str, tuple[Node, Node]]) -> tuple[Node, dict[str, Node]]:
    """Today's mixed strategy and the steps, such that their product, the motion, is cut off at first order too."""
    rule, lines = expansion.rule, {tag: expansion.line(*pair) for tag, pair in steps.items()}
    if not _choice_reads(rule, expansion.small):
        return _written_choice(expansion, {}), lines
    if all(constant == build.ZERO for constant, _ in steps.values()):
        return _choice_at_zero(expansion), lines  # its first-order term times a step is of second order
    constant, slope = expansion.coefficients(TODAY)
    today = expansion.line(constant, slope)
    # The ratio is 1 to first order. Without it, the product of the two slopes would add a term to the motion that
    # the rule need not have, and that term could decide a verdict.
    ratio = build.div(constant, today)
    ratios = {"own": ratio, "other": _of_the_action_played(ratio, names_in_use(expansion.prover))}
    return today, {tag: expansion.line(first, build.mul(second, ratios[tag])) for tag, (first, second) in steps.items()}


def _written_choice(expansion: Expansion, given: Scope) -> Node:
    rule = expansion.rule
    variables = {word: symbol(word, each) for word, each in {**rule.parameters, **rule.state}.items()}
    domain = Formulas(rule.actions, names_in_use(expansion.prover))
    return tree(Behaviour(rule, domain, variables | given).sigma(symbol("i")))


def _choice_at_zero(expansion: Expansion) -> Node:
    """Its limit, which is not its value at 0 if it jumps there."""
    return expansion.coefficient(TODAY, 0, [_written_choice(expansion, {expansion.small: 0})])


def _of_the_action_played(formula: Node, taken: list[str]) -> Node:
    """A formula in i, at j. It is written out afresh, so that no loop's variable is j."""
    scope = {node.value: symbol(node.value, node.op == "index") for node in formula.walk() if node.op in NAMES}
    return tree(Interpreter({}).compile(formula)(scope | {"i": symbol("j")}, Formulas(None, [*taken, "j"])))


def small_enough(table: dict[str, Any], small: str, patience: float) -> Iterator[Rule]:
    """The rule with a bound on the parameter, the largest on a ladder whose verdicts are those of the smallest."""

    def bounded(*assumptions: str) -> Rule:
        return read_rule(table | {"assume": [*assumptions, *table["assume"]]})

    def outcome(rule: Rule) -> list[Verdict]:
        return [
            result.verdict for _, result in verdicts(Prover(Subject((rule,)), patience / 4), rule.properties, False)
        ]

    yield (smallest := bounded(f"0 < {small} <= {BOUNDS[-1]}"))
    try:
        wanted = outcome(smallest)
    except InputError:
        raise InputError(f"the assumptions do not let {small} be small and positive", "small") from None
    if wanted[0] == Verdict.PROVED:
        bound = next(f"0 < {small} <= {b}" for b in BOUNDS if outcome(bounded(f"0 < {small} <= {b}")) == wanted)
        implied = Prover(Subject((bounded(),)), patience / 4).prove(Obligation("it is already assumed", parse(bound)))
        yield bounded() if implied else bounded(bound)
    elif (pointwise := _small_for_the_state(smallest, bounded, small)) and outcome(pointwise)[0] == Verdict.PROVED:
        yield pointwise


def _small_for_the_state(rule: Rule, bounded: Callable[..., Rule], small: str) -> Rule | None:
    """Where no one bound serves, how small is small enough depends on the other parameters, or on the state."""
    for bound in _relative_bounds(rule, small):
        candidate = bounded(f"{small} > 0", bound)
        with suppress(InputError):  # the bound may leave nothing in scope
            if next(verdicts(Prover(Subject((candidate,)), 0.3), ["valid"], False))[1].verdict == Verdict.PROVED:
                return candidate
    if rule.samples:
        return None
    taken = [*rule.parameters, *rule.state, *rule.definitions, "n"]
    domain, variables = (
        Formulas(rule.actions, taken),
        {w: symbol(w, each) for w, each in {**rule.parameters, **rule.state}.items()},
    )
    behaviour = Behaviour(rule, domain, variables)

    def stays_positive(x: Value, j: Value) -> Value:
        own = domain.compare(">=", behaviour.respond([(j, x)], j), 0)
        rest = domain.loop(
            "all",
            lambda i: domain.compare(">=", behaviour.respond([(j, x)], i), 0),
            lambda i: domain.compare("!=", i, j),
        )
        return domain.branch(own, lambda: rest, lambda: False)

    at_ends = [tree(domain.loop("all", partial(stays_positive, x))) for x in (behaviour.low, behaviour.high)]
    return bounded(f"{small} > 0", *map(str, at_ends)) if "choose" not in rule.formulas else None


def _relative_bounds(rule: Rule, small: str) -> Iterator[str]:
    """Bounds on the parameter by another parameter, or by a variable of today's state."""
    others = [word for word, each in rule.parameters.items() if not each and word != small and word not in rule.values]
    yield from (f"{small} * abs({word}) <= 1" for word in others)
    yield from (f"{small} / abs({word}) <= 1" for word in others)
    k = fresh("klm", [*rule.parameters, *rule.state, *rule.definitions])
    for word, update in rule.updates.items():
        if update.op not in NAMES:  # this variable carries the step
            continue
        if rule.state[word]:
            yield f"all(10 * n * {small} <= abs({word}[{k}]) for {k} in actions)"
        else:
            yield f"10 * n * {small} <= abs({word})"
