"""Reads a softmax off a learner's `choose`."""

from __future__ import annotations

from typing import NamedTuple

from symlearn.derivation.inlining import names_in_use, symbols_of
from symlearn.derivation.polish.letters import numbered, renamed
from symlearn.language import build
from symlearn.language.inline import Formulas, symbol, tree
from symlearn.language.syntax import TRUE, Node, index, name
from symlearn.prover.strategy import Prover
from symlearn.rules.behaviour import Behaviour


class Softmax(NamedTuple):
    """σₖ = exp(scale × vector[k]) / total."""

    vector: str
    scale: Node
    total: Node

    def entry(self, action: Node) -> Node:
        return index(self.vector, action)


def softmax_of(prover: Prover) -> Softmax | None:
    """The rule's choice, if it is a softmax of one vector of its state."""
    rule = prover.subject.rule
    if rule.model.holds.chosen is None:
        return None
    domain = Formulas(None, names_in_use(prover))
    chosen = numbered(tree(Behaviour(rule, domain, symbols_of(rule)).sigma(symbol("i"))))
    weight, total = chosen.args if chosen.op == "div" else (chosen, chosen)
    if (weight.op, weight.value) != ("call", "exp"):
        return None
    if total != numbered(Node("sum", (renamed(weight, {"i": name("@")}), TRUE), "@")):
        return None
    scale, entry = build.separated("i", weight.args[0])
    return Softmax(entry.value, scale, total) if entry == index(entry.value, name("i")) else None
