"""One solver on the script that comes on standard input, in a process of its own that can be measured and killed."""

import os
import resource
import sys
import time
from collections.abc import Callable

MEMORY_BYTES = 4 * 2**30  # as for symlearn's workers
WARM_UP = "(set-logic QF_NRA)(declare-const x Real)(assert (< (* x x) 0.0))(check-sat)"


def loaded(solver: str) -> Callable[[str], str]:
    """Imports a solver, and returns the function that gives its answer to an SMT-LIB script."""
    if solver == "cvc5":
        from symlearn.run.cvc5_job import answer

        return lambda script: answer(script, seconds=10**5)
    import z3

    def by_z3(script: str) -> str:
        solver = z3.SolverFor("QF_NRA")
        solver.from_string(script)
        return str(solver.check())

    return by_z3


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    solve = loaded(sys.argv[1])
    solve(WARM_UP)
    script = sys.stdin.read()
    print("ready", flush=True)
    start = time.perf_counter()
    answer = solve(script)
    os.write(1, f"{answer} {time.perf_counter() - start}\n".encode())  # in one piece, as it may be killed any time
    time.sleep(5)  # its memory is read while it lives


if __name__ == "__main__":
    main()
