"""The line that an author puts in an identity between sums, after which like terms cancel at sight.

Σ_{k ≠ j} σₖ (1 − a σₖ (1 − σₖ))    becomes    (1 − σⱼ) − a Σ_{k ≠ j} σₖ² (1 − σₖ)
"""

from __future__ import annotations

from symlearn.language import build
from symlearn.language.repeats import joined
from symlearn.language.syntax import Node
from symlearn.prover.reporting.explaining.algebra import left_out, without_factor
from symlearn.prover.reporting.explaining.letters import reads
from symlearn.prover.reporting.explaining.rewriting import shortest
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.signs import Reader

MOST_TERMS = 6  # that one product is multiplied out to


def term_by_term(reader: Reader, total: Node) -> Node:
    """The formula as terms that are each a product, with nothing under a Σ that could stand before it."""
    terms = total.args if total.op == "add" else [total]
    return joined(build.add(*(shortest(reader, each) for term in terms for each in _terms(reader, term))))


def _terms(reader: Reader, product: Node) -> list[Node]:
    """Multiplies out each factor that holds a sum over the actions."""
    for place, factor in enumerate(build.factors(product).above):
        if factor.op == "sum" and not left_out(factor)[1]:
            parts = _split(reader, factor)
        elif factor.op == "add" and any(part.op == "sum" for part in factor.walk()):
            parts = [each for term in factor.args for each in _terms(reader, term)]
        else:
            continue
        rest = without_factor(product, place)
        return [build.mul(rest, part) for part in parts] if len(parts) <= MOST_TERMS else [product]
    return [product]


def _split(reader: Reader, loop: Node) -> list[Node]:
    """One sum for each term of the body, which is first simplified in case it only seems to read the loop's letter."""
    body, test = loop.args
    if any(part.op == "sum" for part in body.walk()):
        body = shortest(reader, body)
    return [settled(reader.situation, loop.with_args([term, test])) for term in _separable(body, loop.value)]


def _separable(body: Node, letter: str) -> list[Node]:
    """Terms that add up to the body. A bracket is opened if it mixes the letter with other things."""
    for place, factor in enumerate(build.factors(body).above):
        if factor.op == "add" and reads(factor, letter) and not _is_only_of(factor, letter):
            rest = without_factor(body, place)
            terms = [each for term in factor.args for each in _separable(build.mul(rest, term), letter)]
            return terms if len(terms) <= MOST_TERMS else [body]
    return [body]


def _is_only_of(bracket: Node, letter: str) -> bool:
    return all(part.value == letter for part in bracket.walk() if part.op == "name")
