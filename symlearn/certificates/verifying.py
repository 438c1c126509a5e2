"""Puts a certificate's theorems in the place of the search, and lets the checks come to their own verdicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from symlearn.certificates.reading import parsed
from symlearn.checks.verdicts import assumptions_last, verdicts
from symlearn.core.point import Point
from symlearn.errors import InputError, InvalidCertificate
from symlearn.kernel.theorems import Theorem
from symlearn.prover.ledger import Entry, Ledger, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.stating import settled_step
from symlearn.prover.reporting.transcripts import replayed
from symlearn.prover.settled import Settled
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict, Verification
from symlearn.records.scopes import scope_text
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule


class Offer(NamedTuple):
    """A theorem, and what the certificate says that it proves. The title only saves trying it for everything."""

    title: str
    least: int
    most: int | None
    theorem: Theorem


class OfferedLedger(Ledger):
    """Is offered the theorems for an obligation when it first looks for one, and judges them as it does any other."""

    def __init__(self, subject: Subject, offers: Sequence[Offer]) -> None:
        super().__init__(subject)
        self.offers = offers
        self.asked: set[Obligation] = set()

    def entry_at(self, obligation: Obligation, size: int) -> Entry | None:
        if obligation not in self.asked and obligation.tree is not None:
            self.asked.add(obligation)
            for offer in self.offers:
                if offer.title == obligation.title:
                    step = settled_step(self.subject, obligation, offer.theorem)
                    self.record(obligation, Entry(offer.least, offer.most, offer.theorem, step))
        return super().entry_at(obligation, size)


class Verifier(Prover):
    """A prover that never looks for a proof."""

    def __init__(self, subject: Subject, offers: Sequence[Offer]) -> None:
        super().__init__(subject, 1)
        self.ledger = OfferedLedger(subject, offers)

    @cached_property
    def setting(self) -> Point | None:
        """The one thing sought: a point in scope, since contradictory assumptions would prove anything."""
        finder = Prover(self.subject, 1)
        while finder.setting is None and finder.try_harder():
            pass
        return finder.setting

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        return Settled(self.ledger.steps(obligation, routes) or (), obstacle="no theorem says so")


def outcome(rule: Rule, content: bytes) -> Verification | InvalidCertificate:
    """The verification, or the error that says why there is none, for a worker to send as its answer."""
    try:
        return verified(rule, parsed(content))
    except InvalidCertificate as error:
        return error


def verified(rule: Rule, document: Mapping[str, Any]) -> Verification:
    """Raises `InvalidCertificate` unless the checks prove, from its theorems alone, all that the document claims.

    The obligations are drawn from the rule, never from the document, so a theorem about anything else proves nothing.
    """
    options, claimed = document["options"], document["properties"]
    if not claimed:
        raise InvalidCertificate("it holds no proof")
    known = {*rule.every_property, "assumptions_last"} if rule.state else {*rule.every_property}
    if not claimed.keys() <= known:
        raise InvalidCertificate(f"it claims a property that {rule.kind} rules do not have")
    offers = _offers(document)
    try:
        rule = narrowed(
            rule, options.get("actions"), options.get("set"), options.get("assume", ()), options.get("environments")
        )
        results = _results(Verifier(Subject((rule,)), offers), list(claimed))
    except InputError as error:
        raise InvalidCertificate(f"it does not fit this rule: {error.lines()[0]}") from None
    failed = [name for name, result in results.items() if result.verdict != Verdict.PROVED]
    if failed:
        why = "it is of another rule, or is damaged"
        raise InvalidCertificate(f"its theorems do not prove {', '.join(failed)} of this rule: {why}")
    lasting = results.pop("assumptions_last", None)
    return Verification(results, rule, scope_text(rule), lasting, options)


def _offers(document: Mapping[str, Any]) -> list[Offer]:
    """Replays every step in the kernel, and returns the distinct theorems that the document lists."""
    theorems = replayed(document["terms"], document["steps"])
    offers = [
        Offer(entry["obligation"], entry["least"], entry["most"], theorems[entry["step"]])
        for entries in document["properties"].values()
        for entry in entries
    ]
    return list(dict.fromkeys(offers))


def _results(verifier: Verifier, claimed: Sequence[str]) -> dict[str, Result]:
    """The verdict of the ordinary checks on each claim, when they have only the offered theorems to go on."""
    if verifier.setting is None:
        raise InvalidCertificate("no point was found that satisfies its assumptions, so it may cover nothing")
    wanted = [name for name in verifier.subject.rule.every_property if name in claimed]
    found = dict(verdicts(verifier, wanted))
    results = {name: found[name] for name in wanted}
    if "assumptions_last" in claimed:
        valid = found["valid"]  # a premise of this, as `verdicts` has made it of the others
        results["assumptions_last"] = assumptions_last(verifier, valid) if valid.verdict == Verdict.PROVED else valid
    return results
