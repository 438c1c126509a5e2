"""Asks HiGHS, in floating point, which vectors a vanishing combination needs. Its answer only guides the search."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from flint import fmpq

from symlearn.search.arithmetic.conditions import Exponents

MAX_ITERATIONS = 5000


def likely_support(
    vectors: Sequence[Mapping[Exponents, fmpq]], wanted: Sequence[bool], spend: Callable[[int], None]
) -> list[int]:
    """The places of the vectors in a combination that is 0, or an empty list if HiGHS finds none.

    Its weights are not negative, and those of the wanted vectors add up to 1.
    """
    import highspy

    rows: dict[Exponents, int] = {}  # row 0 adds up the wanted weights
    # The matrix has a column for each vector, in compressed form: where each column starts, and each entry's row.
    starts, places, entries = [0], [], []
    for vector, is_wanted in zip(vectors, wanted, strict=True):
        largest = max(map(abs, vector.values()))
        places += [rows.setdefault(powers, len(rows) + 1) for powers in vector]
        entries += [float(value / largest) for value in vector.values()]
        if is_wanted:
            places.append(0)
            entries.append(1.0)
        starts.append(len(places))

    programme, totals = highspy.HighsLp(), [1.0] + [0.0] * len(rows)
    programme.num_col_, programme.num_row_ = len(vectors), len(totals)
    programme.col_cost_ = [1.0] * len(vectors)
    programme.col_lower_, programme.col_upper_ = [0.0] * len(vectors), [highspy.kHighsInf] * len(vectors)
    programme.row_lower_ = programme.row_upper_ = totals
    programme.a_matrix_.start_, programme.a_matrix_.index_, programme.a_matrix_.value_ = starts, places, entries

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("solver", "simplex")
    highs.setOptionValue("threads", 1)
    highs.setOptionValue("simplex_iteration_limit", MAX_ITERATIONS)
    highs.passModel(programme)
    highs.run()
    spend(max(highs.getInfo().simplex_iteration_count, 0) * len(entries) // 200)
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [index for index, weight in enumerate(highs.getSolution().col_value) if weight > 0]
