"""Asks Z3 whether formulas can hold together. The kernel writes the query, and no other module imports Z3."""

from collections.abc import Sequence
from functools import lru_cache

from symlearn.kernel.terms import Term

RELATIONS = {-1: "<", 0: "=", 1: ">"}
STRATEGIES = {
    -1: ("simplify", "nlqsat"),
    0: ("simplify", "tseitin-cnf-core", "nlsat"),
    1: ("skip", "qfnra-nlsat"),
    2: ("skip", "smt"),
}


class Query:
    """SMT-LIB over the reals. Whatever is not polynomial arithmetic or logic is an unknown, so a point is a model."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self.reals: dict[Term, str] = {}
        self.truths: dict[Term, str] = {}
        self.assertions = [f"(assert {self.formula(formula)})" for formula in formulas]

    @property
    def script(self) -> str:
        declared = [f"(declare-const {name} Real)" for name in self.reals.values()]
        declared += [f"(declare-const {name} Bool)" for name in self.truths.values()]
        return "\n".join([*declared, *self.assertions])

    def formula(self, formula: Term) -> str:
        match formula.op:
            case "and" | "or":
                return _applied(formula.op, list(map(self.formula, formula.args)), str(formula.op == "and").lower())
            case "not":
                return f"(not {self.formula(formula.args[0])})"
            case "sign" if len(formula.value) == 2:
                (missing,) = RELATIONS.keys() - formula.value
                return f"(not ({RELATIONS[missing]} {self.term(formula.args[0])} 0.0))"
            case "sign":
                term = self.term(formula.args[0])
                return _applied("or", [f"({RELATIONS[sign]} {term} 0.0)" for sign in sorted(formula.value)], "false")
        return self.truths.setdefault(formula, f"b{len(self.truths)}")

    def term(self, term: Term) -> str:
        if term.rational is not None:
            top, bottom = term.rational.p, term.rational.q
            size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
            return f"(- {size})" if top < 0 else size
        if term.op in ("add", "mul"):
            return _applied("+" if term.op == "add" else "*", list(map(self.term, term.args)))
        if term.op == "power":
            return _applied("*", [self.term(term.args[0])] * term.value, "1.0")
        return self.reals.setdefault(term, f"v{len(self.reals)}")


def _applied(operator: str, parts: list[str], empty: str = "") -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else next(iter(parts), empty)


@lru_cache(maxsize=4096)
def solve(script: str, effort: int, strategy: int = 0) -> tuple[bool | None, dict[str, str]]:
    """Whether it can hold, or None if Z3 gives up; and a model, as SMT-LIB. Strategy −1 takes quantifiers.

    `effort` counts Z3's own steps, and each query has a new context, so the answer is the same in every run.
    """
    import z3  # it takes longer to load than most proofs take

    # One query takes a millisecond or for ever, by the order of its variables, so there are several strategies.
    tactic = z3.Then(*STRATEGIES.get(strategy, ("skip", "qfnra-nlsat")), ctx=(context := z3.Context()))
    if strategy not in STRATEGIES:
        tactic = z3.With(tactic, shuffle_vars=True, reorder=False, seed=strategy, ctx=context)
    solver = tactic.solver()
    solver.set("rlimit", effort)
    solver.from_string(script)
    try:
        result = solver.check()
    except z3.Z3Exception:  # out of memory, or a tactic that gave up
        return None, {}
    if result != z3.sat:
        return False if result == z3.unsat else None, {}
    model = solver.model()  # Z3 may add functions of its own to it, which are left out
    return True, {name.name(): model[name].sexpr() for name in model.decls() if name.arity() == 0}
