"""Derive, prove or refute the properties of learning and imitation rules.

Names are imported on first use, so that the command line and the workers start fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symlearn import display

if TYPE_CHECKING:
    from symlearn.api import certify, check, compare, derive, evaluate, export_lean, limit, prove, region, verify
    from symlearn.api.latex import latex, latex_document, latex_text
    from symlearn.batch.running import check_many
    from symlearn.certificates.document import Certificate
    from symlearn.dynamics import Game, Simulation, equilibria, load_game, plot, simulate
    from symlearn.errors import InputError, InternalError, InvalidCertificate, TimeLimit
    from symlearn.records.cases import Case, Evaluation
    from symlearn.records.derivations import Derivation
    from symlearn.records.equilibria import Equilibria
    from symlearn.records.lean import LeanFile
    from symlearn.records.regions import JointRegion, Region
    from symlearn.records.results import Comparison, Limit, Report, Result, Verdict, Verification
    from symlearn.records.steps import Detail
    from symlearn.rules.files import catalogue, dumps, load, loads, save
    from symlearn.rules.rule import Rule
    from symlearn.second_opinion import export_smt2, recheck
    from symlearn.sympy_bridge import ImitationRule, LearningRule, ProtocolRule

__version__ = "0.1.0"

# The public names, by the module that holds them. The imports above say the same to type checkers and editors.
_MODULES = {
    "api": "certify check compare derive evaluate export_lean limit prove region verify",
    "records.cases": "Case Evaluation",
    "certificates.document": "Certificate",
    "records.derivations": "Derivation",
    "dynamics": "Game Simulation equilibria load_game plot simulate",
    "errors": "InputError InternalError InvalidCertificate TimeLimit",
    "api.latex": "latex latex_document latex_text",
    "records.lean": "LeanFile",
    "records.equilibria": "Equilibria",
    "records.regions": "JointRegion Region",
    "records.results": "Comparison Limit Report Result Verdict Verification",
    "records.steps": "Detail",
    "rules.files": "catalogue dumps load loads save",
    "rules.rule": "Rule",
    "batch.running": "check_many",
    "second_opinion": "export_smt2 recheck",
    "sympy_bridge": "ImitationRule LearningRule ProtocolRule",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symlearn' has no attribute {name!r}")
    return getattr(import_module(f"symlearn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


class _LazyViews:
    """What records need in order to show themselves. Each renderer is imported when it is first used."""

    def text(self, record: object) -> str:
        from symlearn.render.terminal import text

        return text(record)

    def markdown(self, record: object) -> str:
        from symlearn.render.markdown import markdown

        return markdown(record)

    def printable(self, text: str) -> str:
        from symlearn.render.spelling import for_standard_output

        return for_standard_output(text)

    def in_sympy(self, form: Any, rule: Any) -> Any:
        from symlearn.sympy_bridge import to_sympy

        return to_sympy(form, rule)


display.supply(_LazyViews())
