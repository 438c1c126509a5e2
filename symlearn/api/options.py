"""What every function takes: a rule, the options that narrow it, and a time limit."""

import time
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from symlearn import input_limits
from symlearn.api.arguments import as_list, as_mapping, as_premise, without_sympy
from symlearn.errors import InputError
from symlearn.rules.files import load
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

RuleLike = Rule | str | PathLike[str]  # a rule, a rule file, or the name of a catalogue rule
LONGEST_TIMEOUT = 10**6  # seconds, so that even an infinite timeout gives a finite deadline


class Options(TypedDict, total=False):
    """What every function takes. Values and assumptions may be text, numbers or SymPy expressions."""

    actions: int | None
    set: Mapping[Any, Any] | None
    assume: Any
    environments: str | None
    timeout: float


class Narrowing(NamedTuple):
    """The options that narrow a rule, with no SymPy left in them."""

    actions: int | None
    values: dict[str, Any]
    assume: list[str]
    environments: str | None


def narrowing_in(options: Options, rule: Rule) -> Narrowing:
    values = as_mapping(options.get("set"), "set", '{"a": 1}')
    return Narrowing(
        actions=options.get("actions"),
        values={str(name): without_sympy(value) for name, value in values.items()},
        assume=[as_premise(assumption, rule.definitions) for assumption in as_list(options.get("assume"))],
        environments=options.get("environments"),
    )


def prepared(rule: RuleLike, options: Options) -> Rule:
    """The rule, loaded if need be, with the options written into it."""
    for key in options:
        if key not in Options.__annotations__:
            raise TypeError(f"unexpected argument {key!r}; the options are {', '.join(Options.__annotations__)}")
    loaded = _loaded(rule)
    narrowing = narrowing_in(options, loaded)
    return narrowed(loaded, narrowing.actions, narrowing.values, narrowing.assume, narrowing.environments)


def _loaded(rule: RuleLike) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, PathLike):
        return load(Path(rule))
    if isinstance(rule, str):
        return load(rule)
    raise TypeError(f"expected a rule, a rule file or a catalogue name, not {type(rule).__name__}")


def timeout_in(options: Options) -> float:
    return options.get("timeout", input_limits.SECONDS)


def deadline_after(seconds: float) -> float:
    """The moment, by `time.monotonic`, at which a timeout that starts now ends."""
    if not isinstance(seconds, int | float) or not seconds > 0:  # `not >` refuses NaN too
        raise InputError("expected a positive number of seconds", "timeout")
    return time.monotonic() + min(seconds, LONGEST_TIMEOUT)


def deadline_in(options: Options) -> float:
    return deadline_after(timeout_in(options))
