"""Rules that are applied at random, to one another's theorems, give nothing false."""

from collections import Counter
from random import Random

from symlearn.kernel.laws import LAWS
from symlearn.kernel.terms import ZERO, Rejected, Term, compare, has_sign, member, negation
from symlearn.kernel.theorems import RULES
from tests.kernel.meaning import Imprecise, Point
from tests.kernel.random_terms import RELATIONS, Terms, outcomes, points, shown
from tests.kernel.test_laws import ARGUMENTS


def parts_of(term):
    """Those that mean something outside it."""
    inner = [part for arg in term.args for part in parts_of(arg)]
    return inner if term.loose or term.op in ("actions", "draws", "list") else [term, *inner]


class Prover:
    """Each method offers arguments for the rule of its name: often right ones, and often nearly right."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.make, self.pick = Terms(self.random), self.random.choice
        self.theorems = [RULES["assume"](self.make.formula(1)) for _ in range(3)]

    def some(self, most=3):
        return tuple(self.pick(self.theorems) for _ in range(self.random.randint(1, most)))

    def part(self, theorems):
        part = self.pick(parts_of(self.pick(theorems).conclusion))
        return self.pick((part, negation(part)))

    def assume(self):
        return (self.pick((self.make.formula(1), self.part(self.theorems))),)

    def discharge(self):
        premise = self.pick(self.theorems)
        hypotheses = [*sorted(premise.hypotheses, key=shown), self.make.formula(0)]
        return premise, tuple(each for each in hypotheses if self.random.random() < 0.7)

    def by_logic(self):
        premises = self.some(4)
        return self.part(premises), premises

    def substitute(self):
        return self.pick(self.theorems), tuple((self.make.variable(), self.make.term(1)) for _ in range(2))

    def by_law(self):
        return (name := self.pick(list(LAWS))), ARGUMENTS[name](self.make)

    def by_algebra(self):
        a, b, c = self.make.term(1), self.make.leaf(), self.make.leaf()
        pairs = [(a / a, a**0), (a * b / b, a), ((a + b) ** 2, a * a + b * (a * 2 + b)), (a * b, a * c), (a - b, a - c)]
        pairs += [(a / b + c / a, (a * a + b * c) / (a * b)), (b / (b / a), a), (a**3 / b, a**2 * (a / b))]
        left, right = self.pick(pairs)
        premises = tuple(RULES["assume"](compare(t, self.pick(RELATIONS), 0)) for t in (a, b, c))
        premises += tuple(RULES["assume"](has_sign(t, self.signs())) for t in (a, b, c))
        equations = self.pick(((), (RULES["assume"](compare(b, self.pick(("==", "==", ">=")), c)),)))
        goal, expression = self.pick(((left - right, ZERO), (left, right)))
        return has_sign(goal, self.signs()), expression, tuple(self.random.sample(premises, 3)), equations

    def signs(self):
        return frozenset(self.random.sample((-1, 0, 1), self.random.randint(1, 2)))

    def generalise(self):
        element, among = self.make.variable(), self.make.among()
        inside = RULES["assume"](member(element, among))
        return self.pick((inside, self.pick(self.theorems))), element, self.pick((among, self.make.among()))

    def add_up(self):
        """The premise is an instance of an assumption about all members."""
        element, among, relation = self.make.variable(), self.make.among(), self.pick(RELATIONS)
        products = tuple(self.make.leaf(1) * self.make.term(1, 1) for _ in range(self.random.randint(0, 2)))
        right = Term("add", products) if products else ZERO
        universal = Term("all", (among, compare(self.make.term(1, 1), relation, right)))
        law = RULES["by_law"]("specialise", (universal, element))
        given = RULES["assume"](universal), RULES["assume"](member(element, among)), law
        return RULES["by_logic"](law.conclusion.args[-1], given), element, among

    def by_computing(self):
        return Terms(self.random, unknowns=self.random.random() < 0.2).formula(2), self.pick((0, 0, 1, 2, 3, 4))

    def by_solver(self):
        a, b = self.make.term(1), self.make.leaf()
        formulas = (has_sign(self.pick((a, b, a * b, a - b, a**2, a / b)), self.signs()) for _ in range(5))
        return (*formulas, self.part(self.theorems)), 20000, self.pick((0, 1, 2))


def test_random_proofs_are_sound():
    tested = Counter()
    names = [name for name in RULES for _ in range(1 if name == "by_solver" else 6)]
    for seed in range(100):
        prover, among = Prover(seed), points(9)
        for _ in range(60):
            name = prover.pick(names)
            try:
                theorem = RULES[name](*getattr(prover, name)())
            except (Rejected, RecursionError):  # the second, of equations that go round in a circle
                continue
            found = outcomes(theorem, among)
            assert all(found), (seed, name, shown(theorem.conclusion))
            tested[name] += bool(found)
            prover.theorems.append(theorem)
    assert min(tested[name] for name in RULES) >= 10, tested


def test_computing_agrees_with_the_meaning():
    make, decided = Terms(Random(0), unknowns=False), 0
    for _ in range(600):
        formula, size = make.formula(3), make.random.randint(2, 4)
        try:
            true = formula if Point(size).holds(formula) else negation(formula)
        except Imprecise:
            continue
        accepted = []
        for candidate in (true, negation(true)):
            try:
                RULES["by_computing"](candidate, size)
                accepted.append(candidate)
            except Rejected:
                continue
        assert accepted in ([true], []), shown(formula)
        decided += len(accepted)
    assert decided >= 500
