"""What a claim about a rule says, as one formula: the rule's response is put in, and its scope is assumed."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from symlearn.kernel import reading, terms
from symlearn.kernel.laws import equal
from symlearn.kernel.reading import Meaning, Reader, Reading, choice, is_action, joined, new_variable, strictly
from symlearn.kernel.terms import ACTIONS, ONE, SIZE, TRUE, ZERO, Term, compare, implies, loop, member, number, variable
from symlearn.kernel.theorems import Theorem
from symlearn.language.syntax import Definitions, Node
from symlearn.rules.rule import Rule

Names = Mapping[str, Meaning]


@dataclass(frozen=True)
class Claim:
    """For all these actions, payoffs and chances at which `given` is defined and true, `formula` is so too."""

    formula: Node
    given: Node | None = None
    actions: Sequence[str] = ()
    payoffs: Sequence[str] = ()
    chances: Sequence[str] = ()
    at_ends: bool = False  # the payoffs take only the two ends of the range
    definitions: Definitions = field(default_factory=dict)
    in_rule_names: bool = False  # the rule's own names are in scope, and win over ours


@dataclass(frozen=True)
class Statement:
    scope: tuple[Term, ...]  # assumptions on n, the parameters, the state and the bandit
    actions: tuple[Term, ...]  # the variables that are actions
    ranges: tuple[Term, ...]  # assumptions on the other variables
    goal: Term

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return (*self.scope, *(member(action, ACTIONS) for action in self.actions), *self.ranges)

    def is_proved_by(self, proof: object) -> bool:
        return type(proof) is Theorem and proof.conclusion is self.goal and proof.hypotheses <= {*self.assumptions}


def _constant(value: Term) -> Meaning:
    return lambda *ignored: Reading(value)


def _unknown(name: str, is_function: bool = True) -> Meaning:
    return lambda *args: Reading(Term("apply", args, name) if is_function else variable(name))


def _holds(formula: Reading) -> Term:
    return joined("and", formula.defined, formula.value)


def _indicator(formula: Term) -> Reading:
    return choice(formula, Reading(ONE), Reading(ZERO))


def _each_action(formula: Callable[[Term], Term]) -> Term:
    return reading.quantified("all", ACTIONS, k := new_variable(), formula(k))


def _total(*readings: Reading) -> Reading:
    return strictly(lambda *values: Term("add", values), *readings)


def _sums_to(vector: Meaning, total: int) -> Term:
    return equal(loop("sum", ACTIONS, k := new_variable(), vector(k).value), total)


class Response:
    """The meaning of each form of rule, as `docs/rule-files.md` gives it. A test compares it with the core's."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.tomorrow = rule, cache(self._tomorrow)
        self.today = {name: _unknown(f"'{name}", each) for name, each in {**rule.parameters, **rule.state}.items()}
        self.today["n"] = _constant(SIZE)
        self.today |= {name: _constant(self.read(value).value) for name, value in rule.values.items()}
        if rule.sigma:
            self.today["sigma"] = self._table([self.read(share) for share in rule.sigma])
        if "choose" in rule.formulas:
            self.today["sigma"] = cache(lambda k: self.read(rule.formulas["choose"], i=k))
        self.matrices = {key: self._matrix(rows) for key, rows in rule.matrices.items()}
        self.low, self.high = map(self.read, rule.payoffs)

    def read(self, formula: Node, names: Names | None = None, /, **given: Term) -> Reading:
        scope = {**(names or self.today), **{name: _constant(value) for name, value in given.items()}}
        return Reader(self.rule.definitions, scope).read(formula)

    def _matrix(self, rows: Sequence[Sequence[Node]]) -> Meaning:
        def read(item: Node, j: int, i: int) -> Reading:
            return Reading(number(item.value)) if item.op == "number" else self.read(item, j=number(j), i=number(i))

        return self._table([read(item, j, i) for j, row in enumerate(rows, 1) for i, item in enumerate(row, 1)])

    def _table(self, items: Sequence[Reading]) -> Meaning:
        values = Term("list", tuple(item.value for item in items))
        partly = [(place, item.defined) for place, item in enumerate(items, 1) if item.defined is not TRUE]

        def entry(k: Term) -> Reading:
            conditions = (joined("or", compare(k, "!=", place), defined) for place, defined in partly)
            return Reading(Term("entry", (k, values)), joined("and", *conditions))

        return entry

    def scope(self) -> list[Term]:
        """The points that claims cover. One where an assumption is undefined is not among them."""
        rule, sigma = self.rule, self.today.get("sigma")
        found = [equal(SIZE, rule.actions)] if rule.actions else []
        found += [part for value in rule.values.values() if (part := self.read(value).defined) is not TRUE]
        if sigma and rule.kind == "learning":
            found.append(_each_action(lambda k: _holds(strictly(lambda share: compare(share, ">", 0), sigma(k)))))
            if not rule.sigma and "choose" not in rule.formulas:
                found.append(_sums_to(sigma, 1))
        found += [_holds(self.read(assumption)) for assumption in rule.assumptions]
        return [*found, _holds(strictly(lambda low, high: compare(low, "<", high), self.low, self.high))]

    def _tomorrow(self, j: Term, x: Term) -> dict[str, Meaning]:
        """The names after action j paid x. Its "sigma" is the response, which needs each single update defined."""
        rule, seen = self.rule, {**self.today, "j": _constant(j), "x": _constant(x)}

        def updated(formula: Node, *action: Term) -> Reading:
            value, defined = self.read(formula, seen, i=action[0]) if action else self.read(formula, seen)
            return Reading(Term("named", (value,)), defined)

        seen |= {f"new {name}": cache(partial(updated, formula)) for name, formula in rule.updates.items()}
        names = {**self.today, **{name: seen[f"new {name}"] for name in rule.updates}}
        singles = [names[name]() for name in rule.updates if not rule.state[name]]

        def share(i: Term) -> Reading:
            if "choose" in rule.formulas:
                return self.read(rule.formulas["choose"], names, i=i)
            if "own" in rule.formulas:
                return choice(equal(i, j), *(self.read(rule.formulas[key], seen, i=i) for key in ("own", "other")))
            parts = self.today["sigma"](i), self._coefficient("A", j, i), self._coefficient("B", j, i)
            return strictly(lambda old, a, b: old + Term("if", (equal(i, j), ONE - old, -old)) * (a + b * x), *parts)

        return names | {"sigma": cache(lambda i: strictly(lambda *values: values[-1], *singles, share(i)))}

    def _coefficient(self, key: str, j: Term, i: Term) -> Reading:
        if key in self.matrices:
            return self.matrices[key]((j - 1) * len(self.rule.matrices[key]) + i)
        return self.read(self.rule.formulas[key], i=i, j=j) if key in self.rule.formulas else Reading(ZERO)

    def updates_defined(self, j: Term, x: Term, i: Term) -> Reading:
        names, state = self.tomorrow(j, x), self.rule.state
        readings = (names[name](i) if state[name] else names[name]() for name in self.rule.updates)
        return _indicator(joined("and", *(update.defined for update in readings)))

    def keeps_assumptions(self, j: Term, x: Term) -> Reading:
        kept = (_holds(self.read(assumption, self.tomorrow(j, x))) for assumption in self.rule.state_assumptions)
        singles = (self.tomorrow(j, x)[name]().defined for name in self.rule.updates if not self.rule.state[name])
        return _indicator(joined("and", *singles, *kept))

    def imitation_formula(self, key: str, *arguments: Term) -> Reading:
        """`switch` of an action and a payoff for each member of the group, or `explore` of those and r."""
        letters = [*"ixjykz"[: 2 + 2 * self.rule.samples], *(["r"] if key == "explore" else [])]
        return self.read(self.rule.formulas[key], **dict(zip(letters, arguments, strict=True)))

    def imitation(self, *arguments: Term) -> Reading:
        """F(i, x, j, y[, k, z], r). A one-sample rule that is shown two samples picks one at random."""
        own, first, second, r = arguments[:2], arguments[2:4], arguments[4:-1], arguments[-1]
        if second and self.rule.samples == 1:
            return strictly(lambda a, b: (a + b) / 2, self.imitation(*own, *first, r), self.imitation(*own, *second, r))
        orders = [(*own, *first, *second), (*own, *second, *first)][: self.rule.samples]

        def imitated(relation: str, action: Term) -> Reading:
            switches = ((order[2], self.imitation_formula("switch", *order)) for order in orders)
            return _total(*(choice(compare(j, relation, action), switch, Reading(ZERO)) for j, switch in switches))

        def explored(action: Term) -> Reading:
            chances = (self.imitation_formula("explore", *order, action) for order in orders)
            return strictly(lambda total: total / len(orders), _total(*chances))

        leaves, moves = imitated("!=", own[0]), imitated("==", r)
        if "explore" in self.rule.formulas:
            leaves = _total(leaves, reading.over_actions("sum", explored, lambda k: Reading(compare(k, "!=", own[0]))))
            moves = _total(moves, explored(r))
        return choice(equal(r, own[0]), strictly(ONE.__sub__, leaves), moves)


class Language:
    """The words of claims about one rule, or about the difference of two that share their parameters and state."""

    def __init__(self, rules: Sequence[Rule], functions: Sequence[str] = (), labels: int = 0) -> None:
        self.first, *self.rivals = map(Response, rules)
        self.functions, self.labels, self.environments = functions, labels, rules[0].environments
        self.low, self.high = self.first.low.value, self.first.high.value
        self.scope = list(dict.fromkeys(part for each in (self.first, *self.rivals) for part in each.scope()))

    def _learning(self, j: Term, x: Term, i: Term) -> Reading:
        """L(j, x, i). For two rules, a step that moves by the first's expected step less the second's."""
        found = self.first.tomorrow(j, x)["sigma"](i)
        for rival in self.rivals:
            after, before = rival.tomorrow(j, x)["sigma"](i), rival.today["sigma"](i)
            odds = strictly(reading.quotient, rival.today["sigma"](j), self.first.today["sigma"](j))
            found = strictly(lambda own, new, old, weight: own - (new - old) * weight, found, after, before, odds)
        return Reading(found.value, joined("and", is_action(j), is_action(i), found.defined))

    def _imitation(self, *arguments: Term) -> Reading:
        found = self.first.imitation(*arguments)
        for rival in self.rivals:
            stays = _indicator(equal(arguments[-1], arguments[0]))
            found = strictly(lambda a, b, c: a + b - c, found, stays, rival.imitation(*arguments))
        return Reading(found.value, joined("and", *map(is_action, arguments[::2]), found.defined))

    def _mean(self, body: Callable[[Term], Reading], action: Term) -> Reading:
        """With sure or binary payoffs, the mean determines the distribution."""
        if self.environments == "general":
            among, x = Term("draws", (action,)), variable(f"payoff {new_variable().value}")
            value, defined = body(x)
            return Reading(loop("sum", among, x, value), reading.quantified("all", among, x, defined))
        mean, low, high = Term("apply", (action,), "pi"), self.low, self.high
        if self.environments == "sure":
            return body(mean)
        at_low, at_high = body(low), body(high)
        ends = joined("or", equal(mean, high), at_low.defined), joined("or", equal(mean, low), at_high.defined)
        chance = (mean - low) / (high - low)
        return Reading(at_low.value + (at_high.value - at_low.value) * chance, joined("and", *ends))

    def _in_range(self, x: Term) -> Term:
        return joined("and", compare(x, ">=", self.low), compare(x, "<=", self.high))

    def pi(self, action: Term) -> Reading:
        return self._mean(Reading, action) if self.environments == "general" else _unknown("pi")(action)

    def _known_of(self, word: str) -> list[Term]:
        """What is true of the bandit, of the population's shares p, and of u, which is any vector that sums to 0."""
        if word == "u":
            return [_sums_to(_unknown("u"), 0)]
        if word == "p":
            return [_each_action(lambda k: compare(_unknown("p")(k).value, ">=", 0)), _sums_to(_unknown("p"), 1)]
        means, x = _each_action(lambda k: self._in_range(self.pi(k).value)), variable("payoff")
        if word == "pi" or self.environments != "general":
            return [means]
        return [means, _each_action(lambda k: loop("all", Term("draws", (k,)), x, self._in_range(x)))]

    def _words(self, claim: Claim, used: set[str]) -> dict[str, Meaning]:
        """`used` gathers those that the claim reads."""

        def noted(word: str, meaning: Meaning, *arguments: object) -> Reading:
            used.add(word)
            return meaning(*arguments)

        first = self.first
        words: dict[str, Meaning] = {"n": _constant(SIZE), "lo": _constant(self.low), "hi": _constant(self.high)}
        for word, meaning in {"pi": self.pi, "E()": self._mean, "p": _unknown("p"), "u": _unknown("u")}.items():
            words[word] = partial(noted, word, meaning)  # type: ignore[arg-type]
        words |= {"labels": _constant(number(self.labels)), "F": cache(self._imitation), "L": cache(self._learning)}
        words |= {"updates_defined": first.updates_defined, "keeps_assumptions": first.keeps_assumptions}
        words |= {key: partial(first.imitation_formula, key) for key in ("switch", "explore")}
        words["definite"] = lambda weights, strict: _indicator(Term("definite", (weights,), strict is not ZERO))
        words["named"] = lambda value: Reading(Term("named", (value,)))
        words |= {f"our {word}": meaning for word, meaning in words.items()}  # no rule's name can hide these
        words |= {name: meaning for name, meaning in first.today.items() if claim.in_rule_names or name == "sigma"}
        return words | {name: _unknown(f"'{name}") for name in self.functions}

    def statement(self, claim: Claim, least: int, most: int | None) -> Statement:
        """The claim, for every n from `least` to `most`. No variable is named like another, or like a loop's (#7)."""
        own = [*claim.actions, *claim.payoffs, *claim.chances]
        terms.require(len({*own}) == len(own) and all(name[0] not in "#0123456789" for name in own), "a name is taken")
        terms.require(type(least) is int and (most is None or type(most) is int), "n ranges between whole numbers")
        used: set[str] = set()
        words = self._words(claim, used)
        bound = {name: variable(f"#{name}") for name in claim.actions}
        bound |= {name: variable(f"chance {name}") for name in claim.chances}
        ranges = [compare(bound[name], way, end) for name in claim.chances for way, end in ((">=", 0), ("<=", 1))]
        payoffs = [tuple(variable(f"payoff {name}") for name in claim.payoffs)]
        if claim.at_ends or self.environments == "binary":
            payoffs = list(itertools.product((self.low, self.high), repeat=len(claim.payoffs)))
        else:
            ranges += map(self._in_range, payoffs[0])
        goals = []
        for values in payoffs:
            given = {**bound, **dict(zip(claim.payoffs, values, strict=True))}
            names = words | {name: _constant(value) for name, value in given.items()}
            reader = Reader(claim.definitions, names, words["E()"])
            premise = _holds(reader.read(claim.given)) if claim.given else TRUE
            goals.append(implies([premise], _holds(reader.read(claim.formula))))
        sizes = [compare(SIZE, ">=", least), *([compare(SIZE, "<=", most)] if most else [])]
        known = [part for word in sorted(used) for part in self._known_of(word)]
        scope = tuple(dict.fromkeys([*sizes, *self.scope, *known]))
        return Statement(scope, tuple(bound[name] for name in claim.actions), tuple(ranges), Term("and", tuple(goals)))
