"""Rules and results as LaTeX, for a paper's appendix."""

from __future__ import annotations

import time
from collections.abc import Iterable
from os import PathLike
from typing import Unpack

from symlearn import api
from symlearn.api.options import timeout_in
from symlearn.display import Displayed
from symlearn.errors import TimeLimit
from symlearn.records.results import Verdict
from symlearn.records.steps import Detail
from symlearn.render.latex import source
from symlearn.render.latex.pages import appendix, page
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.text import escaped
from symlearn.rules.rule import Rule


def latex(subject: api.RuleLike | Displayed, standalone: bool = False, **options: Unpack[api.Options]) -> str:
    """A result as a fragment, or as a whole document. A rule is derived and checked first, with the options."""
    if isinstance(subject, Rule | str | PathLike):
        sheet = _worked_out(subject, options)
    elif options:
        raise TypeError(f"a result is already worked out, so it takes no {', '.join(options)}")
    else:
        sheet = page(subject)
    fragment = source.fragment(sheet.blocks)
    return latex_document(fragment) if standalone else fragment


def latex_text(text: str) -> str:
    """LaTeX that prints the text as it was typed."""
    return escaped(text)


def latex_document(fragments: str | Iterable[str], title: str = "") -> str:
    """A document that holds the fragments, with the packages that they need. The title is plain text."""
    return source.document([fragments] if isinstance(fragments, str) else fragments, title)


def _worked_out(given: api.RuleLike, options: api.Options) -> Sheet:
    """Checks and derives a rule. The verdicts come first, since an invalid rule has no expected motion."""
    start = time.monotonic()
    rule = api.prepared(given, options)
    seconds = timeout_in(options)
    report = api.check(rule, detail=Detail.BRANCHES, timeout=seconds)
    if report["valid"].verdict == Verdict.REFUTED:
        return appendix(report, None)
    seconds_left = max(start + seconds - time.monotonic(), 0.001)  # a timeout must be positive
    try:
        return appendix(report, api.derive(rule, timeout=seconds_left))
    except TimeLimit as error:
        return appendix(report, None, f"The closed forms are missing ({error}).")
