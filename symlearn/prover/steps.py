"""What L or F means in an obligation, as one formula that the kernel reads and any domain can run.

For one rule it is that rule's response. For a rule and a rival, it is a step whose expected motion is the first's less
the rival's, which `ours.difference` proves. The formula reads these words, and the rival's with `rival_` before them:

- `respond(…)`, the response to an observation at one action;
- `today(i)`, a learner's probability of action i.
"""

import itertools
from collections.abc import Sequence

from symlearn.language.parser import parse
from symlearn.language.syntax import Definition, Definitions
from symlearn.rules.model import Source
from symlearn.rules.rule import Rule


def steps_of(rules: Sequence[Rule], shown: Source) -> Definitions:
    """The definition of the rules' response, for an observation from a source that covers both of theirs."""
    first, *rivals = rules
    holds, target = first.model.holds, shown.target
    step = _response("respond", first.model.observes, shown)
    for rival in rivals:
        response = _response("rival_respond", rival.model.observes, shown)
        own = shown.actions[0]
        if holds.mixes:
            # The rival's step is weighted by how much more often the rival plays the action, so that its mean is right.
            step += f" - ({response} - rival_today({target})) * (rival_today({own}) / today({own}))"
        else:
            step += f" + (1 if {target} == {own} else 0) - {response}"
    return {holds.response: Definition((*shown.letters, target), parse(step))}


def _response(word: str, seen: Source, shown: Source) -> str:
    """A rule that is shown more peers than it looks at picks some of them at random (Schlag §3)."""
    own, *peers = shown.draws
    calls = [
        f"{word}({', '.join([*own, *itertools.chain(*picked), shown.target])})"
        for picked in itertools.combinations(peers, seen.peers)
    ]
    return calls[0] if len(calls) == 1 else f"(({' + '.join(calls)}) / {len(calls)})"
