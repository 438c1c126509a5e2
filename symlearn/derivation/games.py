"""Motion in a game of two populations (Schlag §6): each faces a bandit that the other's shares make.

An opponent plays k with probability q[k], and action i then pays u(i, k). So the motion in the game is f with each
pi[i] replaced by Σₖ q[k] u(i, k), and each E(t(x), x=i) by Σₖ q[k] t(u(i, k)). This rewriting is trusted.

Forgone payoffs are all against one opponent, so E(t(u)) becomes Σₖ q[k] t(u(·, k)). Each peer meets her own opponent.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from symlearn.derivation.inlining import names_in_use
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, fresh
from symlearn.language.syntax import BINDERS, FORGONE, TRUE, Node, index, name
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Form

OPPONENTS_SHARES = {"p": "q", "sigma": "tau"}


def new_names(prover: Prover, f: Form) -> tuple[str, ...]:
    """Names for the second population's shares, and for each population's payoff u(own action, other's action)."""
    taken = [*names_in_use(prover), *_bound_in(f)]
    wanted = (OPPONENTS_SHARES[prover.subject.rule.shares], "u_1", "u_2")
    return tuple(fresh([word], taken) for word in wanted)


def _bound_in(f: Form) -> list[str]:
    """The variables of its loops and means."""
    if isinstance(f, Node):
        return [node.value for node in f.walk() if node.op in BINDERS]
    return [letter for entry in f for letter in _bound_in(entry)]


def second_state(prover: Prover, names: tuple[str, ...]) -> dict[str, str]:
    """The second population's name for each variable of the state. The parameters are common to both.

    A learner's peers play in her own role, so each population has its own shares of them.
    """
    rule = prover.subject.rule
    taken = [*names_in_use(prover), *names]
    renamed: dict[str, str] = {}
    for word in dict.fromkeys([*rule.state, *sorted(rule.distributions)]):
        if word != rule.shares:
            renamed[word] = fresh([f"{word}_2"], [*taken, *renamed.values()])
    return renamed


def motions(prover: Prover, f: Form, names: tuple[str, ...], state: Mapping[str, str]) -> Form:
    """f for each population, in the `new_names` and the `second_state`. The given f must hold in every bandit."""
    first_shares = prover.subject.rule.shares
    second_shares, first_payoff, second_payoff = names
    taken = [*names_in_use(prover), *names, *state.values()]
    first = _Population({}, second_shares, first_payoff)
    second = _Population({first_shares: second_shares, **state}, first_shares, second_payoff)
    return first.motion(f, taken), second.motion(f, taken)


@dataclass(frozen=True)
class _Population:
    """The names in which one population's motion is written."""

    renamed: Mapping[str, str]  # its own names for the rule's shares and state
    opponents_shares: str
    payoff: str

    def motion(self, f: Form, taken: list[str]) -> Form:
        if not isinstance(f, Node):
            return tuple(self.motion(entry, taken) for entry in f)
        return self._rewritten(f, [*taken, *_bound_in(f)])

    def _rewritten(self, node: Node, taken: list[str]) -> Node:
        if node.op == "mean" or (node.op == "index" and node.value == "pi"):
            return self._over_opponents(node, taken)
        if node.op == "worlds":
            return self._against_one_opponent(node.args[0], taken)
        if node.op == "root":  # its argument is a polynomial in a variable of its own
            return node
        if node.op in ("name", "index") and node.value in self.renamed:
            node = Node(node.op, node.args, self.renamed[node.value])
        return node.with_args(self._rewritten(arg, taken) for arg in node.args)

    def _against_one_opponent(self, of_payoffs: Node, taken: list[str]) -> Node:
        """The mean of a formula in u, as a sum over the action that the opponent plays."""
        met = fresh(ACTION_LETTERS, taken)

        def earned(node: Node) -> Node:
            args = tuple(map(earned, node.args))
            is_payoff = (node.op, node.value) == ("index", FORGONE)
            return Node("call", (*args, name(met)), self.payoff) if is_payoff else node.with_args(args)

        return self._mean_over(met, earned(self._rewritten(of_payoffs, [*taken, met])))

    def _over_opponents(self, expectation: Node, taken: list[str]) -> Node:
        """An expectation over an action's payoff, as a sum over the action that the opponent plays."""
        met = fresh(ACTION_LETTERS, taken)
        own_action = self._rewritten(expectation.args[-1], [*taken, met])  # it may turn on the state or the means
        earned = Node("call", (own_action, name(met)), self.payoff)
        body = earned  # of pi[i], which is the expectation of the payoff itself
        if expectation.op == "mean":
            of_payoff = self._rewritten(expectation.args[0], [*taken, met])
            body = build.substitute(of_payoff, {name(expectation.value): earned})
        return self._mean_over(met, body)

    def _mean_over(self, met: str, body: Node) -> Node:
        return Node("sum", (build.mul(index(self.opponents_shares, name(met)), body), TRUE), met)
