"""The parameter values that a batch runs over."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from symlearn.errors import InputError

MAX_POINTS = 10_000
# Bounded, so that `Fraction` is never asked for 1e999999999.
NUMBER = re.compile(r"[+-]?(\d{1,50}/\d{1,50}|(\d{1,50}\.?\d{0,50}|\.\d{1,50})([eE][+-]?\d{1,2})?)")
Grid = Mapping[Any, str | Iterable[Any]]  # for each parameter "from:to:step", "this,that", or the values themselves


def points(grid: Grid) -> list[dict[str, Any]]:
    """Every combination of values, with the last parameter varying fastest."""
    axes = {str(name): _axis(values, f"grid.{name}") for name, values in grid.items()}
    _refuse_past_limit(math.prod(map(len, axes.values())), "grid")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _axis(given: str | Iterable[Any], key: str) -> list[Any]:
    """The values of one parameter."""
    if isinstance(given, str):
        values = _steps(given, key) if ":" in given else _listed(given, key)
    elif isinstance(given, Iterable):
        values = list(itertools.islice(given, MAX_POINTS + 1))  # it may be endless, and one too many is refused
    else:
        values = [given]
    if not values:
        raise InputError("it has no values", key)
    return values


def _listed(text: str, key: str) -> list[str]:
    """The values in "this,that"."""
    values = [part.strip() for part in text.split(",") if part.strip()]
    if re.search("[0-9],[0-9]", text) and _suggest_decimal_commas(values):
        raise InputError(f"commas separate the values in {text[:40]!r}: write decimals with a point, as 0.05", key)
    return values


def _suggest_decimal_commas(values: list[str]) -> bool:
    """Decimal commas show as a value with a leading zero, as in 0,05, or as one that comes twice, as in 0,1,0,2."""
    whole = [value for value in values if re.fullmatch(r"-?[0-9]+", value)]
    return any(re.match("0[0-9]", value) for value in whole) or len(set(whole)) < len(whole)


def _steps(text: str, key: str) -> list[str]:
    """The values in "from:to:step", as exact fractions."""
    parts = text.replace("−", "-").replace(" ", "").split(":")
    try:
        start, stop, step = map(_fraction, parts)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"write three numbers from:to:step, as in 0:1:0.05, not {text[:40]!r}", key) from None
    if step == 0 or (stop - start) / step < 0:
        raise InputError(f"steps of {step} do not lead from {start} to {stop}", key)
    count = (stop - start) // step + 1
    _refuse_past_limit(count, key)
    return [str(start + place * step) for place in range(count)]


def _fraction(text: str) -> Fraction:
    if not NUMBER.fullmatch(text):
        raise ValueError(text)
    return Fraction(text)


def _refuse_past_limit(count: int, key: str) -> None:
    if count > MAX_POINTS:
        raise InputError(f"a grid may have at most {MAX_POINTS:,} points", key)
