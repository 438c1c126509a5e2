"""Motion in a game of two populations (Schlag §6): each faces a bandit that the other's shares make."""

from collections.abc import Mapping

from symlearn.derivation.writing import names_in_use
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, fresh
from symlearn.language.syntax import BINDERS, TRUE, Node, index, name
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Form

OPPONENTS_SHARES = {"p": "q", "sigma": "tau"}


def names(prover: Prover) -> tuple[str, ...]:
    """For the second population's shares, and for the payoffs u(own action, other's action) of each population."""
    taken = names_in_use(prover)
    return fresh([OPPONENTS_SHARES[prover.subject.rule.shares]], taken), fresh(["u_1"], taken), fresh(["u_2"], taken)


def second_state(prover: Prover) -> dict[str, str]:
    """The populations share the rule's parameters, but each has its own state."""
    taken, found = [*names_in_use(prover), *names(prover)], dict[str, str]()
    for word in prover.subject.rule.state:
        if word != "sigma":
            found[word] = fresh([f"{word}_2"], [*taken, *found.values()])
    return found


def motions(prover: Prover, f: Form, words: tuple[str, ...], state: Mapping[str, str]) -> Form:
    """`f` must hold in every bandit."""
    first, (second, first_payoff, second_payoff) = prover.subject.rule.shares, words
    taken = [*names_in_use(prover), *words, *state.values()]
    return (
        _in_game(f, {}, second, first_payoff, taken),
        _in_game(f, {first: second, **state}, first, second_payoff, taken),
    )


def _in_game(f: Form, renamed: Mapping[str, str], other: str, payoff: str, taken: list[str]) -> Form:
    if not isinstance(f, Node):
        return tuple(_in_game(part, renamed, other, payoff, taken) for part in f)

    def visit(node: Node, used: list[str]) -> Node:
        drawn = node.op == "mean" or (node.op == "index" and node.value == "pi")
        if not drawn:
            if node.op in ("name", "index") and node.value in renamed:
                node = Node(node.op, node.args, renamed[node.value])
            return node.with_args(visit(arg, used) for arg in node.args) if node.op != "root" else node
        met = fresh(ACTION_LETTERS, used)
        earned = Node("call", (node.args[-1], name(met)), payoff)
        body = (
            build.substitute(visit(node.args[0], [*used, met]), {name(node.value): earned})
            if node.op == "mean"
            else earned
        )
        return Node("sum", (build.mul(index(other, name(met)), body), TRUE), met)

    return visit(f, [*taken, *(node.value for node in f.walk() if node.op in BINDERS)])
