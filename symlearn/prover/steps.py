"""What L, F or `rate` means in an obligation, as one formula that the kernel reads and any domain can run.

For one rule it is that rule's response. For a rule and a rival, it is a step whose expected motion is the first's less
the rival's, which `ours.difference` proves. The formula reads these words, and the rival's with `rival_` before them:

- `respond(…)`, the response's formula at an observation and one action;
- `today(i)`, a learner's probability of action i;
- `copies(…)`, an imitator's chance of copying her first peer;
- `explores(…, r)`, her chance of exploring action r, if her rule has one.

An imitator's obligations have two more words, for many samples. G is her response to the samples in one order, and C is
her chance of copying the first of them. `TRIPLES` of `checks/imitation/notation.py` defines a G of its own,
a group's gain, which hides this one in the obligations written in it.

With i and x her own draw, and j, y and k, z her samples, the definitions for one rule are:

    a learner               L(j, x, i)                = respond(j, x, i)
    with forgone payoffs    L(j, u, i)                = respond(j, entry(u, j), u, i)
    a protocol              rate(i, j)                = respond(i, 0, j) if i != j else 0
    an imitator             G(i, x, j, y, k, z, r)    = respond(i, x, j, y, k, z, r)
                            F(i, x, j, y, k, z, r)    = the same, or its mean over the orders; see `_response`
                            C(i, x, j, y, k, z)       = copies(i, x, j, y, k, z); see `_copying`
"""

import itertools
from collections.abc import Sequence

from symlearn.language.parser import parse
from symlearn.language.syntax import Definition, Definitions
from symlearn.rules.model import Model, Source
from symlearn.rules.responses import call
from symlearn.rules.rule import Rule

PREFIXES = ("", "rival_")


def steps_of(rules: Sequence[Rule], shown: Source) -> Definitions:
    """The definition of the rules' response, for an observation from a source that covers both of theirs."""
    models = dict(zip(PREFIXES, (rule.model for rule in rules), strict=False))
    holds, (own, _), target = models[""].holds, shown.draws[0], shown.target
    first, *rivals = (_response(prefix, model, shown) for prefix, model in models.items())
    if holds.mixes:
        # The rival's step is weighted by how much more often the rival plays the action, so that its mean is right:
        # respond(j, x, i) - (rival_respond(j, x, i) - rival_today(i)) * (rival_today(j) / today(j))
        weighted = [f"({rival} - rival_today({target})) * (rival_today({own}) / today({own}))" for rival in rivals]
        return {holds.response: Definition(shown.arguments, parse(" - ".join([first, *weighted])))}
    if shown.means:
        rate = f"{' - '.join([first, *rivals])} if {own} != {target} else 0"
        return {holds.response: Definition(shown.arguments, parse(rate))}
    in_order = [_in_order(prefix, model, shown) for prefix, model in models.items()]
    copying = " - ".join(_copying(prefix, model, shown) for prefix, model in models.items())
    return {
        holds.response: Definition(shown.arguments, parse(_imitators_step(first, *rivals))),
        "G": Definition(shown.arguments, parse(_imitators_step(*in_order))),
        "C": Definition(shown.letters, parse(copying)),
    }


def _imitators_step(first: str, rival: str = "") -> str:
    """The first response less the rival's. Staying gets 1 more, so that the probabilities still sum to 1."""
    return f"{first} + (1 if r == i else 0) - {rival}" if rival else first


def _in_order(prefix: str, model: Model, shown: Source) -> str:
    """G, the response to the first samples in the order shown. F is its mean over the orders."""
    return call(f"{prefix}respond", shown.draws[: model.observes.size], shown.target)


def _response(prefix: str, model: Model, shown: Source) -> str:
    """A rule that is shown more peers than it looks at picks some of them at random (Schlag §3).

    It is the mean over the ways to pick them, and over their orders too if those may matter. Shown two peers:

        it looks at two, in any order    respond(i, x, j, y, k, z, r)
        at two, and the order matters    (respond(i, x, j, y, k, z, r) + respond(i, x, k, z, j, y, r)) / 2
        at one                           (respond(i, x, j, y, r) + respond(i, x, k, z, r)) / 2
    """
    word, (own, *peers) = f"{prefix}respond", shown.draws
    if shown.forgone:
        return f"{word}(j, entry(u, j), u, i)"
    if shown.means:  # she knows the mean of her own action, and what it paid her does not matter
        return f"{word}(i, 0, j)"
    choices = itertools.permutations if model.response.shuffled else itertools.combinations
    calls = [call(word, [own, *picked], shown.target) for picked in choices(peers, model.observes.peers)]
    return calls[0] if len(calls) == 1 else f"(({' + '.join(calls)}) / {len(calls)})"


def _copying(prefix: str, model: Model, shown: Source) -> str:
    """C, the chance of copying the first peer who is shown, once its mean is taken over the orders of the others.

    A rule that looks at one of two peers sees this one half of the time, so its C is `copies(i, x, j, y) * 1 / 2`.
    """
    seen = model.observes
    copies = call(f"{prefix}copies", shown.draws[: seen.size])
    switching = copies if seen.size == shown.size else f"{copies} * {seen.peers} / {shown.peers}"
    return switching if model.response.only_observed else f"({switching} + {_exploring(prefix, model, shown)})"


def _exploring(prefix: str, model: Model, shown: Source) -> str:
    """To explore a peer's action is to copy it too. The peers who play that action share the chance equally.

    It is the mean over the places that the copied peer may take, over the number who play her action. With two peers:

        (explores(i, x, j, y, k, z, j) + explores(i, x, k, z, j, y, j)) / (2 * (1 + (1 if k == j else 0)))
    """
    own, copied, *others = shown.draws
    orders = ([own, *others[:place], copied, *others[place:]] for place in range(shown.peers))
    calls = [call(f"{prefix}explores", order[: model.observes.size], copied.action) for order in orders]
    players = ["1", *(f"(1 if {other.action} == {copied.action} else 0)" for other in others)]
    return f"({' + '.join(calls)}) / ({shown.peers} * ({' + '.join(players)}))"
