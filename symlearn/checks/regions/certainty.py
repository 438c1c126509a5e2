"""The values of a parameter at which some real point certainly takes a branch.

To the solver, each atom of a branch is a free unknown. That is harmless in a proof, but here it could invent a point:
the solver may put exp(x) at −1, or give a sum over the actions a value that no actions add up to. So a branch gives
values only if it is *exact*, which means that every solution of its literals is a real point.

One kind of atom that is not free is allowed. An exponential or a logarithm of the parameter alone is *tied* to it, and
the literals must then have a solution for every value that the laws of exp and log leave open to that atom.

With a for the parameter, and x for a payoff:

    the branch's literals    its values
    a x > 1, 0 ≤ x ≤ 1       a > 1, since x is free
    exp(a) > 2               those at which the laws force it, as exp(a) ≥ 1 + a does for a > 1
    exp(x) < a               none, since exp(x) is neither free nor tied

A solution says nothing of the actions that have no name, and a real point needs values for them too. The last part of
this file asks whether they can always be given some.
"""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from symlearn.checks.regions.branches import Branch, Branches, Setup, facts_with_lemmas, is_true
from symlearn.checks.regions.projection import for_large_n
from symlearn.kernel.laws import exp
from symlearn.kernel.terms import SIZE, Term, both, compare, implies
from symlearn.language.labels import Labels
from symlearn.language.syntax import LOOPS, Node
from symlearn.prover.subject import Subject
from symlearn.search.cases.case import Case, Split
from symlearn.search.proofs import Impossible
from symlearn.search.solver.queries import atoms_in


class Exact(NamedTuple):
    """An exact branch, as conditions on polynomials."""

    conditions: list[Term]
    tied: list[Term]  # the atoms that are not free


def exact_conditions(branches: Branches, branch: Branch) -> Exact | None:
    """Conditions whose every solution is a real point that takes the branch. None if the branch is not exact."""
    case = branch.case
    conditions = [literal.formula for literal in case.literals]
    if not _leaves_room_for_unnamed(case):
        return None
    size_is_fixed = SIZE in case.world.eliminated
    if not size_is_fixed:  # the solver would take n for any real number, so each is read as n grows without end
        conditions = [for_large_n(case.ring, condition) for condition in conditions]
    atoms = atoms_in(both(*conditions))
    tied = [atom for atom in atoms if atom.op in ("exp", "log") and branches.is_of_parameters(atom)]
    is_exact = _rests_on_literals(case) and all(atom in tied or _is_free(atom, case) for atom in atoms)
    return Exact(conditions, tied) if is_exact else None


def _rests_on_literals(case: Case) -> bool:
    """Whether the case assumes nothing that its literals leave out.

    That might be that an unknown is whole, that some action has a property, a decision that is not about a sign, or
    an equation that was solved for an entry that is not free, which then shows in no literal.
    """
    if any(term.op == "apply" and not _is_free(term, case) for term in case.world.eliminated):
        return False
    wholes = [formula.args[0] for formula in case.truths if formula.op == "whole"]
    if any(term is not SIZE and term.rational is None for term in wholes):
        return False
    return not case.existentials and all(decision.op == "sign" for decision in case.decisions)


def _is_free(atom: Term, case: Case) -> bool:
    """Whether it can take any value that the literals allow. Those of a root say which root it is.

    A vector's entry is free only at a named action. With 1 and 2 named, σ[i] might be σ[1], and σ[3] is a part of the
    sum over the rest, though no literal says so. A computed subscript, as in σ[j + 1] or σ[n], gives such entries.
    """
    if atom.op == "apply":
        return all(argument in case.world.named for argument in atom.args)
    return atom.op in ("variable", "root", "algebraic")


def laws_of_tied(branches: Branches, branch: Case, conditions: Sequence[Term]) -> Term:
    """What is true of the parameter's exponentials and logarithms, whether or not the branch is taken.

    The branch's own lemmas will not do, since they may rest on any of its literals. So they are drawn again, in a case
    that assumes only the conditions on the parameter alone, and those become their premise.
    """
    on_parameter = tuple(condition for condition in conditions if atoms_in(condition) == branches.parameters)
    exponents = list(filter(branches.is_of_parameters, branch.lemma_notes.exponents))

    def facts_in(case: Case) -> list[Term]:
        for exponent in exponents:
            with contextlib.suppress(Split):  # working these out is what gives the case its lemmas about them
                case.value(exponent)
                case.value(exp(exponent))
        return facts_with_lemmas(case)

    facts: list[Term] = []
    with contextlib.suppress(Impossible):
        facts = branches.work_in(Setup(named=0, assumptions=on_parameter), facts_in)
    return implies(on_parameter, both(*facts))


# The actions that have no name


def unnamed_can_be_filled_in(subject: Subject) -> bool:
    """Whether actions with no name meet the assumptions by copying a named one, with a share of what is left."""
    rule = subject.rule
    if rule.model.holds.chosen:  # the shares follow from the state, so they cannot be set at will
        return False
    return all(_holds_of_a_copy(subject, assumption) for assumption in rule.assumptions)


def _holds_of_a_copy(subject: Subject, assumption: Node) -> bool:
    """Whether the assumption has no loop, or says the same of each action and nothing of its share.

    So a ≤ 1 and all(c[k] > 0 for k in actions) hold of a copy, and sum(c[k] for k in actions) == 1 may not.
    """
    rule = subject.rule
    # A definition may hide a loop.
    loops = [node for node in assumption.walk() if node.op in LOOPS or node.value in rule.definitions]
    if not loops:
        return True
    is_about_each = loops == [assumption] and assumption.op == "all"
    all_are_alike = subject.labels == Labels()
    return is_about_each and all_are_alike and rule.shares not in rule.reads(assumption)


def _leaves_room_for_unnamed(case: Case) -> bool:
    """Whether what is left of each sum, which the actions that have no name share, is known to be positive."""
    world = case.world
    # With σ₁ and σ₂ named, Σ σ = 1 has been solved for the sum over the rest, whose value is then 1 − σ₁ − σ₂.
    remainders = [term for term in world.eliminated if term.op == "sum" and term.args[0] is world.rest]
    try:
        return all(is_true(case, compare(remainder, ">", 0)) for remainder in remainders)
    except Split:
        return False
