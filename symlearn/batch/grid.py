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
    if isinstance(given, str):
        given = _steps(given, key) if ":" in given else _listed(given, key)
    values = list(itertools.islice(given, MAX_POINTS + 1)) if isinstance(given, Iterable) else [given]
    if not values:
        raise InputError("it has no values", key)
    return values


def _listed(text: str, key: str) -> list[str]:
    """Decimal commas show as a value with a leading zero, as in 0,05, or as one that comes twice, as in 0,1,0,2."""
    values = list(filter(None, map(str.strip, text.split(","))))
    whole = [value for value in values if re.fullmatch(r"-?[0-9]+", value)]
    suspect = len(set(whole)) < len(whole) or any(re.match("0[0-9]", value) for value in whole)
    if suspect and re.search("[0-9],[0-9]", text):
        raise InputError(f"commas separate the values in {text[:40]!r}: write decimals with a point, as 0.05", key)
    return values


def _steps(text: str, key: str) -> list[str]:
    parts = "".join(text.replace("−", "-").split(" ")).split(":")
    try:
        start, stop, step = (Fraction(part if NUMBER.fullmatch(part) else "") for part in parts)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"write three numbers from:to:step, as in 0:1:0.05, not {text[:40]!r}", key) from None
    if not step or (stop - start) / step < 0:
        raise InputError(f"steps of {step} do not lead from {start} to {stop}", key)
    _refuse_past_limit(count := (stop - start) // step + 1, key)
    return [str(start + place * step) for place in range(count)]


def _refuse_past_limit(count: int, key: str) -> None:
    if count > MAX_POINTS:
        raise InputError(f"a grid may have at most {MAX_POINTS:,} points", key)
