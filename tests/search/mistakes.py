"""Mistakes that have led to false proofs. Each function plants one in the search, and leaves the kernel as it is.

`patch` is pytest's `monkeypatch`. A false step is written `logic(formula)`, with no premises: the search accepts that
as a proof of anything, and the kernel does not.
"""

from dataclasses import replace
from functools import partial

import pytest

from symlearn.core.deciding import NEGATIVE, NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.kernel import reading, rules, statements, terms
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ACTIONS, SIZE, TRUE, Term, compare, instance, loop, negation, variable
from symlearn.language.parser import parse
from symlearn.prover import attempts
from symlearn.prover.ledger import Ledger
from symlearn.prover.plans import MAX_LABELS, SMALL_SIZES
from symlearn.prover.subject import Subject
from symlearn.search import setting_up
from symlearn.search.cases import deciding, learning
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Side, Truth, Unfolding
from symlearn.search.cases.knowledge import Knowledge
from symlearn.search.cases.splitting import generic_element
from symlearn.search.lemmas import instances, members
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_guarded, parts_of
from symlearn.search.patterns import Search
from symlearn.search.proofs import contradiction, law, logic
from symlearn.search.setting_up import METHODS
from symlearn.search.terms import loops, pieces, sums


def around(patch, owner, name):
    """The decorated function takes the place of `owner.name`, and is given the original first."""

    def install(function):
        original = getattr(owner, name)
        patch.setattr(owner, name, lambda *arguments: function(original, *arguments))

    return install


def around_method(patch, name):
    """The same for one of the `METHODS`, which are frozen."""

    def install(function):
        patch.setitem(vars(METHODS), name, partial(function, getattr(METHODS, name)))

    return install


def believes_of_sums(patch, beliefs):
    """Before it works a sum out, the search learns what `beliefs(case, total)` gives."""
    method = METHODS.values["sum"]

    def with_beliefs(case, total):
        if (beliefs, total) not in case.lemma_notes.tried:
            case.lemma_notes.tried.add((beliefs, total))
            for formula in beliefs(case, total):
                case.learn(formula, logic(formula))
        return method(case, total)

    patch.setitem(METHODS.values, "sum", with_beliefs)


# Facts and values that are kept too long


def a_fact_outlives_its_loop(patch):
    """The search is also made to try whether an inner sum is negative. That is sound, and gives it such a fact."""
    patch.setattr(Knowledge, "has_assumed", lambda knowledge, proof: True)

    @around(patch, sums, "signs_of_sum")
    def _(signs_of_sum, case, total, tree):
        if case.outer is not None:
            with if_possible():
                return (sums.signed_sum(case, total, NEGATIVE, tree, loops.glance_only),)
        return signs_of_sum(case, total, tree)


def a_value_outlives_its_branch(patch):
    @around(patch, Case, "copy")
    def _(copy, case):
        twin = copy(case)
        twin.values = case.values
        return twin


def a_loop_is_worked_out_once_for_all_branches(patch):
    outcomes = {}

    @around(patch, loops, "_remembered")
    def _(remembered, case, looping, over_rest):
        if (case.ring, looping) not in outcomes:
            outcomes[case.ring, looping] = remembered(case, looping, over_rest)
        return outcomes[case.ring, looping]


def a_sum_keeps_its_first_branch(patch):
    def first_without_its_guard(leaves, tree):
        return [((), leaf) for _, leaf in leaves(tree)][:1]

    for user in (sums, pieces):
        around(patch, user, "leaves")(first_without_its_guard)
    patch.setattr(sums, "prove_on", lambda tree, goal, close: logic(goal))


# Poles and roots


def _a_filter_comes_after_its_term(patch):
    @around_method(patch, "outcome")
    def _(outcome, case, term):
        if is_guarded(term):
            case.value(term.args[1])
        return outcome(case, term)


def a_pole_that_is_filtered_out_rules_out_the_case(patch):
    _a_filter_comes_after_its_term(patch)

    @around_method(patch, "outcome")
    def _(outcome, case, term):
        if term.op == "inverse" and (vanishes := case.truth(equal(term.args[0], 0))).holds:
            raise contradiction(vanishes[1])
        return outcome(case, term)


def a_pole_cancels_where_the_filter_fails(patch):
    """(1 + c) / c is 1 + 1 / c, so the actions with c = 0 are not taken off the count."""

    @around(patch, pieces, "_indicators")
    def _(indicators, case, guard):
        return [(way, tests) for way, tests in indicators(case, guard) if all(test.value != ZERO for test in tests)]

    patch.setattr(sums, "prove_on", lambda tree, goal, close: logic(goal))


def _parts_at_the_outer_action(case, total, op):
    """Of the term of an inner sum, with its variable renamed to that of the loop around it."""
    if case.element not in total.free:
        return []
    return [part for part in parts_of(instance(total, case.element)) if part.op == op]


def renaming_loses_a_pole(patch):
    def beliefs(case, total):
        return [compare(part.args[0], "!=", 0) for part in _parts_at_the_outer_action(case, total, "inverse")]

    believes_of_sums(patch, beliefs)


def a_root_exists_at_the_action_left_out(patch):
    def beliefs(case, total):
        return [compare(part.args[0], ">=", 0) for part in _parts_at_the_outer_action(case, total, "root")]

    believes_of_sums(patch, beliefs)


# Bounds


def a_closed_end_is_open_where_the_other_is_infinite(patch):
    @around(patch, Knowledge, "_termwise")
    def _(termwise, knowledge, poly):
        found = termwise(knowledge, poly)
        is_unbounded = any(knowledge.bound(atom, Side.ABOVE) is None for atom in poly.atoms if atom.op == "log")
        return found._replace(signs=POSITIVE) if found.signs == NOT_NEGATIVE and is_unbounded else found


def a_part_of_a_sum_is_below_the_whole(patch):
    def beliefs(case, total):
        element = generic_element(case)
        if total in case.world.canonical or not is_guarded(body := instance(total, element)):
            return []
        return [compare(total, "<", loop("sum", total.args[0], element, body.args[1]))]

    believes_of_sums(patch, beliefs)


# Labels, patterns of actions, and sizes


def any_variable_is_a_whole_number(patch):
    for user in (deciding, learning, instances, members, setting_up):
        patch.setattr(user, "why_whole", lambda case, term: [law("whole_numbers", term)])


def no_action_has_a_large_label(patch):
    @around_method(patch, "decide")
    def _(truth, case, formula):
        labels = map(terms.number, range(MAX_LABELS + 1, 2 * MAX_LABELS))
        if formula in [equal(action, label) for label in labels for action in case.world.named]:
            return Truth(False, logic(negation(formula)))
        return truth(case, formula)


def every_label_exists(patch):
    @around(patch, Search, "_unless_impossible")
    def _(unless_impossible, search, goal, pattern):
        lacks_a_label = len(pattern.named) < search.plan.labels
        return logic(goal) if lacks_a_label else unless_impossible(search, goal, pattern)


def literal_actions_are_all_alike(patch):
    @around(patch, Case, "with_plain_arguments")
    def _(with_plain_arguments, case, term):
        if term.op == "apply" and term.args == (terms.number(2),):
            first = Term("apply", (terms.ONE,), term.value)
            return Unfolding(first, logic(equal(term, first)))
        return with_plain_arguments(case, term)


def the_actions_of_a_claim_are_among_the_literal_ones(patch):
    @around(patch, Search, "_with_others")
    def _(with_others, search, goal, pattern):
        return logic(goal) if len(pattern.named) > search.plan.labels else with_others(search, goal, pattern)


def _only_where(patch, condition):
    @around(patch, Search, "_in_world")
    def _(in_world, search, goal, pattern):
        return in_world(search, goal, pattern.assuming(condition))


def the_smallest_size_is_overlooked(patch):
    _only_where(patch, compare(SIZE, ">", 2))


def small_sizes_stand_for_all(patch):
    _only_where(patch, compare(SIZE, "<=", SMALL_SIZES))


# Misreadings. The search reads no formula, so these are planted by handing it the statement that they would give.


def misreading(mistake):
    def plant(patch):
        @around(patch, attempts.Attempts, "attempt")
        def _(attempt, prover, obligation, least, most, *rest):
            with pytest.MonkeyPatch.context() as while_reading:
                mistake(while_reading)
                misread = Ledger(replace(prover.subject)).statement(obligation, least, most)
            with pytest.MonkeyPatch.context() as while_searching:
                while_searching.setattr(attempts, "Search", lambda statement, *rest: Search(misread, *rest))
                return attempt(prover, obligation, least, most, *rest)

    plant.__name__ = mistake.__name__
    return plant


@misreading
def any_is_defined_once_some_action_decides_it(patch):
    @around(patch, reading, "over_actions")
    def _(over_actions, op, body, passes):
        value, defined = over_actions(op, body, passes)
        return reading.Reading(value, reading.joined("or", value, defined) if op == "any" else defined)


@misreading
def any_needs_every_term_defined(patch):
    @around(patch, reading, "over_actions")
    def _(over_actions, op, body, passes):
        value, defined = over_actions(op, body, passes)
        return reading.Reading(value, over_actions("sum", body, passes).defined if op == "any" else defined)


@misreading
def every_subscript_is_an_action(patch):
    patch.setattr(reading, "is_action", lambda term: TRUE)


@misreading
def whatever_is_called_sigma_is_a_strategy(patch):
    @around(patch, rules.RuleReading, "scope")
    def _(scope, response):
        share = response.today["sigma"](k := variable("#k")).value
        positive, total = loop("all", ACTIONS, k, compare(share, ">", 0)), loop("sum", ACTIONS, k, share)
        return [*scope(response), positive, equal(total, 1)]


@misreading
def every_share_is_positive(patch):
    @around(patch, Subject, "range_of")
    def _(range_of, subject, vector, *more):
        positive = [parse("all(p[k] > 0 for k in actions)")] if vector == "p" else []
        return [*range_of(subject, vector, *more), *positive]


@misreading
def parameters_called_lo_and_hi_are_the_payoff_range(patch):
    @around(patch, statements.Language, "__init__")
    def _(initialise, language, *arguments):
        initialise(language, *arguments)
        language.bandit.low, language.bandit.high = (language.first.today[name]().value for name in ("lo", "hi"))
