"""Formulas that are interpreted once, and then run many times as a flat list of operations on arrays.

The interpreter runs on a `Recorder`, which writes down what `Arrays` would be asked to do. What is constant is worked
out there and then, and what is asked twice is written down once. A `Program` does the rest, first in plain floats. If
one of those overflows, underflows or is undefined, it starts again with `Arrays`, so the values are always theirs.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symlearn.floating import wide
from symlearn.floating.arrays import (
    EMPTY_LOOP,
    Array,
    Arrays,
    Floats,
    Numbers,
    accumulated,
    choice,
    entry_of,
    or_undefined,
)
from symlearn.floating.wide import Wide
from symlearn.language.interpreter import Thunk, Vector
from symlearn.language.syntax import Node

Recorded: TypeAlias = "Slot | float"  # a value of the `Recorder`, which is a Python number if it is constant
Operation = Callable[..., Numbers]


class Slot:
    """A value that is known only once the program runs."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def __add__(self, other: Recorded) -> Recorded:
        return self.recorder.record("add", self, other)

    def __mul__(self, other: Recorded) -> Recorded:
        return self.recorder.record("multiply", self, other)

    def __neg__(self) -> Recorded:
        return self.recorder.record("negate", self)

    __radd__, __rmul__ = __add__, __mul__


Argument: TypeAlias = "Recorded | str"  # text says which function, relation or kind of loop is meant


def _operations(domain: Arrays) -> dict[str, Operation]:
    """What each step of a program does in this domain, by its name."""

    return {
        "add": operator.add,
        "multiply": operator.mul,
        "negate": operator.neg,
        "divide": domain.divide,
        "power": domain.power,
        "function": domain.function,
        "compare": domain.compare,
        "action": domain.action,
        "choice": choice,
        "entry": entry_of,
        "loop": domain.combined,
    }


def _key(argument: Argument) -> tuple[type, Argument]:
    """The type tells 1 from 1.0 and from True."""
    return type(argument), argument


class Step(NamedTuple):
    operation: str
    arguments: tuple[Argument, ...]
    result: Slot


class Recorder:
    """A `Domain` of `Recorded` values."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.memo: dict[Any, Any] = {}
        self.inputs: dict[str, Slot] = {}
        self.unbounded: list[str] = []  # the inputs that may be plain floats beyond the safe range
        self.steps: dict[Hashable, Step] = {}
        self._sure_actions: list[Slot] = []
        self._arrays = Arrays(size)
        self._operations = _operations(self._arrays)

    def given(self, name: str, of_any_size: bool = False) -> Slot:
        """An input of the program."""
        if of_any_size:
            self.unbounded.append(name)
        return self.inputs.setdefault(name, Slot(self))

    def given_action(self, name: str) -> Slot:
        """An input that holds whole numbers from 1 to the size, and so needs no check as a subscript."""
        self._sure_actions.append(self.given(name))
        return self.given(name)

    def vector(self, table: Slot) -> Vector[Recorded]:
        """An input by (action, …, point) as a scope wants it."""
        return partial(self.record, "entry", table)

    def record(self, operation: str, *arguments: Argument) -> Recorded:
        if not any(isinstance(argument, Slot) for argument in arguments):
            constant = self._operations[operation](*arguments)
            if not isinstance(constant, Wide):  # which is left for the program, since plain floats must fail on it
                return np.asarray(constant).item()
        key = (operation, *map(_key, arguments))
        if key not in self.steps:
            self.steps[key] = Step(operation, arguments, Slot(self))
        return self.steps[key].result

    def number(self, value: Fraction) -> float:
        return self._arrays.number(value)

    def root(self, polynomial: Node, rank: int) -> float:
        return self._arrays.root(polynomial, rank)

    def divide(self, top: Recorded, bottom: Recorded) -> Recorded:
        return self.record("divide", top, bottom)

    def power(self, base: Recorded, exponent: Recorded) -> Recorded:
        return self.record("power", base, exponent)

    def function(self, name: str, *args: Recorded) -> Recorded:
        return self.record("function", name, *args)

    def compare(self, relation: str, left: Recorded, right: Recorded) -> Recorded:
        return self.record("compare", relation, left, right)

    def action(self, value: Recorded) -> Recorded:
        return value if value in self._sure_actions else self.record("action", value)

    def branch(self, condition: Recorded, then: Thunk[Recorded], otherwise: Thunk[Recorded]) -> Recorded:
        """Both sides are worked out. That is harmless, since an undefined one spoils only the points that take it."""
        if isinstance(condition, Slot) or np.isnan(condition):
            return self.record("choice", condition, or_undefined(then), or_undefined(otherwise))
        return or_undefined(then if condition else otherwise)

    def loop(self, kind: str, body: Vector[Recorded], condition: Vector[Recorded] | None = None) -> Recorded:
        def term(action: int) -> Recorded:
            is_met = True if condition is None else or_undefined(partial(condition, action))
            return self.branch(is_met, partial(body, action), lambda: EMPTY_LOOP[kind])

        terms = map(term, self._arrays.actions)
        return accumulated(kind, terms) if kind in ("sum", "prod") else self.record("loop", kind, *terms)

    def mean(self, body: Vector[Recorded], action: Recorded) -> Recorded:
        raise AssertionError("neither a rule nor a game takes a mean")


def _needed(steps: Sequence[Step], outputs: Sequence[Recorded]) -> tuple[list[Step], set[Argument]]:
    """The steps that lead to the outputs, and all the values that those read or make."""
    needed: set[Argument] = set(outputs)
    for step in reversed(steps):
        if step.result in needed:
            needed.update(step.arguments)
    return [step for step in steps if step.result in needed], needed


class Program:
    """The steps that a `Recorder` has written down, from its inputs to some of its values.

    Each value has a place in one list while it is needed. The place is then used again, which frees the array.
    """

    def __init__(self, recorder: Recorder, outputs: Sequence[Recorded]) -> None:
        steps, needed = _needed(list(recorder.steps.values()), outputs)
        inputs = {name: slot for name, slot in recorder.inputs.items() if slot in needed}
        self._names, self._unbounded = list(inputs), [name for name in recorder.unbounded if name in inputs]
        self._places = {_key(slot): place for place, slot in enumerate(inputs.values())}
        self._start: list[Numbers | str | None] = [None] * len(self._places)  # the list, with the constants in it
        layout = self._laid_out(steps, outputs)
        self._outputs = list(map(self._place, outputs))
        self._plain, self._careful = (
            [(operations[step.operation], *places) for step, places in zip(steps, layout, strict=True)]
            for operations in (_operations(Floats(recorder.size)), _operations(Arrays(recorder.size)))
        )

    def _place(self, value: Argument) -> int:
        if _key(value) not in self._places:
            self._places[_key(value)] = len(self._start)
            self._start.append(None if isinstance(value, Slot) else value)
        return self._places[_key(value)]

    def _laid_out(self, steps: Sequence[Step], outputs: Sequence[Recorded]) -> list[tuple[_Fetch, int]]:
        """For each step, what fetches its arguments from the list, and the place of its result."""
        last_use = {slot: step for step in steps for slot in step.arguments if isinstance(slot, Slot)}
        kept = set(outputs)
        free: list[int] = []
        layout = []
        for step in steps:
            fetch = _fetching(list(map(self._place, step.arguments)))
            for slot in dict.fromkeys(step.arguments):
                if isinstance(slot, Slot) and last_use[slot] is step and slot not in kept:
                    free.append(self._place(slot))
            if free:
                self._places[_key(step.result)] = free.pop()
            layout.append((fetch, self._place(step.result)))
        return layout

    def __call__(self, inputs: Mapping[str, Array | Wide]) -> list[Numbers]:
        """The outputs, given a value for each input by its name. Callers silence NumPy's warnings with `quietly`."""
        if Wide not in map(type, inputs.values()):
            try:
                with np.errstate(all="raise"):
                    return self._run(self._plain, inputs)
            except FloatingPointError:
                pass
        settled = {name: wide.settled(inputs[name]) for name in self._unbounded}
        return self._run(self._careful, {**inputs, **settled})

    def _run(self, steps: Sequence[tuple[Operation, _Fetch, int]], inputs: Mapping[str, Numbers]) -> list[Numbers]:
        values: list[Any] = self._start.copy()  # of the types that each step's operation takes
        values[: len(self._names)] = [inputs[name] for name in self._names]
        for operation, fetch, place in steps:
            values[place] = operation(*fetch(values))
        return [values[place] for place in self._outputs]


_Fetch = Callable[[list[Any]], Sequence[Any]]


def _fetching(places: Sequence[int]) -> _Fetch:
    if len(places) == 1:  # with one place, `itemgetter` would give the item bare
        return operator.itemgetter(slice(places[0], places[0] + 1))
    return operator.itemgetter(*places)
