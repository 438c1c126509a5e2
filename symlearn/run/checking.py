"""The order of work in a check: quick refutations, the verdicts, advice, and then more work on what is unknown."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from symlearn.checks.verdicts import assumptions_last, verdicts
from symlearn.prover.hasty import Skimmer
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.records.steps import Detail
from symlearn.rules.rule import Rule
from symlearn.search.worlds import Pause

FIRST_PAUSE = 4000  # work that the proofs may do before points are tried on every property
WORK_PER_TRY = 200
MAX_TRIES = 500
VARIABLES_PER_BULK = 10
Answers = Iterator[tuple[str, Result]]


class Check:
    """One check of one rule. `known` holds what an earlier worker found, or died of, and is not looked at again."""

    def __init__(self, rule: Rule, wanted: Sequence[str], known: Mapping[str, Result], detail: Detail) -> None:
        self.rule, self.wanted, self.known = rule, wanted, known
        self.properties = [name for name in wanted if name in rule.every_property]
        self.prover = Prover(Subject((rule,)), 1, detail)
        self.results: dict[str, Result] = dict(known)

    def answers(self, advise: bool) -> Answers:
        """Yields each result as it is found. One may come again, and the later one is the better."""
        advised: list[str] = []  # the refuted properties for which advice has been given
        while True:
            yield from self._with_pauses()
            refuted = [name for name in self._named(Verdict.REFUTED) if name in self.rule.model.holds.properties]
            if advise and refuted != advised:
                advised = refuted
                yield from self._advice()
            still_open = [name for name in self._named(Verdict.UNKNOWN) if name not in self.known]
            if not still_open or not self.prover.try_harder():
                return

    def _with_pauses(self) -> Answers:
        """Works on the verdicts, and now and then pauses to try points on all that is open.

        So one hard proof cannot use up the time in which another condition would be refuted at once. The prover
        remembers its work, so it goes on where it paused.
        """
        worlds = self.prover.worlds
        # With many variables, each step of a proof counts as more work, and each point costs more too.
        bulk = 1 + len(self.prover.subject.variables) // VARIABLES_PER_BULK
        while True:
            worlds.pause_after = max(bulk * FIRST_PAUSE, 3 * worlds.work)
            try:
                yield from self._verdicts()
                return
            except Pause:
                pass
            finally:
                worlds.pause_after = math.inf
            yield from self._quick_refutations(min(worlds.work // (bulk * WORK_PER_TRY), MAX_TRIES))

    def _named(self, verdict: Verdict) -> list[str]:
        return [name for name, result in self.results.items() if result.verdict == verdict]

    def _settled(self) -> dict[str, Result]:
        return {**self.known, **{name: r for name, r in self.results.items() if r.verdict != Verdict.UNKNOWN}}

    def _verdicts(self) -> Answers:
        settled = self._settled()
        for name, result in verdicts(self.prover, self.properties, known=settled):
            self.results[name] = result
            yield name, result
        if "assumptions_last" in self.wanted:
            yield from self._assumptions_last(settled)

    def _assumptions_last(self, settled: Mapping[str, Result]) -> Answers:
        """Whether each step keeps the assumptions on the state. That needs a valid rule, and a point in its scope."""
        if self.results["valid"].verdict == Verdict.REFUTED or self.prover.setting is None:
            verdict = Verdict.NOT_APPLICABLE if self.prover.setting else Verdict.UNKNOWN
            self.results["assumptions_last"] = Result(verdict, "it needs a valid rule", scope_text(self.rule))
        elif "assumptions_last" not in settled:
            self.results["assumptions_last"] = assumptions_last(self.prover, self.results["valid"])
        yield "assumptions_last", self.results["assumptions_last"]

    def _quick_refutations(self, tries: int) -> Answers:
        for name, result in verdicts(Skimmer(self.prover, tries), self.properties, known=self._settled()):
            if result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE):
                self.results[name] = result
                yield name, result

    def _advice(self) -> Answers:
        """Adds to the refuted results a repair, the kind of bias, and the environments in which they do hold."""
        from symlearn.checks import advice

        advised = self.rule.model.holds.properties
        results = {name: result for name, result in self.results.items() if name in advised}
        unbiased = results.get("unbiased")
        if results["valid"].verdict == Verdict.REFUTED:
            yield self._amended("valid", suggestion=advice.repair(self.rule, results["valid"]))
        elif self._has_unexplained_bias():
            bias = advice.bias(self.prover)
            yield self._amended("unbiased", bias=bias)
            if bias.drifts:
                from symlearn.derivation.closed_forms import drift

                yield self._amended("unbiased", bias=replace(bias, drift=drift(self.prover)))
        if unbiased is None or unbiased.verdict != Verdict.PROVED:  # else only the means matter
            for name, environments in advice.proved_in(self.prover, results):
                yield self._amended(name, proved_in=environments)

    def _has_unexplained_bias(self) -> bool:
        """Proposition 1 names the two kinds of bias of a learner who sees her own payoff alone."""
        unbiased = self.results.get("unbiased")
        is_biased = unbiased is not None and unbiased.verdict == Verdict.REFUTED and unbiased.bias is None
        return is_biased and self.rule.model.observes.is_own_draw

    def _amended(self, name: str, **advice: Any) -> tuple[str, Result]:
        self.results[name] = replace(self.results[name], **advice)
        return name, self.results[name]
