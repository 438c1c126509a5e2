"""Puts the rule's formulas into an obligation, and leaves the author's definitions under their names.

For Example 2 of Börgers, Morales and Sarin, L(j, x, i) becomes

    σᵢ + (1 − σᵢ) (−α slope(j, i) + slope(j, i) x) if i = j, else σᵢ − σᵢ (−α slope(j, i) + slope(j, i) x)

and `opened` puts the body of `slope` in, should that be needed. Tomorrow's state is kept in the same way, as a call of
"new q". A definition may read x or j without taking it as an argument. It keeps its name only where that letter still
stands for itself, since elsewhere the name would mislead. With gain = a x, and level = q[1] + q[2] for a state q:

    kept       in L(j, x, i), gain stays gain
    renamed    level, read after the update, becomes "new level"
    opened     in L(j, hi, i), gain becomes a hi, since x is no longer x

A formula is read in a `Scope`, which says what its words mean:

    scope                        reads                            and binds
    `_RuleReading.today`         the rule, before any payoff      fixed parameters, n, a pinned σ
    `seen`, of `scopes_after`    updates, and parts before them   also what she observed, and "new q"
    `after`, of `scopes_after`   parts that follow the update     also q itself, to tomorrow's value
    `Unfolding.scope`            the claim                        today's names, and ours: L, lo, hi and so on
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from types import MappingProxyType
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.loops import SPARE_ACTIONS, lettered
from symlearn.language.samples import unrolled
from symlearn.language.syntax import (
    BINDERS,
    FORGONE,
    FUNCTIONS,
    Definition,
    Definitions,
    Node,
    free_names,
    index,
    name,
    number,
    updated_name,
)
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.letters import replaced, unique
from symlearn.prover.steps import PREFIXES
from symlearn.prover.subject import Subject
from symlearn.records.steps import OURS, Deduction
from symlearn.rules.model import Part
from symlearn.rules.rule import Rule
from symlearn.search.budget import Stuck

Meaning = Callable[..., Node]  # of a name, an entry or a call, given its arguments
Names = dict[str, Meaning]
SHARED = ("n", "sigma", "pi", "p", FORGONE)  # these mean the same in a rule and in a claim
TOMORROW = updated_name("")
LARGEST_TABLE = 4  # rows


def _whole_vector(entry: Meaning) -> Node:
    """A vector as an argument, such as u in L(j, u, i). It is read entry by entry, so none is left in a result."""
    return Node("vector", value=entry)


def _entry(vector: Node, action: Node) -> Node:
    entry: Meaning = vector.value
    return entry(action)


def _constant(value: Node) -> Meaning:
    """The meaning of a word that is bound to this value. If that is a vector, the word may take an index."""
    return lambda *action: _entry(value, *action) if action and value.op == "vector" else value


def _vector(word: str) -> Meaning:
    return _constant(_whole_vector(partial(index, word)))


def _spike(action: Node, there: Node, elsewhere: Node) -> Node:
    """The vector that has one value at the action, and another at all the rest."""
    return _whole_vector(lambda k: Node("if", (Node("compare", (k, action), "=="), there, elsewhere)))


class Scope(NamedTuple):
    """What a formula's words mean. A word that is in neither table stands for itself."""

    names: Names
    definitions: Definitions = MappingProxyType({})
    keeps: Callable[[Scope, str], str | None] = lambda scope, word: None  # the name under which a definition stays

    def read(self, node: Node, local: Mapping[str, Node] = {}) -> Node:
        if node.op in ("samples", "sample"):
            return self.read(unrolled(node), local)
        if node.op in BINDERS:
            variable = unique(node.value)
            inside = {**local, node.value: name(variable)}
            last = self.read(node.args[1], local if node.op == "mean" else inside)
            return Node(node.op, (self.read(node.args[0], inside), last), variable)
        if node.op == "new":
            (target,) = node.args
            return self.names[updated_name(target.value)](*(self.read(arg, local) for arg in target.args))
        if node.op == "root":
            return node
        args = [self.read(arg, local) for arg in node.args]
        if node.op in ("name", "index") and node.value in local:
            return _constant(local[node.value])(*args)
        if node.op == "call" and node.value in self.definitions:
            kept = self.keeps(self, node.value)
            return Node("call", tuple(args), kept) if kept else self.applied(node.value, *args)
        is_built_in = node.op == "call" and node.value in FUNCTIONS
        if node.op in ("name", "index", "call") and node.value in self.names and not is_built_in:
            return self.names[node.value](*args)
        return node.with_args(args)

    def applied(self, word: str, *args: Node) -> Node:
        definition = self.definitions[word]
        return self.read(definition.body, dict(zip(definition.arguments, args, strict=True)))

    def rebinds(self, word: str, outer: Scope) -> bool:
        """Whether the word was bound anew since the outer scope. A scope inherits the very same `Meaning` objects."""
        return self.names.get(word) is not outer.names.get(word)

    def given(self, values: Mapping[str, Node]) -> Scope:
        return self._replace(names=self.names | {word: _constant(value) for word, value in values.items()})


class Unfolding:
    """One obligation, in the rule's names. Its own words get `OURS` before them, and a variable may be renamed."""

    def __init__(self, subject: Subject, obligation: Obligation) -> None:
        self.subject, self.obligation = subject, obligation
        self.kept: dict[str, Definition] = {}
        owned = {word for rule in subject.rules for word in (*rule.parameters, *rule.state, *rule.definitions)}
        owned |= obligation.meanings.keys() if obligation.in_rule_names else set()
        self.taken = {*owned, *subject.functions, *SHARED}
        self.letters: dict[str, str] = {}
        # Two values of one payoff are renamed together, as x1 and x2, if the rule has the letter of either.
        values = {*obligation.payoffs.split()} - {*subject.observes.payoffs}
        clashing = values if values & self.taken else set()
        for letter in obligation.variables:
            spare = SPARE_ACTIONS if letter in obligation.actions.split() else ["x1", "x2", "x3", "x4", "x5", "x6"]
            others = {*obligation.variables} - {letter}
            self.letters[letter] = fresh([letter, *spare], self.taken | others | clashing)
            self.taken.add(self.letters[letter])
        self.readings = [_RuleReading(self, rule) for rule in subject.rules]
        self.low, self.high = map(self.readings[0].today.read, subject.rule.payoffs)
        self.abbreviations = {
            self._ours(word): Definition(definition.arguments, self._marked(definition.body, {*definition.arguments}))
            for word, definition in obligation.meanings.items()
        }
        self.scope = self._claims_scope()
        self.unfolded = cache(self._unfolded)

    def stated(self, formula: Node) -> Node:
        """A part of the obligation as an explanation writes it."""
        return lettered(self._marked(formula, set()), self.taken)

    def _unfolded(self, stated: Node) -> Node:
        """The same, in the rule's own formulas. It may be the term of a loop, whose letter no new loop may take."""
        return lettered(self.scope.read(stated), self.taken | free_names(stated))

    def shorten(self, word: str, value: Node) -> None:
        """From now on an abbreviation with no arguments unfolds to this value. The kernel still reads its body."""
        self.scope = self.scope._replace(definitions={**self.scope.definitions, word: Definition((), value)})

    def assumptions(self) -> Iterator[Node]:
        for reading in self.readings:
            yield from (lettered(reading.today.read(each), self.taken) for each in reading.rule.assumptions)

    def opened(self, node: Node, wanted: Callable[[str], bool]) -> Node:
        """Puts in the bodies of the wanted definitions, once. The caller must give their loops letters."""
        if not self.kept:
            return node
        node = node.with_args(self.opened(arg, wanted) for arg in node.args)
        if not self.is_kept(node) or not wanted(node.value):
            return node
        definition = self.kept[node.value]
        return replaced(definition.body, dict(zip(map(name, definition.arguments), node.args, strict=True)))

    def definitions_in(self, deductions: Iterable[Deduction]) -> tuple[tuple[Node, Node], ...]:
        """The head and the body of each name that the deductions keep, for a page that does not state the rule."""
        waiting = [part for whole in deductions for each in whole.walk() for part in (*each.sides, *each.conditions)]
        found: dict[str, tuple[Node, Node]] = {}
        while waiting:
            for node in waiting.pop().walk():
                if self.is_kept(node) and node.value not in found:
                    letters = list[str]()
                    for _ in node.args:
                        letters.append(fresh("abcd", {*self.taken, *letters}))
                    head = node.with_args(map(name, letters))
                    found[node.value] = head, lettered(self.opened(head, node.value.__eq__), {*self.taken, *letters})
                    waiting.append(found[node.value][1])
        return tuple(found.values())

    def is_kept(self, node: Node) -> bool:
        return node.op in ("call", "index") and node.value in self.kept

    def is_state(self, word: str) -> bool:
        """Whether a name that is kept is tomorrow's state or today's strategy, and not a definition."""
        return word == "sigma" or word.removeprefix(TOMORROW) in self.subject.rule.state

    def keep(self, word: str, arity: int, body: Meaning) -> None:
        if word not in self.kept:
            arguments = tuple(unique("") for _ in range(arity))
            self.kept[word] = Definition(arguments, body(*map(name, arguments)))

    def stands_for_itself(self, letter: str, value: Node) -> bool:
        if value.op == "vector":
            return _entry(value, build.ONE) == index(letter, build.ONE)
        return value == name(letter) and letter in self.letters.values()

    def _ours(self, word: str) -> str:
        """In a user's claim, her own names and definitions stay as they are."""
        rule, obligation = self.subject.rule, self.obligation
        hers = (*rule.parameters, *rule.state, *obligation.meanings) if obligation.in_rule_names else ()
        is_plain = word in (*hers, *SHARED, *FUNCTIONS, *self.subject.functions) or word.startswith(OURS)
        return word if is_plain else OURS + word

    def _marked(self, node: Node, bound: set[str]) -> Node:
        """Puts `OURS` before our words, and gives each variable its letter. The `bound` names stay as they are."""
        if node.op == "root":
            return node
        if node.op in BINDERS:
            body, last = node.args
            inside = bound | {node.value}
            return node.with_args(
                [self._marked(body, inside), self._marked(last, bound if node.op == "mean" else inside)]
            )
        args = tuple(self._marked(arg, bound) for arg in node.args)
        if node.op not in ("name", "index", "call") or (node.value in bound and node.op != "call"):
            return node.with_args(args)
        is_variable = node.op == "name" and node.value in self.letters
        return Node(node.op, args, self.letters[node.value] if is_variable else self._ours(node.value))

    def _claims_scope(self) -> Scope:
        """Today's names, and under `OURS` the words of claims: each rule's response, the steps, lo, hi, π, σ and n."""
        words: Names = {"entry": _entry, "spike": _spike, "named": lambda value: value}
        for prefix, reading in zip(PREFIXES, self.readings, strict=False):
            words |= {prefix + word: meaning for word, meaning in reading.words.items()}
        steps = Scope(dict(words), self.subject.steps)
        words |= {word: partial(steps.applied, word) for word in self.subject.steps}
        constants = {"lo": self.low, "hi": self.high, "labels": number(self.subject.labels.largest)}
        words |= {word: _constant(value) for word, value in constants.items()}
        vectors = ["pi", *self.subject.observes.variables]
        names = self.readings[0].today.names | {word: _vector(word) for word in vectors}
        words |= {word: names.get(word, partial(index, word)) for word in ("pi", "sigma")}
        words["n"] = names.get("n", _constant(name("n")))
        return Scope(names | {OURS + word: meaning for word, meaning in words.items()}, self.abbreviations)


class _RuleReading:
    """The words by which claims speak of one rule, as in `kernel/rules.py`. Of two rules, no name is kept."""

    def __init__(self, unfolding: Unfolding, rule: Rule) -> None:
        self.unfolding, self.rule = unfolding, rule
        self.is_alone = len(unfolding.subject.rules) == 1
        holds, response = rule.model.holds, rule.model.response
        names: Names = {"n": _constant(number(rule.actions))} if rule.actions else {}
        self.today = Scope(names, rule.definitions, self._keeps)
        names |= {word: _constant(self.today.read(value)) for word, value in rule.values.items()}
        if pinned := holds.pinned:
            is_even = len({*pinned}) == 1
            names["sigma"] = lambda k: build.item(k, list(map(self.today.read, pinned[:1] if is_even else pinned)))
        elif chosen := holds.chosen:
            if self.is_alone:
                unfolding.keep("sigma", 1, lambda k: self.today.given({"i": k}).read(chosen))
            else:
                names["sigma"] = lambda k: self.today.given({"i": k}).read(chosen)
        self.words: Names = {key: self._part(part, self.today) for key, part in response.parts.items()}
        of_parts = Scope(dict(self.words), response.definitions)
        self.words |= {word: partial(of_parts.applied, word) for word in response.definitions}
        self.words |= {"respond": self._respond, "today": names.get("sigma", partial(index, "sigma"))}

    def _keeps(self, scope: Scope, word: str) -> str | None:
        """The name under which a definition stays in this scope, or None if it must be opened.

        It stays if each letter that it reads still stands for itself, and any state that it reads is today's or follows
        from the claim's own observation. It is called "new …" if the state's own names now mean tomorrow's values.
        """
        definition = self.rule.definitions[word]
        reads = free_names(definition.body, self.rule.definitions) - {*definition.arguments}
        changed = [each for each in reads if scope.rebinds(each, self.today)]
        of_state = [each for each in changed if each in self.rule.state or each.startswith(TOMORROW)]
        letters = [each for each in changed if each not in of_state]
        if not self.is_alone or not all(self.unfolding.stands_for_itself(x, scope.names[x]()) for x in letters):
            return None
        if of_state and not self._is_todays_observation(scope):
            return None
        kept = updated_name(word) if any(each in self.rule.state for each in of_state) else word
        self.unfolding.keep(kept, len(definition.arguments), partial(scope.applied, word))
        return kept

    def _is_todays_observation(self, scope: Scope) -> bool:
        """Whether what the updates read of the observation is just what the claim's variables say."""
        read = set().union(*(free_names(update, self.rule.definitions) for update in self.rule.updates.values()))
        seen = read & {*self.rule.model.response.names.values(), FORGONE} & scope.names.keys()
        if self.rule.forgone and "x" in seen:  # it is u[j], and so stands for itself if they do
            seen = seen - {"x"} | {"j", FORGONE}
        return self.is_alone and all(self.unfolding.stands_for_itself(x, scope.names[x]()) for x in seen)

    def _part(self, part: Part, scope: Scope) -> Meaning:
        """One part of the response, such as `own`, as a function. A table becomes a choice by row and column."""
        if formula := part.formula:
            return lambda *values: scope.given(dict(zip(part.arguments, values, strict=True))).read(formula)

        def entry(j: Node, i: Node) -> Node:
            if len(part.rows) > LARGEST_TABLE:
                raise Stuck("the table is too large to go through")
            at = scope.given({"j": j, "i": i})
            return build.item(j, [build.item(i, list(map(at.read, row))) for row in part.rows])

        return entry

    def scopes_after(self, *observation: Node) -> tuple[Scope, Scope]:
        """The names once she has seen this: with today's state, and with tomorrow's under the same names."""
        rule, names = self.rule, self.rule.model.response.names
        observed = dict(zip(rule.model.observes.letters, observation, strict=True))
        seen = self.today.given({word: observed[letter] for letter, word in names.items()})

        def update(word: str, *action: Node) -> Node:
            return seen.given(dict(zip("i", action, strict=False))).read(rule.updates[word])

        def updated(word: str, *action: Node) -> Node:
            if not self._is_todays_observation(seen):
                return update(word, *action)
            self.unfolding.keep(updated_name(word), len(action), partial(update, word))
            return Node("call", action, updated_name(word))

        seen.names.update({updated_name(word): partial(updated, word) for word in rule.updates})
        return seen, seen._replace(names=seen.names | {word: partial(updated, word) for word in rule.updates})

    def _respond(self, *arguments: Node) -> Node:
        model = self.rule.model
        seen, after = self.scopes_after(*arguments[:-1])
        parts = {
            key: self._part(part, after if part.after_update else seen) for key, part in model.response.parts.items()
        }
        letters = (*model.observes.letters, model.observes.target)
        return Scope(self.words | parts).read(model.response.formula, dict(zip(letters, arguments, strict=True)))

    def assumptions_after(self, *observation: Node) -> Node:
        _, after = self.scopes_after(*observation)
        shares = {"sigma": lambda k: self._respond(*observation, k)}
        return build.conjunction(*map(after._replace(names=after.names | shares).read, self.rule.state_assumptions))
