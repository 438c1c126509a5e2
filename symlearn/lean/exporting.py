"""Goes through the verdicts on a rule, and makes a theorem of each that it can."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from symlearn.certificates.verifying import Offer, OfferedLedger
from symlearn.core.point import Point, to_point
from symlearn.lean import Unexportable, document
from symlearn.lean.bridge import Bridge
from symlearn.lean.obligations import Obligations
from symlearn.lean.refutations import setting_at
from symlearn.lean.rule_text import RuleText, wrapped
from symlearn.lean.script import Script
from symlearn.lean.theories.base import Theory
from symlearn.lean.theories.imitators import Imitators
from symlearn.lean.theories.learners import Learners
from symlearn.lean.theories.protocols import Protocols
from symlearn.lean.ties import refuse_tied_failure
from symlearn.prover.reporting.transcripts import replayed
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.lean import LeanFile
from symlearn.records.results import Result, Verdict
from symlearn.rules.environments import GENERAL
from symlearn.rules.model import Model, Source
from symlearn.rules.rule import Rule

IN_ANY_SETTING = "(s : Setting K) (ok : s.Assumptions)"
SOME_SETTING = "assumptions_can_hold"
NOT_REACHED = "the time ran out; try a longer --timeout"


def exports(rule: Rule, results: Mapping[str, Result]) -> Iterator[LeanFile]:
    """The file after each verdict, since time may run out. The results hold the kernel's proofs."""
    verdicts = {claim: result for claim, result in results.items() if result.verdict != Verdict.NOT_APPLICABLE}
    try:
        export = _Export(rule, verdicts)
    except Unexportable as why:
        yield LeanFile(rule, document.empty(rule, str(why)), {}, dict.fromkeys(verdicts, str(why)))
        return
    yield export.file()
    for claim in verdicts:
        export.add(claim)
        yield export.file()


def _refuse_unknown_source(model: Model) -> None:
    """Builds the source again from only what the theories read, so that any other field of `Source` makes it differ."""
    source = model.observes
    if model.response.is_rate:
        known = Source(source.draws[:1], source.target, means=True)
    elif model.holds.mixes:
        known = Source(source.draws, source.target, forgone=source.forgone)
    else:
        known = Source(source.draws, source.target)
    if source != known:
        raise Unexportable("the library has no agent who observes what this one does")


def _theory_of(subject: Subject) -> type[Theory]:
    model, source = subject.rule.model, subject.observes
    _refuse_unknown_source(model)
    if model.response.is_rate:
        return Protocols
    if subject.environments is not GENERAL:
        raise Unexportable(
            f"the library is for bandits of every kind, and not for {subject.environments.name} payoffs alone"
        )
    if not model.holds.mixes and source.peers > 2:
        raise Unexportable("the library has imitation with one sample or two, and not with more")
    if model.holds.mixes and source.peers + source.forgone > 1:
        raise Unexportable("the library has learners who see forgone payoffs or one peer, and not more")
    return Learners if model.holds.mixes else Imitators


def _prover_with(subject: Subject, results: Mapping[str, Result]) -> Prover:
    """A prover that starts with the proofs of the verdicts."""
    steps = dict.fromkeys(step for result in results.values() for step in result.steps)
    offers = [
        Offer(step.title, proof.least, proof.most, replayed(*json.loads(proof.text))[-1])
        for step in steps
        if (proof := step.transcript)
    ]
    prover = Prover(subject, patience=1)
    prover.ledger = OfferedLedger(subject, offers)
    return prover


class _Export:
    """A file in the making. A verdict is in `left_out`, with the reason, until it has its theorem."""

    def __init__(self, rule: Rule, verdicts: Mapping[str, Result]) -> None:
        subject = Subject((rule,))
        theory = _theory_of(subject)
        self.verdicts, self.script, self.rule = verdicts, Script(), RuleText(subject)
        self.rule.declarations()  # this raises now, if the rule cannot be written
        self.prover = _prover_with(subject, verdicts)
        bridge = Bridge(self.rule.glossary, self.script)
        self.theory = theory(Obligations(self.prover, self.rule, bridge), self._proved)
        self.statements = self.theory.statements()
        self.theorems: dict[str, str] = {}
        self.left_out = dict.fromkeys(verdicts, NOT_REACHED)
        self.remarks: dict[str, str] = {}  # like `left_out`, for what is no verdict
        self._lemmas: dict[str, str] = {}
        self._add_a_setting()

    def file(self) -> LeanFile:
        missing = self.left_out | self.remarks
        text = document.written(self.rule, self.theory.frame(), self.script.declarations, self.theorems, missing)
        exported = {claim: self._name(claim) for claim in self.verdicts if claim not in self.left_out}
        return LeanFile(self.rule.rule, text, exported, dict(self.left_out))

    def add(self, claim: str) -> None:
        try:
            self._add_theorem(claim)
        except Unexportable as why:
            self.left_out[claim] = str(why)
        else:
            del self.left_out[claim]

    def _add_theorem(self, claim: str) -> None:
        result = self.verdicts[claim]
        if result.verdict == Verdict.UNKNOWN:
            raise Unexportable("its verdict is unknown")
        if claim not in self.statements:
            raise Unexportable("the library does not define it for this kind of rule")
        if result.counterexample is None:
            self._state(claim, self.statements[claim], self._proved(claim).strip("()"), IN_ANY_SETTING)
        else:
            self._refute(claim, to_point(self.rule.rule, result.counterexample))

    def _name(self, claim: str) -> str:
        return claim if self.verdicts[claim].verdict == Verdict.PROVED else f"not_{claim}"

    def _state(self, name: str, statement: str, proof: str, *binders: str) -> None:
        head = " ".join(["theorem", name, *binders, ":"])
        self.theorems[name] = f"{wrapped(head, statement, indent='    ')} :=\n  {proof}"

    def _proved(self, claim: str) -> str:
        """The proof is a lemma of part 4, so that part 5 stays short and other proofs can cite it."""
        if claim not in self._lemmas:
            # A property that was not asked for has no verdict. Then the search proves its obligations now, if it can.
            if claim in self.verdicts and self.verdicts[claim].verdict != Verdict.PROVED:
                raise Unexportable(f"the library's proof needs the rule to be {claim.replace('_', ' ')}")
            statement, proof = self.statements[claim], self.theory.proof(claim)
            self.script.add(f"theorem proof_of_{claim} {IN_ANY_SETTING} : {statement} := {proof}")
            self._lemmas[claim] = f"(proof_of_{claim} s ok)"
        return self._lemmas[claim]

    def _refute(self, claim: str, point: Point) -> None:
        refuse_tied_failure(self.rule, claim, point)
        failure = f"fun holds => absurd {self.theory.at_point(claim, point)} (by compute)"
        proof = f"let s : Setting K := {setting_at(self.rule, point)}\n  ⟨s, by compute,\n    {failure}⟩"
        self._state(self._name(claim), f"∃ s : Setting K, s.Assumptions ∧ ¬ ({self.statements[claim]})", proof)

    def _add_a_setting(self) -> None:
        """Without one, a theorem might hold only because it covers nothing. So the file says if it has none."""
        point = self.prover.setting
        if point is None:
            self.remarks[SOME_SETTING] = "no setting was found that meets the assumptions"
            return
        try:
            proof = f"let s : Setting K := {setting_at(self.rule, point)}\n  ⟨s, by compute⟩"
        except Unexportable as why:
            self.remarks[SOME_SETTING] = str(why)
        else:
            self._state(SOME_SETTING, "∃ s : Setting K, s.Assumptions", proof)
