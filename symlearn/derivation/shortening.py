"""Finds a short formula for a quantity. Each formula that leaves here is one that the kernel has shown to equal it.

Algebra proposes candidates (`proposing`). Those that are shorter than the definition are put to the kernel, the
shortest first (`confirming`). If it confirms none, the answer is the definition itself (`definition_forms`).

For f(i) under Cross' rule, the two are

    the definition    sigma[i] * (1 - sigma[i]) * pi[i] - sum(sigma[j] * sigma[i] * pi[j] for j in actions if j != i)
    the candidate     sigma[i] * (pi[i] - sum(sigma[j] * pi[j] for j in actions))
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from symlearn.derivation.confirming import first_confirmed
from symlearn.derivation.definition_forms import definition_form
from symlearn.derivation.inlining import every_label, labels_every_action, written_out
from symlearn.derivation.proposing import SPLITS, proposals
from symlearn.derivation.quantities import Quantity, choice_among
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.strategy import Prover


def shortest_form(prover: Prover, quantity: Quantity, also: Iterable[Node] = (), splits: int = SPLITS) -> Node:
    """The shortest formula that the kernel confirms, among algebra's proposals, `also`, and the definition.

    `splits` limits the cases that algebra may open.
    """
    if labels_every_action(prover) and quantity.actions:
        return _choice_by_labels(prover, quantity)
    size_to_beat = build.size(written_out(prover, quantity.calculation))
    if size_to_beat <= 1:  # a number or a name
        return definition_form(prover, quantity)
    candidates = [*also, *proposals(prover, quantity.calculation, splits=splits)]
    shorter = [formula for formula in candidates if build.size(formula) < size_to_beat]
    return first_confirmed(prover, quantity, sorted(shorter, key=build.size)) or definition_form(prover, quantity)


def _choice_by_labels(prover: Prover, quantity: Quantity) -> Node:
    """A formula like "a if i == 1 and j == 2 else b", with the shortest form for each choice of the actions.

    A quantity's actions all differ, so the permutations are all the choices that there are.
    """
    letters = quantity.actions.split()
    cases = []
    for actions in itertools.permutations(every_label(prover), len(letters)):
        labels = dict(zip(letters, actions, strict=True))
        tests = [build.compare("==", name(letter), number(label)) for letter, label in labels.items()]
        cases.append((build.conjunction(*tests), shortest_form(prover, quantity.at(**labels))))
    return choice_among(cases)
