"""How time and memory grow with the number of actions and the size of a matrix, and the memory of a whole check."""

import itertools
import random
from fractions import Fraction
from typing import NamedTuple

import symlearn as sl
from benchmarks.measuring import isolated, own_peak_megabytes, progress, timed
from benchmarks.settings import Settings
from benchmarks.tables import Section, Target, duration, table


class Cost(NamedTuple):
    """What one check of all a rule's properties takes, with a warm worker."""

    seconds: float
    megabytes: float
    all_proved: bool  # and the rule does not fix its number of actions

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:.0f} MB"


class Growth(NamedTuple):
    rule: str
    few: Cost  # at 3 actions
    many: Cost  # at 1,000


def cost(name: str, size: int | None, repeats: int) -> Cost:
    sl.check("cross", "valid")  # starts the worker
    seconds, report = timed(lambda: sl.check(name, actions=size), repeats)
    all_proved = not report.rule.actions and all(result.verdict == "proved" for result in report.values())
    return Cost(seconds, own_peak_megabytes(), all_proved)


def _growth_target(growths: list[Growth]) -> Target:
    what, target = "1,000 actions against 3, for a rule proved for every n", "at most 2× in time and memory"
    if not growths:
        return Target(what, target, measured="no case", met=None)
    time = max(growth.many.seconds / growth.few.seconds for growth in growths)
    memory = max(growth.many.megabytes / growth.few.megabytes for growth in growths)
    measured = f"at worst {time:.2f}× and {memory:.2f}×, on {len(growths)} rules"
    return Target(what, target, measured, met=max(time, memory) <= 2)


def _memory_target(megabytes: dict[str, float]) -> Target:
    largest = max(megabytes, key=lambda name: megabytes[name])
    return Target(
        what="peak memory of a catalogue check, with its worker",
        target="under 300 MB",
        measured=f"{megabytes[largest]:.0f} MB ({largest})",
        met=megabytes[largest] < 300,
    )


def actions_and_memory(settings: Settings) -> Section:
    megabytes, growths = {}, []
    for name in settings.rules:
        progress(f"memory and scaling of {name}")
        every_n = isolated(cost, name, size=None, repeats=1)
        megabytes[name] = every_n.megabytes
        if every_n.all_proved:
            few = isolated(cost, name, size=3, repeats=5)
            many = isolated(cost, name, size=1000, repeats=5)
            growths.append(Growth(name, few, many))
    tables = [table(["rule", "3 actions", "1,000 actions"], growths)] if growths else []
    return Section([_growth_target(growths), _memory_target(megabytes)], tables)


def slopes(size: int) -> list[list[Fraction]]:
    """A random B that is unbiased at the uniform state. Some entries are negative, so only elimination settles it."""
    draw = random.Random(size)
    rows = [[Fraction(0)] * size for _ in range(size)]
    for a, b in itertools.combinations(range(size), 2):
        partners = a % 2 == 0 and b == a + 1  # each action has one negative entry, with its partner
        hundredths = -1 if partners else draw.randint(10, 50)
        rows[a][b] = rows[b][a] = Fraction(hundredths, 100)
    for a, row in enumerate(rows):
        row[a] = sum(row, Fraction(0)) / (size - 1)  # condition (4) of Börgers, Morales and Sarin
    return rows


def matrix_rule(size: int) -> str:
    """The text of a rule file with those slopes as a literal matrix."""
    rows = [[str(entry) for entry in row] for row in slopes(size)]
    return f'kind = "learning"\nsigma = {[f"1/{size}"] * size}\nB = {rows}\n'


def _elimination_seconds(size: int) -> float:
    """FLINT's time on the Laplacian of those slopes, in whole numbers, less its last row and column."""
    from flint import fmpz_mat

    laplacian = []
    for a, row in enumerate(slopes(size)[:-1]):
        entries = [-int(100 * slope) for slope in row]
        entries[a] = -sum(entry for b, entry in enumerate(entries) if b != a)
        laplacian.append(entries[:-1])
    return timed(fmpz_mat(laplacian).fflu, repeats=5).seconds


class MatrixCost(NamedTuple):
    seconds: float
    verdict: str
    elimination_seconds: float  # of FLINT alone


def _matrix_cost(size: int) -> MatrixCost:
    text, claim = matrix_rule(size), "absolutely_expedient"
    sl.check("similar")  # starts the worker, on a small matrix
    seconds, report = timed(lambda: sl.check(sl.loads(text), claim, advice=False, timeout=60), repeats=3)
    return MatrixCost(seconds, report[claim].verdict.value, _elimination_seconds(size))


def matrices(settings: Settings) -> Section:
    few, many = settings.matrices
    progress(f"literal matrices of {few} and {many} actions")
    small, large = isolated(_matrix_cost, few), isolated(_matrix_cost, many)
    growth = large.seconds / small.seconds
    needed = large.elimination_seconds / small.elimination_seconds
    measured = (
        f"{duration(small.seconds)} ({small.verdict}) to {duration(large.seconds)} ({large.verdict}), {growth:,.0f}×; "
        f"FLINT's elimination alone {duration(small.elimination_seconds)} to {duration(large.elimination_seconds)}, "
        f"{needed:,.0f}×"
    )
    target = Target(
        what=f"literal matrices, {few} × {few} to {many} × {many}",
        target="grows no faster than exact elimination",
        measured=measured,
        met=small.verdict == large.verdict == "proved" and growth <= needed,
    )
    return Section([target])
