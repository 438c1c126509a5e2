"""Formulas in the shares of one population or two, such as a congestion game's payoffs or a mean dynamic."""

from collections.abc import Sequence

from symlearn.floating import wide
from symlearn.floating.arrays import Array
from symlearn.floating.programs import Program, Recorder
from symlearn.language.interpreter import Interpreter
from symlearn.language.syntax import Node
from symlearn.records.payoffs import SHARES


class InShares:
    """Some formulas in p and q, ready to be worked out many times. Their loops run over so many `actions`."""

    def __init__(self, formulas: Sequence[Node], actions: int, **constants: int) -> None:
        recorder = Recorder(actions)
        scope = {**constants, **{word: recorder.vector(recorder.given(word)) for word in SHARES}}
        self._program = Program(recorder, [Interpreter({}).compile(formula)(scope, recorder) for formula in formulas])

    def at(self, shares: Sequence[Array]) -> Array:
        """By (formula, point), given each population's shares by (action, point)."""
        return wide.in_floats(self._program(dict(zip(SHARES, shares, strict=False))), shares[0].shape[1:])
