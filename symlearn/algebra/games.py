"""Motion in a game of two populations (Schlag §6): each faces a bandit that the other's shares make."""

from symlearn.algebra.closing import names_in_use
from symlearn.derivations import Form
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, fresh
from symlearn.language.syntax import BINDERS, TRUE, Node, index, name
from symlearn.prover.strategy import Prover


def names(prover: Prover) -> tuple[str, ...]:
    """For the second population's shares, and for the payoffs u(own action, other's action) of each population."""
    taken = names_in_use(prover)
    return fresh(["q" if prover.theory.samples else "tau"], taken), fresh(["u_1"], taken), fresh(["u_2"], taken)


def motions(prover: Prover, f: Form, words: tuple[str, ...]) -> Form:
    first, (second, *payoffs) = "p" if prover.theory.samples else "sigma", words
    taken = [*names_in_use(prover), *words]
    return tuple(
        _in_game(f, first, own, other, payoff, taken)
        for own, other, payoff in zip((first, second), (second, first), payoffs, strict=True)
    )


def _in_game(f: Form, shares: str, own: str, other: str, payoff: str, taken: list[str]) -> Form:
    if not isinstance(f, Node):
        return tuple(_in_game(part, shares, own, other, payoff, taken) for part in f)

    def visit(node: Node, used: list[str]) -> Node:
        drawn = node.op == "mean" or (node.op == "index" and node.value == "pi")
        if not drawn:
            renamed = Node("index", node.args, own) if node.op == "index" and node.value == shares else node
            return renamed.with_args(visit(arg, used) for arg in node.args)
        met = fresh(ACTION_LETTERS, used)
        earned = Node("call", (node.args[-1], name(met)), payoff)
        body = (
            build.substitute(visit(node.args[0], [*used, met]), {name(node.value): earned})
            if node.op == "mean"
            else earned
        )
        return Node("sum", (build.mul(index(other, name(met)), body), TRUE), met)

    return visit(f, [*taken, *(node.value for node in f.walk() if node.op in BINDERS)])
