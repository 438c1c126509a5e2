"""The irrational numbers of a case as decimals, to enough places that each sign follows from them by pencil.

The reader's sums are done here too, on intervals: each decimal stands for all the numbers that are within one unit of
its last place. Places are added until every such interval is clear of 0. Floats only put the means in order.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache

from flint import arb, ctx, fmpq

from symlearn.core.exact import read_number
from symlearn.core.reals import Real, Unsure, ball
from symlearn.errors import InputError
from symlearn.language import printer
from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.records.cases import Evaluation, Figure, Outcome

Read = Callable[[str], arb]  # from the text of an exact number to what the page tells the reader of it
Quantities = Callable[[Read], Iterable[arb]]

_PLACES = range(4, 19)
_LARGEST = 10**9  # with more digits than this has before the point, a decimal is too long
_BITS = 256
_MARGIN = 3  # times its possible error, that a quantity must be clear of 0


class Decimals:
    """Those of one case. `places` is 0 if it has no irrational number, or if no decimals of a fair length will do."""

    def __init__(self, texts: Iterable[str], quantities: Quantities) -> None:
        """`texts` are the exact numbers that the page shows, and `quantities` those whose signs matter."""
        self.places = 0
        self._true = cache(_enclosed)
        try:
            self._irrational = [text for text in dict.fromkeys(texts) if _is_irrational(text)]
            if self._irrational:
                self.places = next((places for places in _PLACES if self._are_enough(places, quantities)), 0)
        except (InputError, Unsure):  # a number that is too long to read back
            self._irrational = []

    def __getitem__(self, text: str) -> Node | None:
        """The decimal of an irrational number."""
        return self._decimal(text) if self.places and text in self._irrational else None

    def of_parts(self) -> list[tuple[Node, Node]]:
        """Each exponential, logarithm or root in the numbers, which a reader would look up, with its decimal."""
        parts = (part for text in self._irrational if self.places for part in parse(text).walk())
        texts = {part: printer.text(part) for part in parts if part.op in ("call", "pow", "root")}
        return [
            (part, self._decimal(text))
            for part, text in texts.items()
            if _is_irrational(text) and abs(self._true(text)) < _LARGEST
        ]

    def _decimal(self, text: str) -> Node:
        return Node("decimal", value=Decimal(f"{self._units(text, self.places)}e-{self.places}"))

    def _units(self, text: str, places: int) -> int:
        """The number in units of the last place, rounded."""
        with ctx.workprec(_BITS):
            return int((self._true(text).mid().fmpq() * 10**places + fmpq(1, 2)).floor())

    def _are_enough(self, places: int, quantities: Quantities) -> bool:
        def read(text: str) -> arb:
            if text not in self._irrational:
                return self._true(text)
            return arb(self._units(text, places), 1) / 10**places

        with ctx.workprec(_BITS):
            if not all(abs(self._true(t)) < _LARGEST and read(t).contains(self._true(t)) for t in self._irrational):
                return False
            pairs = zip(quantities(self._true), quantities(read), strict=True)
            # What is exactly 0, no decimals can show to be so.
            return all(true.contains(0) or abs(worked.mid()) > _MARGIN * worked.rad() for true, worked in pairs)


def _enclosed(text: str) -> arb:
    return ball(read_number(text, "case"), _BITS)


def _is_irrational(text: str) -> bool:
    """Whether the number is not known to be rational."""
    return not text.lstrip("-").replace("/", "").isdigit() and isinstance(read_number(text, "case"), Real)


def for_a_difference(first: str, second: str) -> Decimals:
    """Decimals that show which of two numbers is the larger."""
    return Decimals([first, second], lambda read: [read(first) - read(second)])


def for_a_case(found: Evaluation) -> Decimals:
    figures = [*found.shares, *found.means, *found.f, *found.response, *itertools.chain(*found.next_state.values())]
    figures += [figure for outcome in found.outcomes for figure in (outcome.chance, *outcome.response)]
    figures += [gain for gain in (found.gain, found.rival_gain) if gain]
    return Decimals((figure.exact for figure in figures), lambda read: _deciding(found, read))


def _deciding(found: Evaluation, read: Read) -> Iterator[arb]:
    """The quantities on whose signs a counterexample may rest, each worked out as the page does it."""

    def each(figures: Sequence[Figure]) -> list[arb]:
        return [read(figure.exact) for figure in figures]

    f, response = each(found.f), each(found.response)
    yield from (*f, *response, *(1 - chance for chance in response), sum(response, arb(-1)))
    yield from each([*itertools.chain(*found.next_state.values())])
    in_order = each(sorted(found.means, key=lambda mean: mean.decimal))
    yield from (higher - lower for lower, higher in itertools.pairwise(in_order))
    if found.outcomes:
        chances = each([outcome.chance for outcome in found.outcomes])
        responses = [each(outcome.response) for outcome in found.outcomes]
        for k, share in enumerate(each(found.shares)):
            inflow = sum((chance * row[k] for chance, row in zip(chances, responses, strict=True)), arb(0))
            if found.observes.means:  # the responses are rates, and what leaves is the share times its own
                own = (row for row, seen in zip(responses, found.outcomes, strict=True) if _plays(seen, k))
                yield inflow - share * sum(itertools.chain(*own), arb(0))
            else:
                yield inflow - share
    if found.gain:
        gain = read(found.gain.exact)
        yield gain
        yield sum((change * mean for change, mean in zip(f, each(found.means), strict=True)), arb(0))
        if found.rival_gain:
            yield gain - read(found.rival_gain.exact)


def _plays(outcome: Outcome, place: int) -> bool:
    return outcome.observation[0][0] == place + 1
