"""Shows that a case cannot occur: by the solver, with more and more lemmas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from symlearn.kernel.terms import ACTIONS, TRUE, Term, instance, member
from symlearn.search.cases.case import Case
from symlearn.search.cases.signs import MIXED
from symlearn.search.cases.world import Fact, OutOfWork, Stuck
from symlearn.search.lemmas import double_sums, equations, inequalities, instances, jensen
from symlearn.search.parts import CHOICES, FUNCTIONS, parts_of
from symlearn.search.proofs import Impossible, Proof, contradiction, law, logic
from symlearn.search.solver.queries import (
    Model,
    Reply,
    ask,
    atoms_in,
    atoms_of,
    by_arithmetic,
    clause,
    connected,
    facts_on_labels,
    is_long,
    stated_facts,
)
from symlearn.search.terms import loops, sums

GLANCE = 20_000  # Z3's steps, for a question whose answer only saves work
# In multiples of that, and with the strategies to try. A step of Z3's costs more the longer it has run, so many short
# tries come before a long one.
ROUNDS = ((1, (1, 3, 2)), (3, (0, 4, 5)), (12, (1, 2, 6, 7)), (48, (0, 2, 8, 9)), (192, (1, 10)), (3072, (0, 2)))
UNRULY, SHORT_QUESTION = 2, 2500  # a strategy that can overrun its steps by seconds, unless the question is short
REFINEMENTS = 10
MAX_MEMBERS = 6
FEW_EXPONENTIALS = 2
Move = tuple[object, Callable[[], object]]  # a way to learn more, and a key under which it is made only once


class Open(Stuck):
    """No lemma rules the case out. The model, if there is one, may be a real failure."""

    def __init__(self, case: Case, model: Model | None, atoms: Iterable[Term]) -> None:
        kinds = {"mean" if atom.op == "sum" and atom.args[0].op == "draws" else atom.op for atom in atoms}
        if model is None:
            reason = "the solver gave up"
        elif kinds & {"exp", "log"}:
            reason = "the known facts about exp and log do not settle it"
        elif "sum" in kinds or "max" in kinds:
            reason = "the known facts about sums over the actions do not settle it"
        else:
            reason = "the known facts about expectations and unknown functions do not settle it"
        super().__init__(reason)
        self.case, self.model = case, model
        self.chosen: Mapping[Term, Term] = {}  # for each action of the statement, the named action that it is


def with_lemmas(case: Case, facts: list[Fact]) -> tuple[list[Fact], list[Term]]:
    """The facts with the instances of laws that are about their atoms, and the exponents among those."""
    facts = _with_branches(case, facts)
    exponents = instances.exponents(case, atoms_of(facts))
    before = {fact.formula for fact in stated_facts(case)}
    facts = [*facts, *(c for lemma in instances.on_exponentials(case, exponents) for c in clause(case, lemma))]
    facts += [c for lemma in instances.on_functions(case, atoms_of(facts)) for c in clause(case, lemma)]
    atoms = atoms_of(facts)
    facts += [f for f in stated_facts(case) if f.formula not in before or all(a in atoms for a in atoms_in(f.formula))]
    facts += facts_on_labels(case, atoms)
    facts += [c for lemma in instances.on_whole_numbers(case, list(facts)) for c in clause(case, lemma)]
    return list({fact.formula: fact for fact in facts}.values()), exponents


def _with_branches(case: Case, facts: list[Fact]) -> list[Fact]:
    """A choice that was left whole is one of its branches, and it is for the solver to try each."""
    opened: set[Term] = set()
    while whole := [atom for atom in atoms_of(facts) if atom.op in CHOICES and atom not in opened]:
        opened.update(whole)
        facts = [*facts, *(c for atom in whole for c in clause(case, instances.instance("branches", atom)))]
    return facts


def glance(case: Case, forced: bool) -> Proof | None:
    """Unless forced, only where the last decision may clash with the other facts."""
    try:
        if not forced and _is_free(case):
            return None
        facts = stated_facts(case)
        latest = [atom for formula in case.decisions for atom in atoms_in(formula)]
        facts = connected(with_lemmas(case, connected(facts, latest))[0], latest)
        return ask(facts, GLANCE).proof if facts and not is_long(facts) else None
    except Impossible as impossible:
        return impossible.proof


def _is_free(case: Case) -> bool:
    """Whether the last decision is one that seldom clashes unless algebra sees that by itself."""
    formula = case.decisions[-1]
    poly = case.ring.written.get(formula.args[0]) if formula.op == "sign" else None
    if poly is None:
        return True
    if not poly.linear:  # an unknown is seldom held at a root, and the laws of many exponentials cost too much
        return formula.value == MIXED or sum(atom.op == "exp" for atom in poly.atoms) > FEW_EXPONENTIALS
    return all(atom.op in ("apply", "variable") for atom in poly.atoms) and case.element not in poly.atoms


def close(case: Case, briefly: bool = False) -> Proof:
    """A proof of FALSE. Raises `Split` to go on in two cases, and `Open` at a dead end."""
    with case.world.in_style(by_bounds=False, tightens=False):
        return _close(case, briefly)


def _close(case: Case, briefly: bool) -> Proof:
    _learn_found_bounds(case)
    while True:
        if "asked" in case.tried:
            _settle_pending(case)
        case.tried.add("asked")
        case.world.budget.open_case(case.ring.work)
        facts, exponents = with_lemmas(case, stated_facts(case))
        undecided: list[list[Fact]] = []
        for question in _easier(case, facts):
            if (reply := Reply() if briefly and is_long(question) else ask(question, GLANCE)).proof:
                return reply.proof
            undecided += [question] if reply.model is None else []
        if not case.pending and not _learn_more(case, list(atoms_of(facts)), briefly):
            break
    for _ in range(REFINEMENTS):
        if reply.model is None and (not briefly or (case.world.style.coarse and not is_long(facts))):
            reply = _persist(case, [*undecided[:1], facts] if undecided[0] is not facts else [facts], facts)
        if reply.proof:
            return reply.proof
        more = [] if reply.model is None else list(instances.against_model(case, exponents, reply.model))
        if not (clauses := [c for lemma in more for c in clause(case, lemma) if c not in facts]):
            break
        facts, model = [*facts, *clauses], reply.model
        reply, undecided = ask(facts, GLANCE), [facts]
    else:
        if reply.proof:
            return reply.proof
        reply = Reply(model=reply.model or model)
    raise Open(case, reply.model, atoms_of(facts))


def _learn_found_bounds(case: Case) -> None:
    """Those on the atoms and sums, which cost nothing more."""
    for (term, side), bound in list(case.enclosures.items()):
        if bound is None or term.op not in (*CHOICES, *FUNCTIONS, "max", "sum") or term not in case.values:
            continue
        if term.op == "sum" or len(case.values[term].ratio.top) == 1:  # a choice that the case decides is no atom
            case.learn(side.formula(term, bound.end), bound.proof)


def close_briefly(case: Case) -> Proof:
    """For a lemma that may well be false."""
    return close(case, briefly=True)


def _easier(case: Case, facts: list[Fact]) -> Iterator[list[Fact]]:
    """The last decision with the linear facts alone, which is often enough and far easier; then all that bear on it."""
    last = case.decisions[-1].args[0] if case.decisions and case.decisions[-1].op == "sign" else None
    if last is not None:
        polys = [case.ring.written.get(formula.args[0]) if formula.op == "sign" else None for formula, _ in facts]
        linear = [fact for fact, poly in zip(facts, polys, strict=True) if poly and (poly.linear or poly.term is last)]
        related = connected(facts, atoms_in(last))
        if len(linear) < sum(poly is not None for poly in polys):
            yield connected(linear, atoms_in(last))
        own = {*atoms_in(last)}
        if any(atom.op in FUNCTIONS for atom in own):  # their laws have many cases, which slow the solver down
            plain = [fact for fact in facts if _is_unconditional(fact.formula) and own >= {*atoms_in(fact.formula)}]
            if len(varying := {atom for atom in own if atom.op in FUNCTIONS and atom.free}) == 2:
                yield [fact for fact in plain if fact in linear or varying <= {*atoms_in(fact.formula)}]
            yield plain
        decided = (atom for formula in case.decisions for atom in atoms_in(formula))
        if len(related) < len(connected(facts, decided)):
            yield related
    yield facts


def _is_unconditional(formula: Term) -> bool:
    has_no_cases = formula.op == "and" or (formula.op == "or" and len(formula.args) == 1)
    return formula.op == "sign" or (has_no_cases and all(map(_is_unconditional, formula.args)))


def _persist(case: Case, questions: Sequence[list[Fact]], whole: list[Fact]) -> Reply:
    latest = [atom for formula in case.decisions[-1:] for atom in atoms_in(formula)]
    for facts in [*questions[:-1], connected(whole, latest) or whole]:
        if (reply := by_arithmetic(facts)).proof:
            return reply
    for multiple, strategies in ROUNDS:
        for strategy in strategies if multiple * GLANCE <= case.world.budget.effort else ():
            for question in questions:
                if strategy == UNRULY and multiple == 1 and is_long(question, SHORT_QUESTION):
                    continue
                reply = ask(question, multiple * GLANCE, strategy)
                if reply.proof or (reply.model is not None and question is whole):
                    return reply
                if reply.model is not None:
                    questions = [whole]
    case.world.budget.gave_up = True
    return Reply()


def _settle_pending(case: Case) -> None:
    while case.pending:
        formula, proof = case.pending[0]
        try:
            holds, why = case.truth(formula)
        except OutOfWork:
            raise
        except Stuck:
            holds = True
        if not holds:
            raise contradiction(why, proof)
        del case.pending[0]


def _learn_more(case: Case, atoms: list[Term], briefly: bool) -> bool:
    """Makes the first kind of move that teaches anything."""

    def amount() -> tuple[int, ...]:
        return sum(len(level.literals) for level in case.levels()), len(case.pending), len(case.members)

    before = amount()
    for moves in _moves(case, atoms, briefly):
        for key, move in moves:
            if key not in case.tried:
                move()
                case.tried.add(key)
        if amount() != before:
            return True
    return False


def _moves(case: Case, atoms: list[Term], briefly: bool) -> Iterator[list[Move]]:
    """In batches, the cheapest and likeliest first. The solver is asked after each."""

    def each(method: Callable[..., object], subjects: Iterable[object], *more: object) -> list[Move]:
        return [((method, subject, *more), partial(method, case, subject, *more)) for subject in subjects]

    def singly(moves: list[Move]) -> Iterator[list[Move]]:
        return ([move] for move in moves if len(case.members) < MAX_MEMBERS)

    def at_members(totals: Iterable[Term]) -> list[Move]:
        return [move for total in totals for k in case.members for move in each(inequalities.at_member, [total], k)]

    own = [atom for atom in atoms if case.home(atom.free) is case]
    pieces = [atom for atom in own if atom.op == "sum"]
    totals = [total for total in case.sums if total in case.values and _is_about(case, total, set(atoms))]
    yield each(equations.eliminate, [len(case.literals)] if len(case.zeros) > 1 else [])
    yield each(_learn_enclosure, [atom for atom in own if atom.op in ("exp", "log")])
    yield each(Case.value, _extremes(case))
    yield from singly(each(_witness, case.existentials))
    yield each(_as_member, [arg for atom in own for arg in instances.arguments_of(atom) if _is_computed(case, arg)])
    yield at_members(total for total in totals if total.args[1].op != "if")
    yield each(sums.reconsider, totals, len(case.every_universal()))
    yield each(double_sums.exchange, pieces)
    squared = [piece for piece in pieces if inequalities.has_its_square(case, piece, pieces)]
    between = each(inequalities.between_sums, [tuple(pieces)] if pieces or totals else [])
    yield [*each(inequalities.bound_each_term, squared), *between]
    if not briefly:
        decided = (case.ring.written.get(formula.args[0]) for formula in case.decisions[-2:] if formula.args)
        yield each(double_sums.symmetrise, filter(None, decided), close_briefly)
        for label in inequalities.labels_in_guards(case, pieces):
            yield each(_at_label, [label], tuple(pieces))
    yield each(inequalities.bound, [total for total in totals if case.sums[total]], close_briefly)
    yield each(_learn_enclosure, [piece for piece in pieces if piece.args[0].op == "actions"])
    yield each(inequalities.bound, pieces, loops.glance_only if briefly else close_briefly)
    if not briefly:
        yield each(jensen.jensen, [piece for piece in pieces if jensen.is_curved(piece)], close_briefly)
    yield from ([move] for move in at_members(totals))
    yield from singly(each(inequalities.zero_unless_some, pieces))


def _learn_enclosure(case: Case, atom: Term) -> None:
    for fact in case.world.methods.enclosure(case, atom):
        case.learn(*fact)


def _at_label(case: Case, label: Term, pieces: Iterable[Term]) -> None:
    """A sum whose guard asks for k == label has at most that one term."""
    _as_member(case, label)
    for piece in pieces if label in case.members else ():
        if label in inequalities.labels_in_guards(case, [piece]):
            inequalities.at_member(case, piece, label)


def _extremes(case: Case) -> list[Term]:
    """Where every action is beaten by another in some entry, the best and the worst in that entry are worth a look."""
    found = []
    for universal, _ in case.universals:
        if universal.args[0].op == "actions":
            inner = [part for part in parts_of(universal.args[1]) if part.op == "any" and part.loose]
            entries = [part for part in parts_of(*inner) if part.op == "apply" and part.args == (Term("bound", (), 0),)]
            found += [Term("max", (ACTIONS, way, TRUE)) for entry in entries for way in (entry, -entry)]
    return found


def _is_about(case: Case, total: Term, atoms: set[Term]) -> bool:
    return total in case.world.eliminated or not atoms.isdisjoint(case.ring.atoms_of(case.values[total].ratio))


def _witness(case: Case, existential: Fact) -> None:
    formula, among = existential.formula, existential.formula.args[0]
    found, why = Term("witness", (formula,)), (existential.proof, law("witness", formula))
    case.introduce(found, among, logic(member(found, among), *why))
    case.learn(instance(formula, found), logic(instance(formula, found), *why))


def _is_computed(case: Case, label: Term) -> bool:
    known = [*case.world.named, *(element for level in case.levels() for element in level.members)]
    return label not in known and case.home(label.free) is case and case.why_whole(label) is not None


def _as_member(case: Case, label: Term) -> None:
    """An action such as i + 1 is one of the named ones, or none, or one of the rest."""
    if label not in case.members:
        holds, proof = case.truth(member(label, case.world.rest))
        if holds:
            case.introduce(label, case.world.rest, proof)
