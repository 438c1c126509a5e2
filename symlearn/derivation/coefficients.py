"""The other quantities that the papers name: A and B, switching probabilities, the rate σ, and EIP in a population.

For a learning rule, Proposition 1 of Börgers, Morales and Sarin defines the matrices A and B. After action j pays x,
σᵢ grows by (1 − σᵢ) (A + B x) if i = j, which is equation (1), and otherwise falls by σᵢ (A + B x), which is (2).

For an imitation rule, Schlag's Theorem 1 defines the rate σ: it is the net flow from one action to another, for each
unit of the difference in their payoffs. EIP is the expected improvement in the average payoff.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from symlearn.checks.imitation import notation as imitation
from symlearn.checks.imitation import one_sample, two_samples
from symlearn.checks.learning.notation import ALONE
from symlearn.derivation.definition_forms import definition_form
from symlearn.derivation.inlining import every_label, labels_every_action
from symlearn.derivation.polish.letters import numbered, renamed
from symlearn.derivation.polish.polishing import polished
from symlearn.derivation.quantities import Glossary, Quantity, at_the_mean, motion_glossary
from symlearn.derivation.shortening import shortest_form
from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Form
from symlearn.rules.model import Draw
from symlearn.rules.reading import narrowed
from symlearn.rules.responses import call, expectation
from symlearn.rules.rule import Rule

# The notations of the checks: for a learner, and for imitators with one sample and with two.
RESPONSES = Glossary(ALONE.notation)
PAIRS = Glossary(imitation.PAIRS)
TRIPLES = Glossary(imitation.TRIPLES)
FEW_PEERS = 2  # Schlag's coefficients are for one sample and for two


def refuse_bad_population(rule: Rule, population: Sequence[int]) -> None:
    """Raises `InputError` unless the rule has a meaning in this finite population, or none is given."""
    if not population:
        return
    if rule.model.holds.mixes:
        raise InputError("is for imitation rules", "population")
    if rule.model.observes.means:
        raise InputError("is for imitation rules; a protocol has shares p, and no finite population", "population")
    if len(population) < rule.model.observes.size:
        raise InputError(f"needs at least {rule.model.observes.size} individuals", "population")
    if rule.actions and max(population) > rule.actions:
        raise InputError(f"the rule has only {rule.actions} actions", "population")


def coefficients(prover: Prover, by_means: bool, population: Sequence[int]) -> dict[str, Form]:
    """The forms that the theory defines for this sort of agent, by their keys in a `Derivation`."""
    source = prover.subject.observes
    if source.is_own_draw:
        return _matrices(prover, by_means)
    if prover.subject.rule.model.holds.mixes or source.means:
        return {}
    forms: dict[str, Form] = {}
    if source.peers <= FEW_PEERS:
        forms["switching"] = _switching(prover)
        if (rate := _rate(prover)) is not None:
            forms["rate"] = rate
    if population:
        forms["population_eip"] = _population_eip(prover, population, by_means)
    return forms


def _paper_form(prover: Prover, quantity: Quantity) -> Node:
    return polished(prover, Quantity(shortest_form(prover, quantity), quantity.actions, quantity.payoffs))


def _one_choice(first: str, second: str, if_same: Node, otherwise: Node) -> Node:
    """A choice on whether two actions are one. None is needed if `otherwise` then reads just as `if_same` does."""
    if renamed(numbered(otherwise), {second: name(first)}) == numbered(if_same):
        return otherwise
    return build.choice(build.compare("==", name(first), name(second)), if_same, otherwise)


def _matrices(prover: Prover, by_means: bool) -> dict[str, Form]:
    """A and B, for a rule that is affine in the payoff. Where only two payoffs occur, every rule is."""
    environments = prover.subject.environments
    is_affine = environments.ends_only or (by_means and not environments.riskless)
    if not is_affine:
        return {}
    return {matrix: _matrix(prover, matrix) for matrix in "AB"}


def _matrix(prover: Prover, matrix: str) -> Form:
    """Equations (1) and (2) of Proposition 1, solved for A or B. A matrix that the rule gives is quoted."""
    rule = prover.subject.rule
    given = rule.model.response.coefficients.get(matrix)
    if given and given.rows and not rule.values:
        return given.rows
    if given and given.formula == build.ZERO:
        return build.ZERO
    own = RESPONSES.quantity(f"{_step_coefficient(matrix, played='i')} / (1 - sigma[i])", "i")
    other = RESPONSES.quantity(f"-{_step_coefficient(matrix, played='j')} / sigma[i]", "j i")
    if not labels_every_action(prover):
        return _one_choice("i", "j", _paper_form(prover, own), _paper_form(prover, other))

    def entry(j: int, i: int) -> Node:
        quantity = (own if i == j else other).at(i=i, j=j)
        if prover.subject.variables:
            return shortest_form(prover, quantity)
        return definition_form(prover, quantity)  # with no variables, that is a number already

    actions = every_label(prover)
    return tuple(tuple(entry(j, i) for i in actions) for j in actions)


def _step_coefficient(matrix: str, played: str) -> str:
    """The step of action i is a line in the payoff. B is made from its slope, and A from its value at 0."""
    slope = f"(L({played}, hi, i) - L({played}, lo, i)) / (hi - lo)"
    if matrix == "B":
        return slope
    return f"(L({played}, lo, i) - sigma[i] - lo * {slope})"


def _switching(prover: Prover) -> Node:
    """The probability of adopting j, when the actions of the group all differ."""
    rule = prover.subject.rule
    group = rule.model.observes.actions
    glossary = motion_glossary(rule, at_the_mean if rule.model.environments.riskless else None)
    return definition_form(prover, glossary.quantity(f"chance({', '.join(group)}, j)", " ".join(group)))


def _rate(prover: Prover) -> Node | None:
    """The rate σ of Theorem 1, where the net flow is proved to have that theorem's form."""
    is_pair = prover.subject.observes.size == 2
    has_the_form = one_sample.PROPORTIONAL if is_pair else two_samples.HAS_THE_FORM
    if prover.prove(has_the_form.obligation) is None:
        return None
    if is_pair:
        return _paper_form(prover, PAIRS.quantity("rate(i, j)", "i j"))
    # With two samples there are two rates: for when the samples play one action, and for when they play two.
    on_two_actions = _paper_form(prover, TRIPLES.quantity("rate(i, j, j, y)", "i j", "y"))
    if prover.subject.rule.actions == 2:
        return on_two_actions
    if prover.prove(*two_samples.ONE_RATE_ON_THREE) is None:
        return None
    on_three_actions = _paper_form(prover, TRIPLES.quantity("rate(i, j, k, y)", "i j k", "y"))
    return _one_choice("j", "k", on_two_actions, on_three_actions)


def _population_eip(prover: Prover, population: Sequence[int], by_means: bool) -> Node:
    """The expected improvement in a finite population, from which each group is drawn without replacement."""
    rule = prover.subject.rule
    last_action = max(population)
    gain_of = _gain_of_the_first if rule.model.observes.peers <= FEW_PEERS else _gain_in_one_order
    glossary = motion_glossary(rule, at_the_mean if by_means else None)
    terms = []
    for group, chance in _groups(rule, population).items():
        gain = gain_of(rule, group)
        if gain is not None:
            terms.append(Node("mul", (glossary.quantity(gain).tree, number(chance))))
    with_those_actions = Subject((narrowed(rule, assume=[f"n >= {last_action}"]),), named=last_action)
    return shortest_form(Prover(with_those_actions, prover.patience), Quantity(_sum_of(terms), glossary=glossary))


def _sum_of(terms: list[Node]) -> Node:
    """Their sum with nothing simplified, since it is part of a definition."""
    if not terms:
        return build.ZERO
    return terms[0] if len(terms) == 1 else Node("add", tuple(terms))


def _groups(rule: Rule, population: Sequence[int]) -> dict[tuple[int, ...], Fraction]:
    """The actions of each ordered group that can be drawn, with its probability.

    Where the order of the peers after the first makes no difference, one order stands for them all.
    """
    size, counts = rule.model.observes.size, Counter(population)
    chances: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    for group in itertools.product(sorted(counts), repeat=size):
        # For each action, the ways to fill its places in the group with different individuals who play it.
        ways = math.prod(math.perm(counts[action], times) for action, times in Counter(group).items())
        if ways:
            standing_for_it = group if rule.model.response.shuffled else (*group[:2], *sorted(group[2:]))
            chances[standing_for_it] += Fraction(ways, math.perm(len(population), size))
    return chances


def _gain_of_the_first(rule: Rule, group: tuple[int, ...]) -> str | None:
    """What the first of a group expects to gain, or None if she has no other action to move to."""

    def gain(r: int | str) -> str:
        return f"chance({', '.join(map(str, group))}, {r}) * (pi[{r}] - pi[{group[0]}])"

    if not rule.model.response.only_observed:
        return f"sum({gain('r')} for r in actions)"
    moves = [gain(r) for r in sorted({*group}) if r != group[0]]
    return " + ".join(moves) if moves else None


def _gain_in_one_order(rule: Rule, group: tuple[int, ...]) -> str | None:
    """The same on average over the groups, with no mean over the orders of the peers.

    Every order is equally likely, so the first peer stands for each of them, as she does in the definition of f.
    """
    own, copied = group[:2]
    draws = [Draw(str(action), payoff) for action, payoff in zip(group, rule.model.observes.payoffs, strict=True)]
    moves = []
    if copied != own:
        moves.append(f"{len(group) - 1} * {expectation(call('copies', draws), draws)} * (pi[{copied}] - pi[{own}])")
    if not rule.model.response.only_observed:
        explored = expectation(call("explores", draws, "r"), draws)
        moves.append(f"sum({explored} * (pi[r] - pi[{own}]) for r in actions if r != {own})")
    return " + ".join(moves) if moves else None
