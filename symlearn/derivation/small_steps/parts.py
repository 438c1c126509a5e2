"""Cuts a rule's formulas into *parts* that can be expanded, and joins the results into formulas again.

Only a `Quantity` can be expanded: a formula in letters, of which those for actions all stand for different ones. So a
chance that reads the actions i, j and k, and is that of a move to j ≠ i, has three parts:

    case          quantity                    its actions
    k = i         chance(i, x, j, y, i, z)    i j
    k = j         chance(i, x, j, y, j, z)    i j
    all differ    chance(i, x, j, y, k, z)    i j k

A quantity has no samples either. So played[1] and paid[1] go by the letters played_1_ and paid_1_, until
`with_samples` puts them back.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from symlearn.derivation.quantities import Quantity, motion_glossary
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import FORGONE, SAMPLED, Node, Sampled, name, number, sample_name
from symlearn.rules.model import Draw
from symlearn.rules.responses import call
from symlearn.rules.rule import Rule

ANY_ACTION = "1"  # passed for an action that the formula does not read


class Part(NamedTuple):
    """One formula of a rule file, in one case of which of its actions are the same."""

    key: str
    same: tuple[tuple[str, str], ...] = ()  # each action's letter, with the first letter that it equals

    def condition(self) -> Node:
        """Says that the actions coincide in just this way."""
        tests = [
            build.compare("==" if first_of_a == first_of_b else "!=", name(a), name(b))
            for (a, first_of_a), (b, first_of_b) in itertools.combinations(self.same, 2)
        ]
        return build.conjunction(*tests)


# Letters for the samples


class SampleEntry(NamedTuple):
    """One entry of `played` or `paid`, and the letter that stands for it in a quantity."""

    word: str
    place: int
    letter: str


def _sample_entries(rule: Rule) -> list[SampleEntry]:
    taken = [*rule.parameters, *rule.state, *rule.definitions]
    entries = itertools.product(range(1, rule.model.observes.peers + 1), SAMPLED)
    return [SampleEntry(word, place, fresh([f"{word}_{place}_"], taken)) for place, word in entries]


def _peers(rule: Rule) -> list[Draw]:
    """The letters for each peer's action and payoff."""
    entries = _sample_entries(rule)
    actions = [entry.letter for entry in entries if entry.word == "played"]
    payoffs = [entry.letter for entry in entries if entry.word == "paid"]
    return list(map(Draw, actions, payoffs))


def with_samples(rule: Rule, formula: Node) -> Node:
    """The formula with played[t] and paid[t] in place of their letters."""
    count = rule.model.observes.peers
    entries = {
        name(letter): Node("sample", (number(place),), Sampled(word, count))
        for word, place, letter in _sample_entries(rule)
    }
    return build.substitute(formula, entries)


# From a formula to its parts


def learners_step(rule: Rule, played: str, actions: str, with_peers_actions: bool) -> Quantity:
    """The change in her probability of action i, such as L(j, x, played_1_, paid_1_, i) − sigma[i].

    `played` is the letter of her own action. What a peer played may be i or j, so its letter is listed with those of
    the payoffs, of which nothing says that they differ.
    """
    glossary = motion_glossary(rule)
    if rule.forgone:
        return glossary.quantity(f"L({played}, {FORGONE}, i) - sigma[i]", actions)
    draws = [Draw(played, "x")]
    other_letters = ["x"]
    for peer in _peers(rule):
        if with_peers_actions:
            draws.append(peer)
            other_letters += [peer.action, peer.payoff]
        else:
            draws.append(Draw(ANY_ACTION, peer.payoff))
            other_letters.append(peer.payoff)
    return glossary.quantity(f"{call('L', draws, 'i')} - sigma[i]", actions, " ".join(other_letters))


def whole_chance(rule: Rule, key: str) -> dict[Part, Quantity]:
    """One part for every case. Its actions may coincide, so their letters are listed with those of the payoffs."""
    letters = {sample_name(word, place): letter for word, place, letter in _sample_entries(rule)}
    arguments = [letters.get(argument, argument) for argument in rule.model.response.parts[key].arguments]
    return {Part(key): motion_glossary(rule).quantity(call(key, (), *arguments), payoffs=" ".join(arguments))}


def cases_of_a_chance(rule: Rule, key: str, target: str) -> dict[Part, Quantity]:
    """The chance of moving to the action `target`, for each way in which the actions that it reads can coincide."""
    written = rule.model.response.parts[key]
    assert written.formula is not None
    payoffs = [letter for letter in written.arguments if letter in rule.model.observes.payoffs]
    actions = [letter for letter in written.arguments if letter not in payoffs]
    read = rule.reads(written.formula)
    parts = {}
    for same in _coincidences([letter for letter in actions if letter in read]):
        if same.get(target) == "i":  # to adopt her own action is no move
            continue
        # Each action is called by the first letter that it equals.
        arguments = [letter if letter in payoffs else same.get(letter, ANY_ACTION) for letter in written.arguments]
        different = " ".join(dict.fromkeys(same.values()))
        quantity = motion_glossary(rule).quantity(call(key, (), *arguments), different, " ".join(payoffs))
        parts[Part(key, tuple(same.items()))] = quantity
    return parts


def _coincidences(letters: list[str]) -> list[dict[str, str]]:
    """Each way for some actions to be equal, as action → the first that it equals. All different comes last.

    For i and j, the ways are {i: i, j: i} and {i: i, j: j}.
    """
    ways: list[dict[str, str]] = [{}]
    for letter in letters:
        longer = []
        for way in ways:
            for earlier in dict.fromkeys(way.values()):
                longer.append(way | {letter: earlier})
            longer.append(way | {letter: letter})  # it differs from all before it
        ways = longer
    return ways


# And back


def joined_by_key(lines: Mapping[Part, Node]) -> dict[str, str]:
    """One formula for each key, which chooses among that key's parts. The last part takes whatever is left."""
    formulas: dict[str, Node] = {}
    for part, line in reversed(list(lines.items())):
        formulas[part.key] = build.choice(part.condition(), line, formulas.get(part.key, line))
    return {key: str(formula) for key, formula in formulas.items()}
