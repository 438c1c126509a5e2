"""Reads the `Model` of one rule: its names today, the points that its claims cover, and its response."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from symlearn.kernel import reading
from symlearn.kernel.laws import equal
from symlearn.kernel.reading import OF_THE_RULE, Meaning, Reader, Reading, constant, indicator, joined, strictly
from symlearn.kernel.terms import SIZE, TRUE, Term, compare, instance, number
from symlearn.language.syntax import FORGONE, Node, updated_name
from symlearn.rules.model import Part
from symlearn.rules.rule import Rule

Names = Mapping[str, Meaning]


def _table(items: Sequence[Reading]) -> Meaning:
    """Looks an item up by its place. Only that item need be defined."""
    values = Term("list", tuple(item.value for item in items))
    partly = [(place, item.defined) for place, item in enumerate(items, 1) if item.defined is not TRUE]

    def entry(k: Term) -> Reading:
        conditions = (joined("or", compare(k, "!=", place), defined) for place, defined in partly)
        return Reading(Term("entry", (k, values)), joined("and", *conditions))

    return entry


class RuleReading:
    """`today` has the names that the rule's formulas read. An observation is the values of its source's letters."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.model, self.tomorrow = rule, rule.model, cache(self._tomorrow)
        variables = {**rule.parameters, **rule.state}
        self.today = {name: reading.unknown(OF_THE_RULE + name, each) for name, each in variables.items()}
        self.today["n"] = constant(SIZE)
        self.today |= {name: constant(self.read(value).value) for name, value in rule.values.items()}
        if pinned := self.model.holds.pinned:
            self.today["sigma"] = _table([self.read(share) for share in pinned])
        if chosen := self.model.holds.chosen:
            self.today["sigma"] = cache(lambda k: self.read(chosen, i=k))
        if self.model.observes.means:
            self.today["pi"] = reading.unknown("pi")
        self.low, self.high = map(self.read, rule.payoffs)
        # The words by which claims speak of the rule.
        self.words = {key: self._part(part, self.today) for key, part in self.model.response.parts.items()}
        definitions = self.model.response.definitions
        self.words |= {word: partial(Reader(definitions, self.words).call, word) for word in definitions}
        self.words |= {"respond": self.respond, "today": lambda k: self.today["sigma"](k)}
        self.words |= {"updates_defined": self.updates_defined, "keeps_assumptions": self.keeps_assumptions}

    def read(self, formula: Node, names: Names | None = None, /, **given: Term) -> Reading:
        scope = {**(names or self.today), **{name: constant(value) for name, value in given.items()}}
        return Reader(self.rule.definitions, scope).read(formula)

    def scope(self) -> list[Term]:
        """The points that claims cover. One where an assumption or a fixed value is undefined is not among them."""
        rule, holding = self.rule, self.model.holds
        found = [equal(SIZE, rule.actions)] if rule.actions else []
        found += [defined for value in rule.values.values() if (defined := self.read(value).defined) is not TRUE]
        if rule.shares in rule.state or holding.is_given:
            shares, relation = self.today[rule.shares], ">" if holding.mixes else ">="
            found.append(reading.each_action(lambda k: strictly(lambda p: compare(p, relation, 0), shares(k)).holds))
            if not holding.is_given:  # a strategy that the author wrote must be proved to sum to 1
                found.append(equal(reading.vector(shares)().value, 1))
        found += [self.read(assumption).holds for assumption in rule.assumptions]
        return [*found, strictly(lambda low, high: compare(low, "<", high), self.low, self.high).holds]

    def _part(self, part: Part, names: Names) -> Meaning:
        """One part of the response, as a function of its arguments."""
        if formula := part.formula:
            return cache(lambda *values: self.read(formula, names, **dict(zip(part.arguments, values, strict=True))))

        def entry(item: Node, j: int, i: int) -> Reading:
            return Reading(number(item.value)) if item.op == "number" else self.read(item, j=number(j), i=number(i))

        table = _table([entry(item, j, i) for j, row in enumerate(part.rows, 1) for i, item in enumerate(row, 1)])
        return lambda j, i: table((j - 1) * len(part.rows) + i)

    def _tomorrow(self, *observation: Term) -> dict[str, Meaning]:
        """The names after an observation. The shares are the response, which needs each single update defined."""
        rule, source, response = self.rule, self.model.observes, self.model.response
        observed = {letter: constant(value) for letter, value in zip(source.letters, observation, strict=True)}
        if source.forgone:
            observed[FORGONE] = lambda k: Reading(instance(observation[-1], k))
        seen = self.today | {name: observed[letter] for letter, name in response.names.items()}

        def updated(formula: Node, *action: Term) -> Reading:
            value, defined = self.read(formula, seen, i=action[0]) if action else self.read(formula, seen)
            return Reading(Term("named", (value,)), defined)

        seen |= {updated_name(name): cache(partial(updated, formula)) for name, formula in rule.updates.items()}
        after = self.today | {name: seen[updated_name(name)] for name in rule.updates}
        singles = [after[name]() for name in rule.updates if not rule.state[name]]
        words = self.words | observed
        for key, part in response.parts.items():
            if part.formula:
                words[key] = self._part(part, after if part.after_update else seen)

        def share(target: Term) -> Reading:
            found = Reader({}, words | {source.target: constant(target)}).read(response.formula)
            return strictly(lambda *values: values[-1], *singles, found)

        return after | {rule.shares: cache(share)}

    def respond(self, *arguments: Term) -> Reading:
        """The probability of an action tomorrow. The arguments are an observation, and then that action."""
        *observation, target = arguments
        value, defined = self.tomorrow(*observation)[self.rule.shares](target)
        actions = (*observation[: 2 * self.model.observes.size : 2], target)
        return Reading(value, joined("and", *map(reading.is_action, actions), defined))

    def updates_defined(self, *arguments: Term) -> Reading:
        """1 if every update is defined after an observation, at the action that is the last argument."""
        *observation, action = arguments
        after, is_vector = self.tomorrow(*observation), self.rule.state
        readings = (after[name](action) if is_vector[name] else after[name]() for name in self.rule.updates)
        return indicator(joined("and", *(update.defined for update in readings)))

    def keeps_assumptions(self, *observation: Term) -> Reading:
        """1 if the state after an observation is defined, and meets the assumptions."""
        after = self.tomorrow(*observation)
        singles = (after[name]().defined for name in self.rule.updates if not self.rule.state[name])
        kept = (self.read(assumption, after).holds for assumption in self.rule.state_assumptions)
        return indicator(joined("and", *singles, *kept))
