"""Has the kernel prove every link and shape that an explanation displays, under the conditions that it states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.loops import lettered
from symlearn.language.syntax import TRUE, Node, free_names, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.letters import replaced
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.subject import Subject
from symlearn.records.steps import Deduction, Shape, Sizes
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.patterns import Search
from symlearn.search.tries import Plan
from symlearn.search.worlds import Worlds

CASES = 600
MOST_NAMED = 4  # actions, where n is fixed


def claims_of(draft: Draft, premise: Node, deductions: Sequence[Deduction]) -> Iterator[Obligation]:
    """What must be proved for the deductions to be true as they are shown: their links, shapes and splits."""
    unfolding = draft.unfolding
    shaped = [deduction for deduction in deductions if deduction.shape]
    varied = {deduction.shape[1] for deduction in shaped if deduction.shape}
    for conditions, links in _links_by_case(unfolding, deductions):
        yield _obligation(unfolding, build.conjunction(*links), build.conjunction(premise, *conditions), varied)
    for deduction in shaped:
        yield from (_shape_claim(unfolding, premise, deduction, part) for part in _shaped_parts(deduction))
    for conditions, ways in draft.covers:  # that the split leaves no case out
        if not _is_a_test_or_its_opposite(ways):
            yield _obligation(unfolding, ways, build.conjunction(premise, *conditions), varied)


def _links_by_case(
    unfolding: Unfolding, deductions: Sequence[Deduction]
) -> Iterator[tuple[tuple[Node, ...], list[Node]]]:
    """Each link of each chain and of its grounds, as a comparison. Those with the same conditions share a proof.

    Links that read further letters, such as the k of a sum's term, are kept apart from those that do not. That is only
    for speed: each letter for an action multiplies the cases of a proof.
    """
    groups: dict[tuple[tuple[Node, ...], frozenset[str]], list[Node]] = {}
    for deduction in (each for whole in deductions for each in whole.walk()):
        read = {word for side in deduction.sides for word in free_names(side)}
        further = frozenset(word for word in read - unfolding.taken if word.isidentifier())
        links = map(comparison, deduction.sides, deduction.relations, deduction.sides[1:])
        groups.setdefault((deduction.conditions, further), []).extend(links)
    return ((conditions, links) for (conditions, _), links in groups.items() if links)


def _is_a_test_or_its_opposite(ways: Node) -> bool:
    """Whether it is "c or not c", which needs no proof."""
    return ways.op == "or" and ways.args[1:] == (opposite(ways.args[0]),)


def _shaped_parts(deduction: Deduction) -> Sequence[Node]:
    """A sum is said to be convex, or never to rise, because each of its terms is so. That is then what is confirmed."""
    formula = deduction.sides[-1]
    is_by_terms = formula.op == "add" and deduction.shape is not None and deduction.shape[0] is not Shape.AFFINE
    return formula.args if is_by_terms else [formula]


def _shape_claim(unfolding: Unfolding, premise: Node, deduction: Deduction, formula: Node) -> Obligation:
    """That a formula h has the deduction's shape. For all payoffs r, s and t:

        affine     (t − s) h(r) = (t − r) h(s) + (r − s) h(t)
        convex     2 h((s + t) / 2) ≤ h(s) + h(t)
        falling    h(t) ≤ h(s) if s ≤ t

    Convexity at midpoints is enough, by Sierpiński's theorem, since a formula is a measurable function.
    """
    assert deduction.shape is not None
    shape, letter = deduction.shape
    given = build.conjunction(premise, *deduction.conditions)
    taken = {*unfolding.taken, *free_names(formula), *free_names(given), letter}
    points: list[str] = []
    for _ in range(3):
        points.append(fresh(["x1", "x2", "x3"], {*taken, *points}))
    # A definition may read the letter without taking it as an argument, so all are opened. Today's σ reads no payoff.
    while (opened := unfolding.opened(formula, lambda word: word != "sigma")) != formula:
        formula = opened
    formula = lettered(formula, {*taken, *points})

    def h(payoff: Node) -> Node:
        return replaced(formula, {name(letter): payoff})

    r, s, t = map(name, points)
    if shape is Shape.AFFINE:
        on_the_line = build.add(build.mul(build.sub(t, r), h(s)), build.mul(build.sub(r, s), h(t)))
        claim = comparison(build.mul(build.sub(t, s), h(r)), "==", on_the_line)
    elif shape is Shape.CONVEX:
        midpoint = build.div(build.add(s, t), number(2))
        claim = comparison(build.mul(number(2), h(midpoint)), "<=", build.add(h(s), h(t)))
    else:
        claim, given = comparison(h(t), "<=", h(s)), build.conjunction(given, comparison(s, "<=", t))
    return _obligation(unfolding, claim, given, {letter, *points})


def _obligation(unfolding: Unfolding, claim: Node, given: Node, varied: set[str]) -> Obligation:
    """The claim for all values of the letters that it reads, but for the rule's own names, which keep their meaning.

    A letter is a payoff or a chance if it was so in the original, and the `varied` ones are payoffs too. Any other was
    an action there, or is the variable of a loop over the actions.
    """
    original = unfolding.obligation
    definitions = {**unfolding.abbreviations, **unfolding.kept}
    definitions.pop("sigma", None)  # the kernel has it from the rule
    read = free_names(claim, definitions) | free_names(given, definitions)
    payoffs = {unfolding.letters[letter] for letter in original.payoffs.split()} | varied
    chances = {unfolding.letters[letter] for letter in original.chances.split()}
    of_the_rule = unfolding.taken - {*unfolding.letters.values()}
    variables = {word for word in read - of_the_rule if word.isidentifier()}  # no word of ours is an identifier
    return Obligation(
        original.title,
        claim,
        " ".join(sorted(variables - payoffs - chances)),
        " ".join(sorted(variables & payoffs)),
        given if given != TRUE else "",
        chances=" ".join(sorted(variables & chances)),
        definitions=definitions,
    )


def is_confirmed(subject: Subject, sizes: Sizes, obligation: Obligation, worlds: Worlds) -> bool:
    """Whether the search finds a proof that the kernel accepts, for these sizes."""
    statement = subject.language.statement(obligation.as_claim(subject), sizes.least, sizes.most)
    size, labels = subject.rule.actions or (sizes.least if sizes.is_single else None), subject.labels.largest
    plans = [Plan(labels)]
    if size and size <= MOST_NAMED:
        is_by_label = subject.rule.model.holds.pinned or subject.rule.model.response.is_literal or labels
        plans.insert(0 if is_by_label else 1, Plan(size if is_by_label else 0, size))
    for plan in plans:
        try:
            if statement.is_proved_by(Search(statement, plan, worlds, Budget(CASES, 3 * GLANCE)).theorem()):
                return True
        except Stuck:
            continue
    return False
