"""Lets others re-check a proof: its obligations as SMT-LIB files, and cvc5's answers to them."""

from symlearn.second_opinion.files import export_smt2
from symlearn.second_opinion.opinions import Disagreement, Opinion
from symlearn.second_opinion.rechecking import opinion_on, recheck, require_cvc5

__all__ = ["Disagreement", "Opinion", "export_smt2", "opinion_on", "recheck", "require_cvc5"]
