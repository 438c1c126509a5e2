"""Puts a script to cvc5. No other module imports it, and this one runs only in a worker."""

import cvc5

# As with Z3, a query takes a moment or for ever by the method, so attempts take turns with these.
METHODS: tuple[dict[str, str], ...] = (
    {},
    {"nl-cov": "true", "nl-ext": "none"},
    {"nl-cov": "false", "nl-ext": "full", "nl-ext-tplanes": "true"},
)


def answer(script: str, seconds: float, attempt: int = 0) -> str:
    """Returns sat, unsat or unknown. cvc5 often overruns its time limit, so the caller needs one of its own."""
    solver = cvc5.Solver(cvc5.TermManager())
    milliseconds = max(1, int(seconds * 800))  # four fifths of the time, to leave room for an overrun
    solver.setOption("tlimit-per", str(milliseconds))
    for option, value in METHODS[attempt % len(METHODS)].items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "script")
    printed = ""
    command = parser.nextCommand()
    while not command.isNull():
        printed += command.invoke(solver, parser.getSymbolManager())
        command = parser.nextCommand()
    return printed.strip() if printed.strip() in ("sat", "unsat") else "unknown"
