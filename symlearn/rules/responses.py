"""The response of each form of rule, and its expected motion f, as formulas in the parts that the author wrote.

The formulas are put together as text, and then parsed. Each function shows what it yields. In those, an imitator
played i for x, her samples played j for y and k for z, and r is the action whose probability is wanted. A learner
played j for x, and i is the action wanted. share(i) is today's probability or share of action i.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from symlearn.errors import InputError
from symlearn.language.parser import parse
from symlearn.language.samples import ignores_order
from symlearn.language.syntax import FORGONE, SAMPLED, Definition, Definitions, Node, free_names, sample_name
from symlearn.rules.model import Draw, Part, Response, Source

PIECES = [f"piece{place}" for place in range(1, 7)]  # of a rate; a longer sum is not taken apart
_parsed = cache(parse)


def call(function: str, draws: Iterable[tuple[str, str]], *more: str) -> str:
    """The text of a call, with each draw's action and payoff as its first arguments: `F(i, x, j, y, r)`."""
    return f"{function}({', '.join([*itertools.chain(*draws), *more])})"


def expectation(body: str, draws: Iterable[Draw]) -> str:
    """The expectation over these members' payoffs: `E(body, x=i, y=j)`."""
    return f"E({body}, {', '.join(f'{payoff}={action}' for action, payoff in draws)})"


def over_shares(actions: Sequence[str], body: str, share: str = "share({})") -> str:
    """The expectation over these actions, each drawn from the shares: `sum(share(k) * body for k in actions)`."""
    for action in reversed(actions):
        body = f"sum({share.format(action)} * {body} for {action} in actions)"
    return body


def _sample_names(peers: Iterable[Draw]) -> dict[str, str]:
    """For each letter of these peers, the name of that entry of `played` or `paid`.

    For the peers (k, z) and (j, y), in that order: {k: "played 1", z: "paid 1", j: "played 2", y: "paid 2"}.
    """
    return {
        letter: sample_name(word, place)
        for place, peer in enumerate(peers, 1)
        for word, letter in zip(SAMPLED, peer, strict=True)
    }


# Learning


def learning(source: Source, formula: str, parts: Mapping[str, Part]) -> Response:
    """A learner's formulas read the whole observation. change(j, i) is the mean step of i after she has played j:

    alone              E(L(j, x, i) - share(i), x=j)
    forgone payoffs    E(L(j, u, i) - share(i))
    one peer           sum(p[k1] * E(L(j, x, k1, y1, i) - share(i), x=j, y1=k1) for k1 in actions)
    """
    names = {letter: letter for letter in source.letters} | _sample_names(source.draws[1:])
    if source.forgone:
        change = f"E(L(j, {FORGONE}, i) - share(i))"
    else:
        change = over_shares(
            source.actions[1:], expectation(f"{call('L', source.draws, 'i')} - share(i)", source.draws), "p[{}]"
        )
    motion = {
        "change(j, i)": change,
        "f(i)": "share(i) * change(i, i) + sum(share(j) * change(j, i) for j in actions if j != i)",
    }
    return Response(_parsed(formula), parts, names=names, motion=motion)


def affine(source: Source, parts: Mapping[str, Part], has_constant: bool, has_state: bool) -> Response:
    """Equations (1) and (2) of Proposition 1."""
    step = "A(j, i) + B(j, i) * x" if has_constant else "B(j, i) * x"
    formula = f"today(i) + (1 - today(i)) * ({step}) if i == j else today(i) - today(i) * ({step})"
    return replace(learning(source, formula, parts), coefficients=parts, affine=not has_state)


# Imitation


class _Written:
    """The author's `switch` or `explore`, and how to call it for one order of the samples.

    Its arguments are i, x, j and y; with just two samples, k and z; and then whichever it reads of `letters`, which is
    s or r, and of the entries of `played` and `paid`.
    """

    def __init__(self, key: str, formula: Node, definitions: Definitions, source: Source, letters: str) -> None:
        self.key, self.source = key, source
        reads = free_names(formula, definitions)
        pair = "ixjykz" if source.peers == 2 else "ixjy"
        of_samples = [word for word in _sample_names(source.draws[1:]).values() if word in reads]
        self.part = Part((*pair, *(letter for letter in letters if letter in reads), *of_samples), formula)

    def at(self, own: Draw, order: Sequence[Draw], place: int) -> str:
        """The call for these samples, of which the one at this place, from 1, is the j and y of the formula.

        Its k and z are the other sample, s is the place, and `played` and `paid` keep to the order:

            samples                       it reads    place    call
            (j, y), (k, z)                s           1        switch(i, x, j, y, k, z, 1)
            (j, y), (k, z)                s           2        switch(i, x, k, z, j, y, 2)
            (j, y), (k1, z1), (k2, z2)    paid        2        switch(i, x, k1, z1, y, z1, z2)
        """
        others = [peer for t, peer in enumerate(order, 1) if t != place]
        values = dict(zip("ixjykz", itertools.chain(own, order[place - 1], *others), strict=False))
        values |= {"s": str(place), "r": "r"} | {word: letter for letter, word in _sample_names(order).items()}
        return f"{self.key}({', '.join(values[argument] for argument in self.part.arguments)})"


def imitating(source: Source, switch: Node, explore: Node | None, definitions: Definitions, s: str) -> Response:
    """`switch` applies to each sample in turn, `explore` to the other actions, and staying is what is left.

    `s` is the name of the place of the sample in turn, or empty. With one sample and no `explore`, the formula is

        1 - (switch(i, x, j, y) if i != j else 0) if r == i else (switch(i, x, j, y) if j == r else 0)

    In general it is `1 - leaves if r == i else arrives`, where each side adds up these terms:

                    leaves                                            arrives
        sample 1    switch(i, x, j, y, k, z) if i != j else 0         switch(i, x, j, y, k, z) if j == r else 0
        sample 2    switch(i, x, k, z, j, y) if i != k else 0         switch(i, x, k, z, j, y) if k == r else 0
        explore     sum(explore(…) for r in actions if i != r)        explore(…)

    That is for one order of the samples. Where the order may matter, `shuffled` asks for the mean over all orders.
    The word `leaves` that obligations may use is not that column: it adds up the switches with no test of the actions.
    """
    own, *peers = source.draws
    switching = _Written("switch", switch, definitions, source, s)
    _refuse_stray_place(switching.part, source, s)
    is_symmetric = source.peers == 1 or ignores_order(switch, definitions, place=[s])
    leaves, arrives = [], []
    for place, (sampled, _) in enumerate(peers, 1):
        leaves.append(f"({switching.at(own, peers, place)} if i != {sampled} else 0)")
        arrives.append(f"({switching.at(own, peers, place)} if {sampled} == r else 0)")
    parts = {"switch": switching.part}
    every_switch = " + ".join(switching.at(own, peers, place) for place in range(1, source.size))
    words = {"copies": _copies(switching, is_symmetric), "leaves": Definition(source.letters, _parsed(every_switch))}
    if explore:
        exploring = _Written("explore", explore, definitions, source, "r")
        explored = exploring.at(own, peers, 1)
        parts["explore"], words["explores"] = exploring.part, Definition((*source.letters, "r"), _parsed(explored))
        leaves.append(f"sum({explored} for r in actions if i != r)")
        arrives.append(explored)
    return Response(
        _parsed(f"1 - ({' + '.join(leaves)}) if r == i else {' + '.join(arrives)}"),
        parts,
        definitions=words,
        motion=_imitators_motion(source, explores=bool(explore)),
        only_observed=not explore,
        shuffled=not is_symmetric or (bool(explore) and source.peers > 1),
        explores_by_order=explore is not None and _reads_the_order(explore, definitions),
    )


def _reads_the_order(explore: Node, definitions: Definitions) -> bool:
    """In `explore`, j and y are those of the first sample."""
    return not (free_names(explore, definitions).isdisjoint("jy") and ignores_order(explore, definitions))


def _refuse_stray_place(switch: Part, source: Source, s: str) -> None:
    """With one sample s is always 1, so an s that picks nothing out is a parameter that was not declared."""
    if source.peers == 1 and s and switch.arguments[-1] == s:
        raise InputError('unknown name s; if it is a constant, add parameters = ["s"]', "switch")


def _copies(switching: _Written, is_symmetric: bool) -> Definition:
    """The chance of copying the first peer: the mean over the places that she may take among the others.

    With two samples and a `switch` that reads s, the peer (j, y) is the one copied in both terms:

        copies(i, x, j, y, k, z) = (switch(i, x, j, y, k, z, 1) + switch(i, x, j, y, k, z, 2)) / 2

    If the order does not matter, the terms are equal, and the first is enough.
    """
    source = switching.source
    own, copied, *others = source.draws
    places = [1] if is_symmetric else range(1, source.peers + 1)
    calls = [switching.at(own, [*others[: place - 1], copied, *others[place - 1 :]], place) for place in places]
    mean = calls[0] if len(calls) == 1 else f"({' + '.join(calls)}) / {len(calls)}"
    return Definition(source.letters, _parsed(mean))


def _imitators_motion(source: Source, explores: bool) -> dict[str, str]:
    """The mean of that response over the groups that meet. Peers are drawn alike, so one order stands for them all.

    With one sample and no `explore`, f(i) is `imitated(i)`, where

        net(i, j) = E(copies(j, y, i, x) - copies(i, x, j, y), x=i, y=j)
        imitated(i) = share(i) * sum(share(j) * net(i, j) for j in actions if j != i)

    With two samples, either may be the one copied, and the other's action is averaged over:

        net(i, j, k) = E(copies(j, y, i, x, k, z) - copies(i, x, j, y, k, z), x=i, y=j, z=k)
        imitated(i) = 2 * share(i) * sum(share(j) * sum(share(k) * net(i, j, k) for k in actions) for j … if j != i)

    With `explore`, f(i) also has what moves in from each other action r, less what moves out to it. For one sample,

        moving(i, r) = share(i) * sum(share(j) * E(explores(i, x, j, y, r), x=i, y=j) for j in actions)
    """
    draws = source.draws
    own, first_peer, *later_peers = draws
    group = ", ".join(source.actions)
    inflow, outflow = call("copies", [first_peer, own, *later_peers]), call("copies", draws)
    imitated = (
        f"share(i) * sum(share(j) * {over_shares(source.actions[2:], f'net({group})')} for j in actions if j != i)"
    )
    if later_peers:  # any one of the peers may be the one who is copied
        imitated = f"{source.peers} * {imitated}"
    motion = {
        f"net({group})": expectation(f"{inflow} - {outflow}", draws),
        "imitated(i)": imitated,
        f"chance({group}, r)": expectation(call("F", draws, "r"), draws),
        "f(i)": "imitated(i)",
    }
    if explores:
        motion["moving(i, r)"] = (
            f"share(i) * {over_shares(source.actions[1:], expectation(call('explores', draws, 'r'), draws))}"
        )
        motion["f(i)"] = "imitated(i) + sum(moving(r, i) - moving(i, r) for r in actions if r != i)"
    return motion


# Protocols


def revising(rate: Node, definitions: Definitions) -> Response:
    """The mean of this response, less today's share, is Sandholm's mean dynamic.

    A rate that is a sum, as a hybrid's is, also has each of its terms as a part: `piece1`, `piece2` and so on.
    """
    parts = {"rate": Part(("i", "j"), rate)}
    terms = _terms(rate, definitions)
    if 1 < len(terms) <= len(PIECES):
        parts |= {word: Part(("i", "j"), term, is_piece=True) for word, term in zip(PIECES, terms, strict=False)}
    return Response(
        _parsed("1 - sum(rate(i, k) for k in actions if k != i) if j == i else rate(i, j)"),
        parts,
        motion={"f(i)": "sum(share(j) * rate(j, i) - share(i) * rate(i, j) for j in actions if j != i)"},
        is_rate=True,
    )


def _terms(formula: Node, definitions: Definitions) -> list[Node]:
    """The terms of a sum, seen through the definitions that have no arguments."""
    if formula.op == "call" and not formula.args:
        return _terms(definitions[formula.value].body, definitions)
    if formula.op == "add":
        return [term for part in formula.args for term in _terms(part, definitions)]
    return [formula]
