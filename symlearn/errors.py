"""The errors that users are meant to see."""

import difflib
from collections.abc import Iterable

SHOWN_BEFORE, SHOWN_AFTER = 60, 40  # characters of a formula, around the place of an error


class InputError(ValueError):
    """Bad input: what is wrong, under which key, and where in its formula."""

    def __init__(self, message: str, key: str = "", formula: str = "", at: int | None = None, file: str = "") -> None:
        super().__init__(message, key, formula, at, file)  # so that it survives pickling, as from a worker
        self.message, self.key, self.formula, self.at, self.file = message, key, formula, at, file

    def under(self, key: str = "", formula: str = "", file: str = "") -> "InputError":
        """The same error, with whatever it did not yet know about its place."""
        return InputError(self.message, self.key or key, self.formula or formula, self.at, self.file or file)

    def lines(self) -> list[str]:
        """The message, and then the formula with a mark under the place, where that is known."""
        message = ": ".join(_clipped(part) for part in (self.file, self.key, self.message) if part)
        if not self.formula or self.at is None:
            return [message]
        start_of_line = self.formula.rfind("\n", 0, self.at) + 1
        start = max(start_of_line, self.at - SHOWN_BEFORE)
        line = self.formula[start : self.at + SHOWN_AFTER].split("\n")[0].replace("\t", " ").rstrip()
        return [message, f"    {line}", f"    {' ' * (self.at - start)}^"]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _clipped(text: str) -> str:
    """The text, without its middle if it is long: a message may quote input of any length."""
    return text if len(text) <= 1000 else f"{text[:600]} … {text[-300:]}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about a misspelt word, or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:100].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""


class NoTruthValue:
    """A base for answers, which Python would all take as true: `if check(rule):` would pass a refuted rule."""

    def __bool__(self) -> bool:
        name = type(self).__name__
        raise TypeError(f'a {name} is not true or false: test what it holds, as in result.verdict == "proved"')


class TimeLimit(RuntimeError):
    """A question that has no `unknown` among its answers, such as `derive`, got no answer."""


class InvalidCertificate(RuntimeError):
    """A certificate does not establish what it says of the rule. That is no evidence against the rule."""


class InternalError(RuntimeError):
    """symlearn caught itself in a mistake, and shows this in place of an answer that may be wrong."""

    def __str__(self) -> str:
        return f"this is a bug in symlearn, and no fault of your input: {self.args[0]}"
