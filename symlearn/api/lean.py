"""A rule's verdicts as a file for Lean."""

from collections.abc import Iterable
from typing import Unpack

from symlearn.api import engine
from symlearn.api.certifying import certify
from symlearn.api.options import Options, RuleLike, deadline_in
from symlearn.records.lean import LeanFile


def export_lean(rule: RuleLike, properties: Iterable[str] | str = (), **options: Unpack[Options]) -> LeanFile:
    """Checks a rule, and writes a Lean theorem for each verdict. The check and the writing each get the timeout."""
    report = certify(rule, properties, advice=False, **options).report
    file: LeanFile = engine.last_answer("lean", deadline_in(options), report.rule, report.claims)
    return file
