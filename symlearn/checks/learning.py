"""The properties of a learning rule (Börgers, Morales and Sarin), each as a list of conditions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from symlearn.checks import bandits, flows
from symlearn.checks.conditions import Argument, Condition, citing, holds
from symlearn.checks.notation import about_learning
from symlearn.core.point import Point, lottery, sure
from symlearn.prover.ledger import Routes
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Citation, Mention, Paper, Step

SUMS_TO_ONE_TODAY = about_learning("today's probabilities sum to 1", "sum(sigma[k] for k in actions) == 1")


def observed(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The one observation at which the obligation failed."""
    yield replace(probe.point, bandit=(), observation=((probe["j"], probe["x"]),))


def is_affine_form(subject: Subject) -> bool:
    """Whether every rule of the subject is affine in the payoff by the way it is written."""
    return all(rule.model.response.affine for rule in subject.rules)


LASTING = Condition(
    about_learning("each step keeps the assumptions on the state", "keeps_assumptions(j, x) == 1", "j", "x"),
    "one step can lead out of the assumptions, so the verdicts cover one step and not a whole run",
    observed,
)
DEFINED = about_learning("every update is defined", "updates_defined(j, x, i) == 1", "i j", "x", by_bounds=True)
AT_ENDS = citing("ours.ends", "the response is affine in the payoff, so the two ends of the range are enough")
KEPT = citing("ours.kept", "so tomorrow's state may be taken to meet the assumptions")


@cache
def _validity(at_ends: bool, has_updates: bool, any_state_will_do: bool, picks_best: bool) -> Argument:
    """The conditions for every response to be a distribution. `validity` reads these flags off the rule."""
    failure = "a response is not a probability distribution"
    about = partial(about_learning, payoffs="x", at_ends=at_ends, updates_whole=any_state_will_do, costly=picks_best)
    argument: list[Condition | Step] = [AT_ENDS] if at_ends else []
    if has_updates:
        argument.append(Condition(DEFINED, failure, observed))
    for obligation in (
        about("every probability is defined and not negative", "L(j, x, i) >= 0", "i j", by_bounds=True),
        about("the probabilities sum to 1", "sum(L(j, x, k) for k in actions) == 1", "j"),
    ):
        routes: Routes = []
        if picks_best:
            within = replace(obligation, given="keeps_assumptions(j, x) == 1")
            routes = [(LASTING.obligation, KEPT, within)]
        argument.append(Condition(obligation, failure, observed, routes))
    return argument


def validity(subject: Subject) -> Argument:
    rule = subject.rule
    chosen = rule.model.holds.chosen
    nodes = []
    if chosen:
        trees = [chosen, *(definition.body for definition in rule.definitions.values())]
        nodes = [node for tree in trees for node in tree.walk()]
    picks_best = any(node.op in ("max", "min", "all", "any") for node in nodes)
    # A `choose` that is a softmax, or picks a best action, is far cheaper to show right in any state at all.
    any_state_will_do = picks_best or any(node.value == "exp" for node in nodes)
    argument = _validity(is_affine_form(subject), bool(rule.updates), any_state_will_do, picks_best)
    if rule.model.holds.is_given:
        # A failure here is an error of input, which `refuse_bad_input` reports, so it has no counterexample.
        return [Condition(SUMS_TO_ONE_TODAY, "", lambda subject, probe: ()), *argument]
    return argument


def _equal_means(subject: Subject, probe: Probe) -> Iterator[Point]:
    """Step 1 of Proposition 1: every action pays x for sure, or one of them is a lottery with that mean."""
    low, high = bandits.ends(subject, probe.point)
    risky = [{probe["j"]: lottery(low, high, probe["x"])}] if "j" in probe.bound else []
    for arms in (*risky, {}):
        yield from bandits.tilted(subject, bandits.with_arms(probe.point, arms, sure(probe["x"])))


AFFINE = Condition(
    about_learning(
        "the response is affine in the payoff",
        "L(j, x, i) == L(j, lo, i) + (L(j, hi, i) - L(j, lo, i)) * (x - lo) / (hi - lo)",
        "i j",
        "x",
    ),
    "the response is not affine in the payoff",
    _equal_means,
)
NO_DRIFT = Condition(
    about_learning(
        "nothing moves when all actions pay the same",
        "sum(sigma[j] * L(j, x, i) for j in actions) == sigma[i]",
        "i",
        "x",
    ),
    "probabilities drift when all actions pay the same",
    _equal_means,
)
NO_DRIFT_AT_ENDS = replace(NO_DRIFT, obligation=replace(NO_DRIFT.obligation, at_ends=True))


def unbiasedness(subject: Subject) -> Argument:
    if subject.environments.riskless:
        return [
            citing(
                "ours.unbiased_sure",
                Citation(Paper.BMS, "Definition 5", "equal means are equal payoffs", setting="with sure payoffs"),
            ),
            NO_DRIFT,
        ]
    cited = citing(
        "ours.unbiased",
        Citation(
            Paper.BMS,
            "Proposition 1",
            "a rule is unbiased just if it is affine in the payoff and meets conditions (3) and (4)",
        ),
    )
    if is_affine_form(subject):
        return [
            cited,
            citing("ours.affine_form", "the rule is written in the affine form (1), (2)"),
            AT_ENDS,
            NO_DRIFT_AT_ENDS,
        ]
    if subject.environments.ends_only:
        return [cited, citing("ours.binary", "on two payoffs every response is affine"), NO_DRIFT]
    return [cited, AFFINE, NO_DRIFT]


def is_affine(prover: Prover) -> bool | None:
    """Whether the flows describe the rule, or None if that is not settled.

    Every argument by flows shows that the rule is unbiased, which makes it affine unless payoffs are sure.
    """
    if not prover.subject.environments.riskless or is_affine_form(prover.subject):
        return True
    settled = prover.settle(AFFINE.obligation)
    if settled.proved:
        return True
    return False if settled.probe else None


def _by_flows(prover: Prover, *rest: Condition | Step) -> Argument:
    """The conditions under which the flows describe the rule, and then the rest."""
    argument = list(unbiasedness(prover.subject))
    if prover.subject.environments.riskless and not is_affine_form(prover.subject):
        argument.append(AFFINE)
    return [*argument, *rest]


def own_positivity(prover: Prover) -> Argument:
    return _by_flows(
        prover,
        citing("ours.own_positive", Citation(Paper.BMS, "Definition 6", "Bᵢᵢ > 0 for every i")),
        flows.OWN_POSITIVE,
    )


def cross_negativity(prover: Prover) -> Argument:
    cited = citing(
        "ours.cross_negative",
        Citation(Paper.BMS, "Definition 7", "no flow is negative, and some flow crosses every cut"),
    )
    return _by_flows(prover, cited, flows.NO_NEGATIVE_FLOW, flows.connected(prover.subject.labels.largest))


def monotonicity(prover: Prover) -> Argument:
    if not is_affine(prover):
        return _with_sure_payoffs("monotone")
    return [
        *cross_negativity(prover),
        citing(
            "bms.proposition4",
            Citation(Paper.BMS, "Proposition 4", "an unbiased rule is monotone just if it is cross-negative"),
        ),
    ]


def absolute_expediency(prover: Prover) -> Argument:
    if not is_affine(prover):
        return _with_sure_payoffs("absolutely_expedient")
    if holds(prover, cross_negativity(prover)):
        return [
            *cross_negativity(prover),
            citing(
                "bms.proposition3",
                Citation(Paper.BMS, "Proposition 3", "a cross-negative rule is absolutely expedient"),
            ),
        ]
    return _by_flows(prover, *_definiteness(prover.subject, strict=True), replace(flows.OWN_POSITIVE, needed=False))


def dominance(prover: Prover) -> Argument:
    """Of the difference of two rules. If it were biased, a tilt would make it lose (Lemma 1)."""
    if not is_affine(prover):
        return _with_sure_payoffs("dominates")
    return _by_flows(prover, *_definiteness(prover.subject, strict=False))


def _definiteness(subject: Subject, strict: bool) -> Argument:
    cited = citing(
        "ours.quadratic_form",
        "for an unbiased rule g = ½ Σ W(j, i) (πᵢ − πⱼ)², a quadratic form in the means",
        mentions=Mention.FLOWS,
    )
    labels = subject.labels.largest
    if subject.rule.actions and labels >= subject.rule.actions:  # every action has a label, so there is none to pool
        labels = 0
    return [cited, *flows.definiteness(strict, labels)]


@cache
def _with_sure_payoffs(claim: str) -> Argument:
    """The characterisations do not apply, but each payoff is its mean, so the definitions themselves are small."""
    above = ">=" if claim == "dominates" else ">"
    pairwise = (
        citing(
            "ours.sure_pairs",
            "with sure payoffs, f(i) sums the net flows from the other actions, and g sums each times its payoff gap",
        ),
        about_learning(
            "between any two actions the net flow goes to the better",
            f"sigma[j] * L(j, y, i) {above} sigma[i] * L(i, x, j)",
            "i j",
            "x y",
            given="i != j and x > y",
        ),
    )
    if claim == "monotone":
        title, formula = "the best actions gain", "sum(f(k) for k in actions if pi[k] == top) > 0"
    else:
        title, formula = f"g {above.replace('>=', '≥')} 0", f"sum(f(k) * pi[k] for k in actions) {above} 0"
    definition = about_learning(title, formula, "i j", given="pi[i] > pi[j]", concrete=True)
    return [
        replace(NO_DRIFT, needed=False, necessary=False),
        citing("ours.sure_pairs", "each payoff is its mean, so the definition is a condition on the means"),
        Condition(
            definition, "it fails in this bandit of sure payoffs", lambda subject, probe: [probe.point], [pairwise]
        ),
    ]
