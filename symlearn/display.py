"""Lets results print themselves, and show as mathematics in Jupyter, without importing a renderer until then."""

from importlib import import_module


def printable(text: str) -> str:
    """The text, with any character that standard output cannot take spelt out."""
    return str(import_module("symlearn.render.spelling").for_standard_output(text))


class Displayed:
    def __str__(self) -> str:
        return printable(import_module("symlearn.render.terminal").text(self))

    def _repr_markdown_(self) -> str:
        return str(import_module("symlearn.render.markdown").markdown(self))
