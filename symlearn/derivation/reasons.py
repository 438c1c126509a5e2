"""Words what a reader needs, besides arithmetic, to get from one line of a derivation to the next.

Each reason ends a sentence that starts "The second equality".
"""

from symlearn.derivation.gain import by_label
from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.repeats import joined
from symlearn.language.syntax import Node, free_names, name, number
from symlearn.prover.reporting.explaining.algebra import Algebra, laws_between, left_out
from symlearn.prover.reporting.explaining.splitting import is_a_threshold
from symlearn.records.derivations import Form
from symlearn.records.steps import Law
from symlearn.rules.rule import Rule
from symlearn.search.budget import Stuck

BY_ALGEBRA = "is by algebra"
BY_THE_DIVISOR = "adds up the terms of the divisor"
IN_EACH_CASE = "works out each term, which comes to the same in every case"
PUTS_IN_F = "puts in f"
_MULTIPLYING_OUT = "follows on multiplying out both sides"


def by_definition(rule: Rule) -> str:
    if rule.model.response.is_rate:
        return "puts in the rate"
    if rule.model.holds.mixes:
        return "averages the change over the action that she plays and what she then sees"
    peers = rule.model.observes.peers
    return "is the inflow to i less its outflow" + (", where any sample may be the one copied" if peers > 1 else "")


def by_definition_at_the_means(rule: Rule) -> str:
    why = "they are sure" if rule.model.environments.riskless else "that average is affine in them"
    return f"averages the change over the action that she plays, with the means for the payoffs, since {why}"


def by_means(rule: Rule) -> str:
    """Names what `means_only` has proved affine."""
    source = rule.model.observes
    if rule.model.environments.riskless:
        return "holds since each payoff is sure"
    if source.is_own_draw:
        return "holds since the response is affine in the payoff"
    if source.peers == 1 and not rule.model.holds.mixes:
        return "holds since the net flow is affine in each payoff"
    return "holds since the terms, taken together, are affine in each payoff"


def by_algebra(rule: Rule, before: Node, after: Node) -> str:
    """The kernel has proved the two equal."""
    laws = _laws(rule, before, after)
    if _divides_by_the_total(rule, before, after):
        method = "divides above and below by the divisor in the formula for σᵢ"
    elif has_cases(before) and not has_cases(after):
        method = "is by algebra in each case"
    elif _leaves_out_i(before) and not _leaves_out_i(after) and _has_a_sum(after):
        method = "writes a sum over j ≠ i as the whole sum less its term at i, and collects terms"
    elif _picks_out_i(before) and not _picks_out_i(after):
        method = "takes the term at i out of the sum, and collects terms"
    else:
        method = BY_ALGEBRA if laws is None else _MULTIPLYING_OUT
    facts = laws or []
    if laws is None and _exponentials(before) and _exponentials(after) - _exponentials(before):
        facts.append("the exponential of a sum is a product")
    if _has_joint_draws(before) and not _has_joint_draws(after) and any(part.op == "mean" for part in after.walk()):
        facts.append("the draws are independent")
    return _using(method, facts)


def by_algebra_at_each_action(rule: Rule, before: Form, after: Form) -> str:
    """For forms with a formula for each action, which share one reason."""
    if isinstance(before, Node) or isinstance(after, Node):
        return BY_ALGEBRA
    pairs = zip(by_label(before), by_label(after), strict=True)
    found = {by_algebra(rule, first, second) for (_, first), (_, second) in pairs}
    return found.pop() if len(found) == 1 else BY_ALGEBRA


def by_terms(rule: Rule, before: Node, after: Node) -> str:
    """For a line in which only the terms of the sums have changed."""
    facts = _laws(rule, before, after) or []
    if rule.model.holds.chosen and (_entries_at_i(before) - _entries_at_i(after)) & rule.state.keys():
        facts.append("a weight is its probability times the total")
    return _using("simplifies each term", facts)


def of_the_gain(rule: Rule, before: Node, after: Node) -> str:
    if _is_over_pairs(before) and _is_over_pairs(after):
        return "takes the two terms for each pair of actions together"
    return by_algebra(rule, before, after)


def _using(method: str, facts: list[str]) -> str:
    return f"{method}, using that {' and that '.join(facts)}" if facts else method


def _laws(rule: Rule, before: Node, after: Node) -> list[str] | None:
    """Those that it takes to find the two equal by multiplying out. None if that does not find them equal."""
    taken = free_names(before) | free_names(after)
    before, after = lettered(joined(before), taken), lettered(joined(after), taken)
    phrases = {
        Law.TOTAL: f"the {'probabilities' if rule.model.holds.mixes else 'shares'} sum to 1",
        Law.POSITIVE_PARTS: "a number is its positive part less its negative part",
        Law.ZERO_PART: "the positive part of 0 is 0",
    }
    sizes: dict[Node, list[str]] = {name("n"): []}  # each with what the reader must be told of it
    if rule.actions:
        sizes[number(rule.actions)] = [f"n = {rule.actions}"]
    for size, about_n in sizes.items():
        algebra = Algebra(rule.distributions, size)
        try:
            if algebra.are_equal(before, after, deep=True):
                return [*(phrases[law] for law in laws_between(algebra, before, after)), *about_n]
        except Stuck:
            return None
    return None


def _divides_by_the_total(rule: Rule, before: Node, after: Node) -> bool:
    """Whether she chooses by a quotient of weights, and each sum of those has given way to the probabilities."""
    chosen = rule.model.holds.chosen
    if chosen is None or chosen.op != "div":
        return False
    vectors = {word for word, is_vector in rule.state.items() if is_vector}

    def has_a_total(formula: Node) -> bool:
        terms = (part.args[0] for part in formula.walk() if part.op == "sum")
        return any(free_names(term) & vectors and not _has_a_share(term) for term in terms)

    return has_a_total(before) and not has_a_total(after)


def _has_a_share(term: Node) -> bool:
    return any((factor.op, factor.value) == ("index", "sigma") for factor in build.factors(term).above)


def _exponentials(formula: Node) -> set[Node]:
    return {part for part in formula.walk() if (part.op, part.value) == ("call", "exp")}


def _has_a_sum(formula: Node) -> bool:
    return any(part.op == "sum" for part in formula.walk())


def _leaves_out_i(formula: Node) -> bool:
    return any(part.op == "sum" and name("i") in left_out(part)[0] for part in formula.walk())


def _picks_out_i(formula: Node) -> bool:
    """Whether the terms of a sum have a factor such as 1{i = j}."""
    sums = [part for part in formula.walk() if part.op == "sum"]
    tests = ((loop, part.args[0]) for loop in sums for part in loop.walk() if part.op == "if")
    return any(test.value == "==" and {*test.args} == {name("i"), name(loop.value)} for loop, test in tests)


def _has_joint_draws(formula: Node) -> bool:
    return any(part.op == "mean" and part.args[0].op == "mean" for part in formula.walk())


def _entries_at_i(formula: Node) -> set[str]:
    """The vectors whose entry for the action i it reads."""
    return {part.value for part in formula.walk() if part.op == "index" and part.args == (name("i"),)}


def has_cases(formula: Node) -> bool:
    return any(map(is_a_threshold, formula.walk()))


def _is_over_pairs(formula: Node) -> bool:
    """Whether it is a multiple of a sum over all actions, whose terms each hold a sum that reads the action."""
    sums = [factor for factor in build.factors(formula).above if factor.op == "sum"]
    if len(sums) != 1 or "i" in free_names(formula):
        return False
    (outer,) = sums
    return any(inner.op == "sum" and outer.value in free_names(inner) for inner in outer.args[0].walk())
