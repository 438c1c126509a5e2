"""Guesses a short description of a set, from the signs that some polynomials have at spots inside and outside it.

A *box* allows each polynomial some signs. With the signs (+, +) and (+, 0) inside, and (−, +) outside, one box is
enough: it asks the first polynomial to be positive, and nothing of the second.

Signs are kept as bits, three for each polynomial, so a spot lies in a box just if it has no bit that the box lacks.
"""

from collections.abc import Sequence

from symlearn.kernel.terms import ANY, Signs

Box = dict[int, Signs]  # by the place of the polynomial; one that may have any sign is left out
EVERY_SIGN = 0b111


def cover(inside: Sequence[Sequence[int]], outside: Sequence[Sequence[int]]) -> list[Box]:
    """A few boxes that hold each spot inside and none outside. Earlier polynomials are used before later ones."""
    if not inside:
        return []
    count = len(inside[0])
    # Spots that lie on few edges come first, so that the large pieces are found before their edges are.
    wanted = list(dict.fromkeys(map(_bits, sorted(inside, key=lambda signs: signs.count(0)))))
    barred = set(map(_bits, outside))
    boxes: list[int] = []
    while left := _not_in(boxes, wanted):
        boxes.append(_grown(left[0], [*left, *wanted], barred, count))
    for box in reversed(boxes.copy()):
        others = [other for other in boxes if other != box]
        if not _not_in(others, wanted):
            boxes = others
    return [_as_signs(box, count) for box in boxes]


def _grown(box: int, wanted: Sequence[int], barred: set[int], count: int) -> int:
    """Takes in each wanted spot that it can, and then drops each polynomial that it can, the last first."""
    every_sign_of_one = [EVERY_SIGN << (3 * place) for place in reversed(range(count))]
    for more in (*wanted, *every_sign_of_one):
        larger = box | more
        if larger != box and all(spot & ~larger for spot in barred):
            box = larger
    return box


def _not_in(boxes: Sequence[int], spots: Sequence[int]) -> list[int]:
    return [spot for spot in spots if all(spot & ~box for box in boxes)]


def _bit(place: int, sign: int) -> int:
    return 1 << (3 * place + sign + 1)


def _bits(signs: Sequence[int]) -> int:
    return sum(_bit(place, sign) for place, sign in enumerate(signs))


def _as_signs(box: int, count: int) -> Box:
    allowed = {place: frozenset(sign for sign in ANY if box & _bit(place, sign)) for place in range(count)}
    return {place: signs for place, signs in allowed.items() if signs != ANY}
