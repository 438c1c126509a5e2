"""A learner who sees her own payoff alone, or forgone payoffs, or one peer."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, cached_property

from symlearn.checks.conditions import Condition
from symlearn.checks.learning import flows, forgone, own_draw, validity
from symlearn.checks.learning.networks.paths import CONNECTED
from symlearn.checks.learning.notation import ALONE, Learner, learner_seeing
from symlearn.checks.risk.learners import has_shape
from symlearn.core.point import Point
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable, data
from symlearn.lean.document import Frame
from symlearn.lean.obligations import Obligations, Stated, binders
from symlearn.lean.script import applied
from symlearn.lean.theories.base import ORDERS, SHARES_SUM_TO_ONE, Theory, with_shape
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Step
from symlearn.rules.reading import narrowed
from symlearn.rules.responses import call

POSITIVE = ALONE.about("today's probabilities are positive", "sigma[i] > 0", "i")
RANGE = ALONE.about("the range is not empty", "hi > lo")
OWN_FLOW = ALONE.about("each action gains from its own payoff", "W(i, i) < 0", "i")
PROPERTIES = {
    "unbiased": "Unbiased",
    "own_positive": "OwnPositive",
    "cross_negative": "CrossNegative",
    "monotone": "Monotone",
    "absolutely_expedient": "AbsolutelyExpedient",
}


@cache
def _everywhere(obligation: Obligation) -> Obligation:
    """For every payoff, where the check knew from the rule's form that the two ends are enough."""
    return replace(obligation, at_ends=False) if obligation.at_ends else obligation


class Learners(Theory):
    @cached_property
    def kind(self) -> str:
        """The library's name for what she sees."""
        if self.source.is_own_draw:
            return "Alone"
        return "Forgone" if self.source.forgone else "WithPeer"

    @cached_property
    def learner(self) -> Learner:
        return learner_seeing(self.source)

    def frame(self) -> Frame:
        shares = [self.rule.text_of("sigma"), *([self.rule.text_of("p")] if self.source.peers else [])]
        learner = " ".join([f"{self.kind}.learner", self.range, *shares, self.response])
        return Frame("Learning", "Learners", [f"def Setting.learner (s : Setting K) := {learner}"])

    def statements(self) -> dict[str, str]:
        found = {claim: f"s.learner.{name}" for claim, name in PROPERTIES.items()}
        found["valid"] = f"{self.kind}.Valid {self.range} {self.rule.text_of('sigma')} {self.response} {self.defined}"
        if self.rule.rule.state_assumptions:
            found["assumptions_last"] = self._lasting()
        if self.source.is_own_draw:
            found |= {claim: f"Favours {order.name} {self.range} s.learner.f" for claim, order in ORDERS.items()}
        return found

    def _lasting(self) -> str:
        source = self.source
        observation = self.rule.for_all(source.actions, () if source.forgone else source.payoffs, source.forgone)
        return " ".join([observation, self.rule.text_of("StillAssumed"), *source.arguments[:-1]])

    # Proofs

    def proof(self, claim: str) -> str:
        match claim:
            case "valid":
                return self._valid()
            case "assumptions_last":
                lasting = self.obligations.stated(validity.lasting(self.source).obligation)
                return f"fun {lasting.binders} => of_indicator {lasting.at()}"
            case "unbiased":
                return f"{self._by_flows()}.unbiased"
            case "own_positive":
                return applied("ownPositive_of", self._by_flows(), self._flow(), self._own_flow())
            case "cross_negative":
                return self._cross_negative()
            case "monotone":
                return f"{self._by_flows()}.proposition4.mpr {self._proved_cross_negative()}"
            case "absolutely_expedient":
                return f"{self._by_flows()}.proposition3 {self._proved_cross_negative()}"
        return self._favours(claim)

    def _valid(self) -> str:
        conditions = validity.on_responses(validity.shape_of(self.prover.subject))
        each = self._established(conditions.not_negative, with_definedness=True)
        proof = each.proof
        if conditions.updates_defined:  # then `Defined` is about the updates too
            updates = self.obligations.stated(conditions.updates_defined.obligation)
            proof = f"(fun {each.binders} => ⟨⟨{each.at()}.1, of_indicator {updates.at()}⟩, {each.at()}.2⟩)"
        today = self.fact(POSITIVE), self.fact(validity.SUMS_TO_ONE_TODAY)
        return applied(f"{self.kind}.valid", *today, proof, self._established(conditions.sums_to_one).proof)

    def _established(self, condition: Condition, with_definedness: bool = False) -> Stated:
        """A condition, by the route that the check took, if it took one."""
        obligation = _everywhere(condition.obligation)
        if not self.obligations.is_known(obligation):
            for route in condition.routes:
                if callable(route):
                    continue
                parts = [part for part in route if isinstance(part, Obligation)]
                if all(map(self.obligations.is_known, parts)):
                    (cited,) = (part for part in route if isinstance(part, Step))
                    return self._by_route(cited, parts, with_definedness)
        return self.obligations.stated(obligation, with_definedness)

    def _by_route(self, cited: Step, parts: list[Obligation], with_definedness: bool) -> Stated:
        """The last part is the condition under one more premise, which the cited theorem supplies."""
        stated = self.obligations.stated(parts[-1], with_definedness)
        if cited.theorem == "ours.kept":  # tomorrow's state meets the assumptions
            body = stated.at(self.obligations.stated(parts[0]).at())
        elif cited.theorem == "ours.best_paid":  # some action h pays the most
            body = f"(exists_best u j_in).elim fun h ⟨h_in, best⟩ => {stated.at('best')}"
        elif cited.theorem == "ours.some_peer":  # some action h is played by the peers
            body = f"(some_in_use {self.fact(SHARES_SUM_TO_ONE)}).elim fun h ⟨h_in, used⟩ => {stated.at('used')}"
        else:
            raise Unexportable("the library lacks the argument by which it is proved")
        letters = tuple(letter for letter in stated.variables if letter != "h")
        return Stated(f"(fun {binders(*letters)} => {body})", letters)

    def _own_flow(self) -> str:
        if self.learner.by_motion:
            return self._established(flows.own_positive(self.learner)).proof
        return self.fact(OWN_FLOW)

    def _by_flows(self) -> str:
        """That her expected motion is the sum of her flows, each times a gap between two means."""
        if self.source.is_own_draw:
            facts = [self.fact(own_draw.AFFINE.obligation), self.fact(own_draw.NO_DRIFT.obligation)]
        elif self.source.forgone:
            facts = [self.fact(forgone.linear(self.source).obligation)]
        else:
            facts = self._for_a_peer
        lemma = applied(f"{self.kind}.byFlows", self.proved("valid"), self.fact(RANGE), *facts)
        return f"(show s.learner.ByFlows from {lemma})"

    @cached_property
    def _for_a_peer(self) -> list[str]:
        """The check's proof is about expectations, which are not translated. This one is about sure payoffs."""
        own, peer = self.source.payoffs
        affine = [self._affine_in(own, peer), self._affine_in(peer, own)]
        return [self.fact(SHARES_SUM_TO_ONE), *affine, self._linear_with_sure_payoffs()]

    def _affine_in(self, payoff: str, other: str) -> str:
        """With the other payoff bound first, as the library has it."""

        def at(value: str) -> str:
            draws = [(action, value if paid == payoff else paid) for action, paid in self.source.draws]
            return call("L", draws, "i")

        title, actions = "the response is affine in each payoff", ["i", *self.source.actions]
        claim = f"{at(payoff)} == {at('lo')} + ({at('hi')} - {at('lo')}) * ({payoff} - lo) / (hi - lo)"
        stated = self.obligations.stated(self.learner.about(title, claim, " ".join(actions), f"{payoff} {other}"))
        return f"(fun {binders(*actions, other, payoff)} => {stated.at()})"

    def _linear_with_sure_payoffs(self) -> str:
        prover = Prover(Subject((narrowed(self.rule.rule, environments="sure"),)), self.prover.patience)
        claim = "M(pi, i) == sum(W(k, i) * (pi[i] - pi[k]) for k in actions if k != i)"
        linear = self.learner.about("with sure payoffs, the expected motion is linear", claim, "i")
        return Obligations(prover, self.rule, self.obligations.bridge).stated(linear).proof

    def _flow(self) -> str:
        """That the library's flow is the W of the obligations."""
        if self.source.is_own_draw:
            return applied("Alone.flow_eq", self.fact(RANGE), self.fact(own_draw.NO_DRIFT.obligation))
        return f"(fun i _ j _ => {self.kind}.flow_eq j i)"

    def _cross_negative(self) -> str:
        start = self._by_flows(), self._flow(), self.fact(flows.no_negative_flow(self.learner).obligation)
        trades = self.fact(_trades(self.learner))
        if self.source.peers:
            return applied("crossNegative_of_peers", *start, self.fact(SHARES_SUM_TO_ONE), trades)
        return applied("crossNegative_of_pairs", *start, trades)

    def _proved_cross_negative(self) -> str:
        try:
            return self.proved("cross_negative")
        except Unexportable:
            why = "the library proves it only from cross-negativity, which it lacks for this rule"
            raise Unexportable(why) from None

    def _favours(self, claim: str) -> str:
        shape = self.obligations.stated(has_shape(ORDERS[claim].shape, self.source, 0).obligation)
        still = self.fact(own_draw.NO_DRIFT.obligation)
        return applied("Alone.favours", ORDERS[claim].lemma, self.proved("valid"), still, with_shape(shape, "i", "j"))

    # Refutations

    def at_point(self, claim: str, point: Point) -> str:
        if claim in ("valid", "assumptions_last"):
            proof = "holds.2" if claim == "valid" else "holds"
            if self.source.forgone:
                return f"(fun j j_in => {proof} j j_in {data.vector(point.variables[FORGONE])})"
            return self.at_observation(proof, list(self.source.actions), point)
        environment = data.worlds(point) if self.source.forgone else data.bandit(point)
        if self.source.peers and claim in ("own_positive", "cross_negative"):
            # The library reads her flows off the two ends of the range, while the check may have fixed any draw of the
            # peer. The two agree if she moves by those flows, and this raises unless that is proved.
            self._by_flows()
        if claim == "own_positive":
            return "holds.2"
        if claim == "cross_negative":  # if the best actions of the bandit do not gain, no flow leads into them
            return f"(And.intro holds.2.1 (holds.2.2 (s.learner.IsBest {environment})))"
        return applied("holds", environment)


@cache
def _trades(learner: Learner) -> Obligation:
    """That some action trades with every other: any action, or with peers, any that they play."""
    if learner.source.peers:
        return learner.about(flows.PEERS_TRADE, "S(h, i) > 0", "h i", given="i != h and p[h] > 0")
    return learner.about(CONNECTED, "S(j, i) > 0", "i j", given="i != j")
