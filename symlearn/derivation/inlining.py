"""Writes a calculation out with the rule's formulas put in, lightly tidied. The result is not trusted.

The calculation is run over the domain of formulas, which drops what is plainly needless and does no other algebra.
Under Cross' rule, L(j, x, i) for two different actions comes out as sigma[i] - sigma[i] * x.
"""

from functools import partial

from symlearn.derivation.quantities import SEEN, Calculation, all_different, with_rule_names
from symlearn.language import build
from symlearn.language.inline import Formulas, Written, symbol, tree
from symlearn.language.interpreter import Scope, Value, Vector
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.rules.rule import Rule


def names_in_use(prover: Prover) -> list[str]:
    """The names that a new loop variable or parameter must avoid."""
    rule = prover.subject.rule
    return [*rule.parameters, *rule.state, *rule.model.observes.variables, "n", "p", "pi", "sigma", "i"]


def labels_every_action(prover: Prover) -> bool:
    """Whether every action has a label of its own, so that formulas are given action by action."""
    actions = prover.subject.rule.actions
    return actions is not None and prover.subject.labels.largest >= actions


def every_label(prover: Prover) -> range:
    """The actions 1 to n of a rule that fixes n."""
    return range(1, (prover.subject.rule.actions or 0) + 1)


def symbols_of(rule: Rule) -> Scope:
    """A scope in which each parameter and each variable of the state stands for itself."""
    return {word: symbol(word, per_action) for word, per_action in {**rule.parameters, **rule.state}.items()}


def written_out(prover: Prover, calculation: Calculation) -> Node:
    """The calculation as one formula, with no definition or part of the rule left to look up."""
    rule, letters = prover.subject.rule, calculation.letters
    domain_type = _Unrolled if labels_every_action(prover) else Formulas
    taken = [*names_in_use(prover), *letters]
    domain = domain_type(rule.actions, taken, all_different(calculation.actions))
    behaviours = prover.subject.behaviours(domain, symbols_of(rule))
    if rule.model.holds.chosen:  # today's strategy keeps its name, and is not written out in the state
        behaviours[0].scope["sigma"] = symbol("sigma", per_action=True)
    seen = {word: symbol(word, per_action=True) for word in SEEN}
    our_names = prover.subject.scope(behaviours, symbol("pi", per_action=True)) | seen
    scope = with_rule_names(our_names, {letter: symbol(letter) for letter in letters})
    return tree(calculation.code(scope, domain))


class _Unrolled(Formulas):
    """Writes a sum over the actions term by term."""

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind != "sum":
            return super().loop(kind, body, condition)
        terms = []
        for label in range(1, self.size + 1):
            passes = condition(label) if condition else True
            terms.append(tree(self.branch(passes, partial(body, label), lambda: 0)))
        return Written(build.add(*terms))
