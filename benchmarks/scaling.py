"""How time and memory grow with the number of actions, the number of parameters, and the size of a matrix."""

from functools import partial
from typing import NamedTuple

import symlearn as sl
from benchmarks.generated import WITH_MANY_PARAMETERS, matrix_rule, slopes
from benchmarks.measuring import isolated, own_peak_megabytes, progress, timed
from benchmarks.settings import Settings
from benchmarks.tables import duration, figures, table

PARAMETERS = (3, 30, 100, 300)
PATIENT_SECONDS = 60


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


def actions_and_memory(settings: Settings) -> list[str]:
    megabytes, growths = {}, []
    for name in settings.rules:
        progress(f"memory and scaling of {name}")
        every_n = isolated(cost, name, size=None, repeats=1)
        megabytes[name] = every_n.megabytes
        if every_n.all_proved:
            few = isolated(cost, name, size=3, repeats=5)
            many = isolated(cost, name, size=1000, repeats=5)
            growths.append(Growth(name, few, many))
    largest = max(megabytes, key=megabytes.__getitem__)
    peak = {"the most memory that one check takes, with its worker": f"{megabytes[largest]:.0f} MB ({largest})"}
    return [table(["rule that is proved for every n", "3 actions", "1,000 actions"], growths), figures(peak)]


def _time_of_check(text: str, *claims: str, advice: bool) -> str:
    """How long a check takes with a warm worker, and whether it left anything unknown."""
    sl.check("similar")  # starts the worker
    call = partial(sl.check, sl.loads(text), claims, advice=advice, timeout=PATIENT_SECONDS)
    seconds, report = timed(call, repeats=3)
    is_decided = all(result.verdict != "unknown" for result in report.values())
    return duration(seconds) if is_decided else f"unknown after {duration(seconds)}"


def parameters(settings: Settings) -> list[str]:
    rows = []
    for name, written in WITH_MANY_PARAMETERS.items():
        progress(name)
        rows.append([name, *(isolated(_time_of_check, written(count), advice=True) for count in PARAMETERS)])
    return [table(["a full check of", *(f"{count} parameters" for count in PARAMETERS)], rows)]


def _elimination_seconds(size: int) -> float:
    """FLINT's time on the Laplacian of those slopes, in whole numbers, less its last row and column."""
    from flint import fmpz_mat

    laplacian = []
    for a, row in enumerate(slopes(size)[:-1]):
        entries = [-int(100 * slope) for slope in row]
        entries[a] = -sum(entry for b, entry in enumerate(entries) if b != a)
        laplacian.append(entries[:-1])
    return timed(fmpz_mat(laplacian).fflu, repeats=5).seconds


def matrices(settings: Settings) -> list[str]:
    rows = []
    for size in settings.matrices:
        progress(f"a literal matrix of {size} actions")
        ours = isolated(_time_of_check, matrix_rule(size), "absolutely_expedient", advice=False)
        rows.append([f"{size} × {size}", ours, duration(_elimination_seconds(size))])
    return [table(["literal matrix", "absolute expediency", "FLINT's elimination alone"], rows)]
