"""Checks every result of the two papers that symlearn rests on, and our own. Run it as `python -m proofs`.

Read `steps` and `claims` first, for what a claim is made of, and then `bms/cross.py`, which is a short one. A step's
formulas use the abbreviations of its `Setting`, and most settings add to one from another file. These are the bases:

    `bms/model.py`         a learner: R, f, g, and the matrices A and B
    `ours/responses.py`    a learner on any payoff range: drift, and the flows W
    `schlag/setting.py`    three imitators who sample each other: net, form and gain
    `ours/orders.py`       an imitator with any number of samples, in SymPy
    `ours/protocols.py`    a protocol: flow and net
"""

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
