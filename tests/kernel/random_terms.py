"""Random terms of every kind, with numbers where formulas belong and formulas where numbers do."""

from symlearn.kernel.terms import ACTIONS, SIZE, Term, compare, number, variable
from tests.kernel.meaning import VALUES, Imprecise, Point

VARIABLES = tuple(map(variable, ("a", "b", "#")))  # the last is the name that a law tries first for a new variable
RELATIONS = ("<", "<=", "==", "!=", ">=", ">")
NUMBERS = ("add", "mul", "power", "inverse", "if", "larger", "named", "entry", "sum", "max")
IRRATIONALS = ("exp", "log", "root", "algebraic")
FORMULAS = ("sign", "compare", "compare", "whole", "and", "or", "not", "all", "any", "definite")


class Terms:
    """`loops` counts the loops around a term, whose variables it may read."""

    def __init__(self, random, unknowns=True):
        self.random, self.unknowns = random, unknowns
        self.numbers = (*NUMBERS, *IRRATIONALS, *(("apply", "apply", "witness") if unknowns else ()))
        self.formulas = (*FORMULAS, *(("pays",) if unknowns else ()))

    def variable(self):
        return self.random.choice(VARIABLES)

    def leaf(self, loops=0):
        if loops and self.random.random() < 0.6:
            return Term("bound", (), self.random.randrange(loops))
        if self.unknowns and self.random.random() < 0.5:
            return self.variable()
        return SIZE if self.random.random() < 0.1 else number(self.random.choice(VALUES))

    def term(self, depth=2, loops=0):
        if depth <= 0 or self.random.random() < 0.3:
            return self.leaf(loops)
        return self.of(self.random.choice(self.numbers if self.random.random() < 0.9 else self.formulas), depth, loops)

    def formula(self, depth=2, loops=0):
        if self.random.random() < 0.1:
            return self.term(depth - 1, loops)
        return self.of(self.random.choice(self.formulas) if depth > 0 else "compare", depth, loops)

    def among(self, loops=0):
        """Sometimes empty, and sometimes depending on the variable of a loop further out."""
        if not self.unknowns or self.random.random() < 0.4:
            return ACTIONS
        if self.random.random() < 0.3:
            return Term("draws", (self.leaf(loops),))
        left_out = [(self.leaf(loops),), (number(1), number(2)), (number(1), self.leaf(loops))]
        return Term("actions", self.random.choice(left_out))

    def of(self, op, depth=2, loops=0):
        random = self.random

        def terms(count, inner=0):
            return tuple(self.term(depth - 1, loops + inner) for _ in range(count))

        def formulas(count, inner=0):
            return tuple(self.formula(depth - 1, loops + inner) for _ in range(count))

        match op:
            case "add" | "mul":
                return Term(op, terms(random.choice((0, 1, 2, 2, 2, 3))))
            case "and" | "or":
                return Term(op, formulas(random.choice((0, 1, 2, 2, 3))))
            case "not":
                return Term(op, formulas(1))
            case "apply":
                return Term(op, terms(random.randint(1, 2)), "f")
            case "power" | "root":
                return Term(op, terms(1), random.randint(0 if op == "power" else 2, 3))
            case "algebraic":
                return Term(op, (), (random.choice(((-2, 0, 1), (0, -3, 0, 1), (0, 0, -1, 1))), random.randint(0, 1)))
            case "sign":
                return Term(op, terms(1), frozenset(random.sample((-1, 0, 1), random.randint(0, 3))))
            case "compare":
                return compare(*terms(1), random.choice(RELATIONS), *terms(1))
            case "if":
                return Term(op, (*formulas(1), *terms(2)))
            case "entry":
                return Term(op, (*terms(1), Term("list", terms(random.randint(0, 3)))))
            case "sum":
                return Term(op, (self.among(loops), *terms(1, 1)))
            case "max":
                return Term(op, (self.among(loops), *terms(1, 1), *formulas(1, 1)))
            case "all" | "any":
                return Term(op, (self.among(loops), *formulas(1, 1)))
            case "witness":
                return Term(op, (self.of("any", depth, loops),))
            case "definite":
                return Term(op, (Term("sum", (ACTIONS, Term("sum", (ACTIONS, *terms(1, 2))))),), random.random() < 0.5)
        return Term(op, terms(2 if op in ("larger", "pays") else 1))


def points(count):
    return [Point(2 + seed % 3, seed) for seed in range(count)]


def outcomes(theorem, among):
    """Whether the conclusion holds, at each point where the hypotheses do."""
    found = []
    for point in among:
        try:
            if point.holds(*theorem.hypotheses):
                found.append(point.holds(theorem.conclusion))
        except Imprecise:
            continue
    return found


def shown(term):
    """For the message of a test that fails."""
    detail = "" if term.value is None else f"[{term.value}]"
    return f"{term.op}{detail}({', '.join(map(shown, term.args))})"
