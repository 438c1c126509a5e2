"""Writes a calculation out with the rule's formulas put in, lightly tidied. The result is not trusted."""

from functools import partial

from symlearn.derivation.quantities import Calculation, all_different, with_rule_names
from symlearn.language import build
from symlearn.language.inline import Formulas, Written, symbol, tree
from symlearn.language.interpreter import Value, Vector
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover


def names_in_use(prover: Prover) -> list[str]:
    rule = prover.subject.rule
    return [*rule.parameters, *rule.state, "n", "p", "pi", "sigma", "i"]


def is_literal(prover: Prover) -> bool:
    """Whether every action has a label of its own, so that formulas are given action by action."""
    return prover.subject.labels[0] >= (prover.subject.rule.actions or prover.subject.labels[0] + 1)


def written_out(prover: Prover, calculation: Calculation) -> Node:
    rule, letters = prover.subject.rule, calculation.letters
    kind = _Unrolled if is_literal(prover) else Formulas
    domain = kind(rule.actions, [*names_in_use(prover), *letters], all_different(calculation.actions))
    variables = {word: symbol(word, each) for word, each in {**rule.parameters, **rule.state}.items()}
    behaviours = prover.subject.behaviours(domain, variables)
    if rule.model.holds.chosen:
        behaviours[0].scope["sigma"] = symbol("sigma", per_action=True)
    scope = prover.subject.scope(behaviours, symbol("pi", per_action=True)) | {"p": symbol("p", per_action=True)}
    return tree(calculation.code(with_rule_names(scope, {letter: symbol(letter) for letter in letters}), domain))


class _Unrolled(Formulas):
    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind != "sum":
            return super().loop(kind, body, condition)
        terms = (
            self.branch(condition(k) if condition else True, partial(body, k), lambda: 0)
            for k in range(1, self.size + 1)
        )
        return Written(build.add(*map(tree, terms)))
