"""What is shown of each case of a proof: the difference of the claim's sides, or the obligation's illustrations.

An exhibit is read into a term of the kernel just as the claim was, so that a case of the proof can work it out.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symlearn.kernel.reading import Reader, joined, unknown
from symlearn.kernel.terms import ANY, TRUE, Signs, Term
from symlearn.language.syntax import SIGNS
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.illustrations import Illustrated
from symlearn.prover.subject import Subject
from symlearn.records.steps import SquarePart
from symlearn.search.names import action_variable, chance_variable, payoff_variable


class Exhibit(NamedTuple):
    """What is shown of each case in which `when` holds."""

    name: str | SquarePart  # empty for the difference of the claim's sides
    term: Term
    signs: Signs | None  # those that the claim gives it; None where its sign is of no interest
    when: Term
    ends: Mapping[str, Term]  # the payoffs that are at an end of their range


class ExhibitReader:
    """Reads parts of an obligation in the words, and with the variables, of its statement."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.language = subject, subject.language

    def exhibits(self, obligation: Obligation) -> Iterator[Exhibit]:
        for ends in self._corners(obligation):
            yield from self._exhibits_at(obligation, ends)

    def _exhibits_at(self, obligation: Obligation, ends: Mapping[str, Term]) -> Iterator[Exhibit]:
        claim = obligation.tree
        assert claim is not None
        read = self._reader(obligation, ends).read
        applies = read(obligation.premise).holds if obligation.premise else TRUE
        if isinstance(obligation, Illustrated):
            for illustration in obligation.illustrations:
                when = joined("and", applies, read(illustration.when).holds)
                signs = ANY if illustration.is_signed else None
                yield Exhibit(illustration.name, read(illustration.quantity).value, signs, when, ends)
        elif claim.op == "compare" and obligation.shows_claim:
            left, right = (read(side).value for side in claim.args)
            yield Exhibit("", left - right, SIGNS[claim.value], applies, ends)

    def _corners(self, obligation: Obligation) -> list[dict[str, Term]]:
        """Each way to put the payoffs at the ends of their range, if the claim is only about those."""
        bandit = self.language.bandit
        if not obligation.at_ends and not bandit.environments.ends_only:
            return [{}]
        payoffs = obligation.payoffs.split()
        corners = itertools.product((bandit.low, bandit.high), repeat=len(payoffs))
        return [dict(zip(payoffs, corner, strict=True)) for corner in corners]

    def _reader(self, obligation: Obligation, ends: Mapping[str, Term]) -> Reader:
        """Reads each of the claim's letters as the variable that the search has for it, or as its end."""
        values = {letter: action_variable(letter) for letter in obligation.actions.split()}
        values |= {letter: payoff_variable(letter) for letter in obligation.payoffs.split()}
        values |= {letter: chance_variable(letter) for letter in obligation.chances.split()}
        reader = self.language.reader(obligation.as_claim(self.subject), {**values, **ends})
        if isinstance(obligation, Illustrated):  # its means are only shown, so they need no draws
            return Reader(reader.definitions, {**reader.names, "pi": unknown("pi")})
        return reader
