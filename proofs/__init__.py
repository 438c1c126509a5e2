"""Checks every result of the two papers that symlearn rests on, and our own. Run it as `python -m proofs`."""

from fnmatch import fnmatchcase

from proofs.bms import appendix, cross, cross_negative, cross_positive, global_model, literature, model, unbiasedness
from proofs.claims import Claim
from proofs.ours import (
    connection,
    definite,
    difference,
    flows,
    groups,
    growth,
    linear,
    motion,
    peers,
    protocols,
    quadratic,
    responses,
    risk,
    samples,
    sure,
    triples,
)
from proofs.schlag import (
    dominance,
    dynamics,
    examples,
    matching,
    selection,
    setting,
    sufficiency,
    three_actions,
    two_actions,
)

# The modules that hold claims, in the order of the table.
SCHLAG = (setting, examples, sufficiency, two_actions, three_actions, selection, dominance, dynamics, matching)
BMS = (model, cross, unbiasedness, cross_negative, cross_positive, global_model, literature, appendix)
OF_LEARNERS = (flows, definite, responses, quadratic, connection, sure, linear, peers, growth)
OURS = (*OF_LEARNERS, groups, triples, samples, protocols, risk, difference, motion)
CLAIMS: tuple[Claim, ...] = tuple(claim for section in SCHLAG + BMS + OURS for claim in section.CLAIMS)


def select(pattern: str) -> list[Claim]:
    """The claims whose id contains the pattern, in which * and ? are wildcards."""
    return [claim for claim in CLAIMS if fnmatchcase(claim.id, f"*{pattern.strip().lower()}*")]
