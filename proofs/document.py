"""The checks as a LaTeX document: the table, and then each claim's derivation."""

from collections.abc import Iterator, Sequence
from itertools import count

import symlearn as sl
from proofs.claims import Checked
from proofs.schlag.setting import ANY_RANGE
from proofs.steps import Identity, Outcome, Proof, Step
from proofs.table import summary

SHARES = (0.33, 0.1, 0.36, 0.16)  # of the line, for each column
UNNUMBERED = r"\newtheorem*{proposition}{Formula}"  # a numbered proposition would be taken for a paper's
NOTATION = (
    "R is the response of the rule under study: R(j, x, i) is the L of Börgers, Morales and Sarin, and"
    " R(i, x, j, y, k, z, r) is Schlag's F. His rate σ is written s. A function that a step does not define is"
    " unknown, and the step holds whatever its values are. Where a step is repeated for several n, the last is shown."
)


def _row(*cells: str) -> str:
    """Boxes side by side: unlike a tabular, a list of these breaks across pages."""
    boxes = (
        rf"\parbox[t]{{{share}\linewidth}}{{\raggedright {cell}\strut}}"
        for share, cell in zip(SHARES, cells, strict=True)
    )
    return r"\noindent" + r"\hfill".join(boxes) + r"\par\nobreak\smallskip\hrule\smallskip"


def _table(checks: Sequence[Checked]) -> Iterator[str]:
    yield r"\begingroup\footnotesize"
    yield _row(*(rf"\textbf{{{word}}}" for word in ("claim", "status", "scope", "method")))
    for checked in checks:
        claim = checked.claim
        name = r".\allowbreak{}".join(map(sl.latex_text, claim.id.split(".")))
        yield _row(
            rf"\textbf{{{name}}}\\{sl.latex_text(claim.statement)}",
            rf"{claim.status}\\{'ok' if checked.ok else 'FAILED'}",
            sl.latex_text(claim.scope),
            sl.latex_text(claim.method),
        )
    yield r"\endgroup"
    yield _paragraph("", summary(checks))


def _paragraph(lead: str, text: str) -> str:
    opening = rf"\textbf{{{sl.latex_text(lead)}}} " if lead else ""
    return rf"\par\smallskip\noindent {opening}{sl.latex_text(text)}\par"


def _rule_of(step: Step) -> sl.Rule | None:
    """The particular rule that a step is about, if there is one."""
    if isinstance(step, Identity):
        return None
    rule = step.setting.rule if isinstance(step, Proof) else step.rule
    if rule is ANY_RANGE:  # it only lends its payoff range to a step about an unknown rule
        return None
    return sl.load(rule) if isinstance(rule, str) else rule


def _step(label: str, step: Step, outcome: Outcome) -> Iterator[str]:
    yield _paragraph(f"Step {label}.", f"{step.title}.")
    if rule := _rule_of(step):
        yield _paragraph("", f"The rule is “{rule.name}”.")
    if isinstance(step, Identity):
        yield rf"\[{step.latex}\]"
    if outcome.evidence is not None:
        yield sl.latex(outcome.evidence)
    if not outcome.ok or outcome.evidence is None:
        yield _paragraph("Outcome." if outcome.ok else "FAILED.", f"{outcome.summary}.")


def _derivations(checks: Sequence[Checked]) -> Iterator[str]:
    """Each claim with its steps. A step is written out under the first claim that uses it, and cited afterwards."""
    labels: dict[Step, str] = {}
    for number, checked in enumerate(checks, 1):
        claim = checked.claim
        step_numbers = count(1)
        yield rf"\subsection*{{\raggedright {number}\quad {sl.latex_text(claim.id)}}}"
        yield _paragraph(f"{claim.status.capitalize()}:", f"{claim.statement}. {claim.correction}")
        yield _paragraph("Scope:", claim.scope)
        for heading, steps in (("Against the printed text", claim.against), ("Proof", claim.proof)):
            if claim.against and steps:
                yield rf"\subsubsection*{{{heading}}}"
            if earlier := [labels[step] for step in steps if step in labels]:
                yield _paragraph("Steps from above:", f"{', '.join(earlier)}.")
            for step in steps:
                if step not in labels:
                    labels[step] = f"{number}.{next(step_numbers)}"
                    yield from _step(labels[step], step, checked.outcomes[step])


def _rules(checks: Sequence[Checked]) -> Iterator[str]:
    """The file of each rule that a step is about."""
    used = [_rule_of(step) for checked in checks for step in checked.outcomes]
    rules = {rule.name: rule for rule in used if rule}
    for name, rule in rules.items():
        yield rf"\subsection*{{\raggedright {sl.latex_text(name)}}}"
        lines = (rf"\noindent\hangindent=2em {sl.latex_text(line)}\par" for line in sl.dumps(rule).splitlines() if line)
        yield from (r"\begingroup\small\ttfamily\raggedright", *lines, r"\endgroup")


def written(checks: Sequence[Checked]) -> str:
    """The whole document, ready for pdflatex."""
    rules = list(_rules(checks))
    parts = [UNNUMBERED, *_table(checks), r"\section*{Derivations}", _paragraph("", NOTATION), *_derivations(checks)]
    if rules:
        parts += [r"\section*{The rules}", *rules]
    return sl.latex_document(parts, "The results of Schlag (1996) and of Börgers, Morales and Sarin (2001)")
