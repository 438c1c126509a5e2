"""Rules and results as LaTeX, for a paper's appendix."""

from __future__ import annotations

import time
from collections.abc import Iterable
from os import PathLike
from typing import Unpack

from symlearn import api
from symlearn.api.options import deadline_in
from symlearn.api.region_evidence import Remaining, evidence, sufficiency
from symlearn.display import Displayed
from symlearn.errors import TimeLimit
from symlearn.records.regions import JointRegion, Region
from symlearn.records.results import Verdict
from symlearn.records.steps import Detail
from symlearn.render.latex import source
from symlearn.render.latex.pages import appendix, joint_region_page, page, region_page
from symlearn.render.latex.sheet import Layout, Sheet
from symlearn.render.latex.text import escaped
from symlearn.rules.rule import Rule


def latex(
    subject: api.RuleLike | Displayed, standalone: bool = False, *, full: bool = False, **options: Unpack[api.Options]
) -> str:
    """A result as a fragment, or as a whole document. A rule is derived and checked first, with the options.

    A region gets its proofs here, within the timeout. With `full`, routine cases and proofs are written out too.
    """
    layout = Layout(full, source.LINE) if standalone else Layout(full)
    if isinstance(subject, Rule | str | PathLike):
        sheet = _worked_out(subject, options, layout)
    elif isinstance(subject, Region) and options.keys() <= {"timeout"}:
        sheet = region_page(subject, layout, evidence(subject, _clock(options)))
    elif isinstance(subject, JointRegion) and options.keys() <= {"timeout"}:
        sheet = joint_region_page(subject, layout, sufficiency(subject, _clock(options)))
    elif options:
        raise TypeError(f"a result is already worked out, so it takes no {', '.join(options)}")
    else:
        sheet = page(subject, layout)
    fragment = source.fragment(sheet.blocks)
    return latex_document(fragment) if standalone else fragment


def latex_text(text: str) -> str:
    """LaTeX that prints the text as it was typed."""
    return escaped(text)


def latex_document(fragments: str | Iterable[str], title: str = "") -> str:
    """A document that holds the fragments, with the packages that they need. The title is plain text."""
    return source.document([fragments] if isinstance(fragments, str) else fragments, title)


def _clock(options: api.Options) -> Remaining:
    """Starts the timeout, and gives what is left of it. That must be positive."""
    end = deadline_in(options)
    return lambda: max(end - time.monotonic(), 0.001)


def _worked_out(given: api.RuleLike, options: api.Options, layout: Layout) -> Sheet:
    """Checks and derives a rule. The verdicts come first, since an invalid rule has no expected motion."""
    remaining = _clock(options)
    rule = api.prepared(given, options)
    report = api.check(rule, detail=Detail.BRANCHES, advice=layout.full, timeout=remaining())
    if report["valid"].verdict == Verdict.REFUTED:
        if not layout.full:  # the only advice on a plain page is the assumption that would make the rule valid
            report = api.check(rule, detail=Detail.BRANCHES, timeout=remaining())
        return appendix(report, None, layout=layout)
    try:
        return appendix(report, api.derive(rule, timeout=remaining()), layout=layout)
    except TimeLimit as error:
        return appendix(report, None, f"The closed forms are missing ({error}).", layout)
