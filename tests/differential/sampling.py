"""A seeded sample of questions of each kind."""

import traceback
from functools import partial
from random import Random

from tests.differential import claims, motions, rules, sources, trials

KINDS = {
    "rules": (rules.rules, trials.check_rule),
    "comparisons": (rules.rivals, trials.compare_rules),
    "regions": (rules.rules_in_a_parameter, trials.find_region),
    "claims": (claims.quantities, trials.prove_falsehood),
    "forgone": (sources.with_forgone_payoffs, partial(trials.check_rule, asked=trials.EVERY)),
    "samples": (sources.with_many_samples, partial(trials.check_rule, asked=trials.EVERY)),
    "peers": (sources.with_peers, partial(trials.check_rule, asked=trials.EVERY)),
    "protocols": (sources.protocols, partial(trials.check_rule, asked=trials.EVERY)),
    "risk": (sources.in_utility, partial(trials.check_rule, asked=trials.of_dominance)),
    "products": (rules.rules_with_products, trials.check_rule),
    "product-claims": (claims.quantities_with_products, trials.prove_falsehood),
    "mixed-comparisons": (sources.rivals, trials.compare_rules),
    "motion-claims": (motions.questions, trials.prove_about_motion),
}


def examples(kind, count, seed):
    """All different, and the same for a seed in every run."""
    random, found = Random(f"{kind} {seed}"), {}
    while len(found) < count:
        example = KINDS[kind][0](random)
        found[str(example)] = example
    return list(found.values())


def examine(kind, example):
    """The attack is seeded by the example, so that a fault can be repeated from the example alone."""
    try:
        return KINDS[kind][1](example, Random(str(example)))
    except Exception:  # one question must not end a long run
        (findings := trials.Findings()).crashed(traceback.format_exc(limit=-3))
        return findings
