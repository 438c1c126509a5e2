"""How time and memory grow with the number of actions and the size of a matrix, and the memory of a whole check."""

import itertools
import random
from fractions import Fraction

import symlearn as sl
from benchmarks.measuring import isolated, own_peak_megabytes, progress, timed
from benchmarks.settings import Settings
from benchmarks.tables import Section, Target, duration, table


def cost(name: str, size: int | None, repeats: int) -> tuple[float, float, bool]:
    """Seconds with a warm worker, peak megabytes, and whether the rule is proved outright for every n."""
    sl.check("cross", "valid")
    seconds, report = timed(lambda: sl.check(name, actions=size), repeats)
    everywhere = not report.rule.actions and all(result.verdict == "proved" for result in report.values())
    return seconds, own_peak_megabytes(), everywhere


def actions_and_memory(settings: Settings) -> Section:
    whole, ratios, rows = {}, [], []
    for name in settings.rules:
        progress(f"memory and scaling of {name}")
        _, whole[name], everywhere = isolated(cost, name, None, 1)
        if everywhere:
            few, many = (isolated(cost, name, size, 5) for size in (3, 1000))
            ratios.append((many[0] / few[0], many[1] / few[1]))
            rows.append([name, *(f"{duration(seconds)}, {peak:.0f} MB" for seconds, peak, _ in (few, many))])
    time, memory = (max((pair[side] for pair in ratios), default=0) for side in (0, 1))
    largest = max(whole, key=whole.__getitem__)
    targets = [
        Target(
            "1,000 actions against 3, for a rule proved for every n",
            "at most 2× in time and memory",
            f"at worst {time:.2f}× and {memory:.2f}×, on {len(ratios)} rules" if ratios else "no case",
            max(time, memory) <= 2 if ratios else None,
        ),
        Target(
            "peak memory of a catalogue check, with its worker",
            "under 300 MB",
            f"{whole[largest]:.0f} MB ({largest})",
            whole[largest] < 300,
        ),
    ]
    return Section(targets, [table(["rule", "3 actions", "1,000 actions"], rows)] * bool(rows))


def slopes(size: int) -> list[list[Fraction]]:
    """A random B that is unbiased at the uniform state. Some entries are negative, so only elimination settles it."""
    draw, rows = random.Random(size), [[Fraction(0)] * size for _ in range(size)]
    for a, b in itertools.combinations(range(size), 2):
        rows[a][b] = rows[b][a] = Fraction(-1 if b == a + 1 and a % 2 == 0 else draw.randint(10, 50), 100)
    for a, row in enumerate(rows):
        row[a] = sum(row, Fraction(0)) / (size - 1)
    return rows


def matrix_rule(size: int) -> str:
    rows = [[str(entry) for entry in row] for row in slopes(size)]
    return f'kind = "learning"\nsigma = {[f"1/{size}"] * size}\nB = {rows}\n'


def _elimination_seconds(size: int) -> float:
    from flint import fmpz_mat

    weights = [[int(100 * entry) * (a != b) for b, entry in enumerate(row)] for a, row in enumerate(slopes(size))]
    laplacian = [[sum(row) if a == b else -row[b] for b in range(size - 1)] for a, row in enumerate(weights[:-1])]
    return timed(fmpz_mat(laplacian).fflu, repeats=5)[0]


def _matrix_cost(size: int) -> tuple[float, str, float]:
    text, claim = matrix_rule(size), "absolutely_expedient"
    sl.check("similar")
    seconds, report = timed(lambda: sl.check(sl.loads(text), claim, advice=False, timeout=60), repeats=3)
    return seconds, report[claim].verdict.value, _elimination_seconds(size)


def matrices(settings: Settings) -> Section:
    small, large = settings.matrices
    progress(f"literal matrices of {small} and {large} actions")
    (first, verdict, first_alone), (last, last_verdict, last_alone) = (
        isolated(_matrix_cost, n) for n in (small, large)
    )
    growth, needed = last / first, last_alone / first_alone
    measured = (
        f"{duration(first)} ({verdict}) to {duration(last)} ({last_verdict}), {growth:,.0f}×; "
        f"FLINT's elimination alone {duration(first_alone)} to {duration(last_alone)}, {needed:,.0f}×"
    )
    what, met = f"literal matrices, {small} × {small} to {large} × {large}", verdict == last_verdict == "proved"
    return Section([Target(what, "grows no faster than exact elimination", measured, met and growth <= needed)])
