"""Lets results print themselves, and show as mathematics in Jupyter, without importing a renderer until then."""

from importlib import import_module


class Displayed:
    def __str__(self) -> str:
        return str(import_module("symlearn.render.terminal").text(self))

    def _repr_markdown_(self) -> str:
        return str(import_module("symlearn.render.markdown").markdown(self))
