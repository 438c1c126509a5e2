"""Refuses work that is past one of the `SimulationLimits`."""

from symlearn.errors import InputError

ESTIMATE = "estimate the expected motion, as with --draws 1000"


def require_within(limit: int, count: int, what: str, advice: str) -> None:
    if count > limit:
        shown = f"{count:,}" if count < 10**15 else f"over 10^{len(str(count)) - 1}"
        raise InputError(f"this needs {shown} {what}, and the limit is {limit:,}: {advice}")
