"""Between SymPy expressions and formulas. Rules made here are read from text, exactly as a rule file is."""

from symlearn.sympy_bridge.bandits import in_bandit, in_worlds
from symlearn.sympy_bridge.binders import E, Largest, OverWorlds, When
from symlearn.sympy_bridge.constructors import ImitationRule, LearningRule, ProtocolRule
from symlearn.sympy_bridge.expressions import to_sympy
from symlearn.sympy_bridge.formulas import to_text, to_tree

__all__ = [
    "E",
    "ImitationRule",
    "Largest",
    "LearningRule",
    "OverWorlds",
    "ProtocolRule",
    "When",
    "in_bandit",
    "in_worlds",
    "to_sympy",
    "to_text",
    "to_tree",
]
