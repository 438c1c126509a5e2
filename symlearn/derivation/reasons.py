"""Words what a reader needs, besides arithmetic, to get from one line of a derivation to the next."""

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import Node, free_names, name
from symlearn.prover.reporting.explaining.algebra import Algebra, laws_between, left_out
from symlearn.records.steps import Law
from symlearn.rules.rule import Rule
from symlearn.search.budget import Stuck


def by_algebra(rule: Rule, before: Node, after: Node) -> str:
    """The kernel has proved the two equal."""
    if all(map(_is_over_pairs, (before, after))):
        return "by algebra, taking the two terms for each pair of actions together"
    method = "by algebra in each case" if _has_cases(before) and not _has_cases(after) else "by algebra"
    if _has_lost_its_weights(rule, before, after):
        method += ", dividing above and below by the total in the present probabilities"
    elif _leaves_out_i(before) and not _leaves_out_i(after) and _has_a_sum(after):
        method += ", bringing the term for action i into the sum"
    facts = _laws(rule, before, after)
    if _has_joint_draws(before) and not _has_joint_draws(after) and any(part.op == "mean" for part in after.walk()):
        facts.append("the draws are independent")
    return _since(method, facts)


def by_terms(rule: Rule, before: Node, after: Node) -> str:
    """For a line in which only the terms of the sums have changed."""
    facts = _laws(rule, before, after)
    if rule.model.holds.chosen and (_entries_at_i(before) - _entries_at_i(after)) & rule.state.keys():
        facts.append("a weight is its probability times the total")
    return _since("simplifying each term", facts)


def _since(method: str, facts: list[str]) -> str:
    return f"{method}, since {' and '.join(facts)}" if facts else method


def _laws(rule: Rule, before: Node, after: Node) -> list[str]:
    """A law is named only if algebra with the laws finds the two equal too."""
    algebra, taken = Algebra({"sigma", "p"}, name("n")), free_names(before) | free_names(after)
    before, after = lettered(before, taken), lettered(after, taken)
    try:
        laws = laws_between(algebra, before, after) if algebra.are_equal(before, after, deep=True) else []
    except Stuck:
        laws = []
    phrases = {
        Law.TOTAL: f"the {'probabilities' if rule.model.holds.mixes else 'shares'} sum to 1",
        Law.POSITIVE_PARTS: "a number is its positive part less its negative part",
        Law.ZERO_PART: "the positive part of 0 is 0",
    }
    return [phrases[law] for law in laws]


def _has_lost_its_weights(rule: Rule, before: Node, after: Node) -> bool:
    """Whether a vector of the state, from which she chooses by a quotient, has given way to the probabilities."""
    gone = free_names(before) - free_names(after)
    is_a_quotient = rule.model.holds.chosen is not None and rule.model.holds.chosen.op == "div"
    return is_a_quotient and any(is_vector and word in gone for word, is_vector in rule.state.items())


def _has_a_sum(formula: Node) -> bool:
    return any(part.op == "sum" for part in formula.walk())


def _leaves_out_i(formula: Node) -> bool:
    return any(part.op == "sum" and name("i") in left_out(part)[0] for part in formula.walk())


def _has_joint_draws(formula: Node) -> bool:
    return any(part.op == "mean" and part.args[0].op == "mean" for part in formula.walk())


def _entries_at_i(formula: Node) -> set[str]:
    """The vectors whose entry for the action i it reads."""
    return {part.value for part in formula.walk() if part.op == "index" and part.args == (name("i"),)}


def _has_cases(formula: Node) -> bool:
    """Whether it has a choice on an inequality. One on whether two actions are the same only picks a term of a sum."""
    tests = (part for choice in formula.walk() if choice.op == "if" for part in choice.args[0].walk())
    return any(test.op == "compare" and test.value not in ("==", "!=") for test in tests)


def _is_over_pairs(formula: Node) -> bool:
    """Whether it is a multiple of a sum over all actions, whose terms each hold a sum that reads the action."""
    sums = [factor for factor in build.factors(formula).above if factor.op == "sum"]
    if len(sums) != 1 or "i" in free_names(formula):
        return False
    (outer,) = sums
    return any(inner.op == "sum" and outer.value in free_names(inner) for inner in outer.args[0].walk())
