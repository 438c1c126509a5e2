"""The index of an export, which says how its scripts combine into proofs."""

from collections.abc import Iterator

from symlearn.records.results import Comparison, Report
from symlearn.records.steps import Step
from symlearn.render.plain import plain, safe
from symlearn.render.wording import label
from symlearn.second_opinion.proofs import Answer, Proofs

PREAMBLE = """
How the scripts combine

  A property is proved by the results that it cites and the obligations that it lists.
  An obligation holds if every one of its scripts is unsat. Any solver for QF_NRA will do: cvc5 01-001.smt2

  The scripts are drawn from the steps of the kernel's proof. Each is of one of three kinds:
    - it denies some identities, each between a term and what the kernel took it to be, over a common denominator;
    - it denies that some sums, products and quotients have the signs that the kernel drew from those of their parts;
    - it is a query that the kernel put to Z3, exactly as the kernel wrote it.
  Whatever is not arithmetic, such as a sum over the actions or an exp, is an unknown real.

What the scripts take on trust

  - The results marked `cites` below, which reduce a property to its obligations.
  - The kernel's reading of the rule, its assumptions and its obligations as formulas.
  - The kernel's other steps: logic, cases, substitution, its laws of sums, maxima, expectations, exp, log and roots,
    and exact arithmetic on plain numbers. They give each script its premises, and put the scripts together.
    `symlearn check --certificate` saves every step, and `symlearn verify` replays them.

  A refutation has no script: its counterexample is replayed exactly, and `symlearn evaluate` does so again.
"""


def index_section(answer: Answer, proofs: Proofs, prefix: str) -> list[str]:
    """The lines on one answer: its claims with what each rests on, and then its obligations with their scripts."""
    lines = ["", f"{_subject(answer)} · {answer.scope}", "", *_claims(proofs)]
    for step, number in proofs.obligations.items():
        lines += ["", f"  Obligation {number}: {step.title}"]
        lines += [f"    {line}" for line in _statement(step)]
        lines.append(f"    scripts: {_span([prefix + name for name in proofs.scripts(step)])}")
    return [safe(line) for line in lines]


def _subject(answer: Answer) -> str:
    if isinstance(answer, Comparison):
        return f"{answer.first.name} against {answer.second.name}"
    if isinstance(answer, Report):
        return answer.rule.name
    return "A claim"


def _claims(proofs: Proofs) -> Iterator[str]:
    for claim, result in proofs.results.items():
        yield f"  {label(claim)}: {label(result.verdict)}"
        if claim not in proofs.proved:
            continue
        for step in result.steps:
            use = f"obligation {proofs.obligations[step]}" if step.method else "cites"
            notes = "".join(f" ({note})" for note in (step.sizes, step.theorem) if note)
            yield f"    {use}: {step.title}{notes}"


def _statement(step: Step) -> Iterator[str]:
    if step.actions:
        yield f"for all actions {', '.join(step.actions)}"
    if step.payoffs:
        yield f"for all payoffs {', '.join(step.payoffs)}"
    if step.given:
        yield f"given {plain(step.given)}"
    if step.claim:
        yield f"claim: {plain(step.claim)}"
    for head, body in step.notation:
        yield f"where {plain(head)} = {plain(body)}"
    yield f"settled by {step.method}; checked: {step.checked}"


def _span(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
