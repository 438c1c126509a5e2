"""States an obligation in ordinary notation, as the library asks for it, and proves it by the kernel's theorem.

    theorem fact7 (s : Setting K) (ok : s.Assumptions) :
        ∀ i ∈ actions s.n, ∀ j ∈ actions s.n, ∀ x, Between s.lo s.hi x → i ≠ j → s.response j x i ≥ 0

The actions come in alphabetical order, then the payoffs, then any vector u, and then the premise.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from symlearn.certificates.rebuilding import without_solver
from symlearn.kernel.reading import ACTION, PAYOFF, Reader, Reading, constant
from symlearn.kernel.terms import ACTIONS, SIZE, TRUE, Term, both, compare, member, variable
from symlearn.kernel.theorems import assume, by_logic
from symlearn.language.parser import parse
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.lean.bridge import Bridge
from symlearn.lean.names import FREE_VECTORS
from symlearn.lean.notation import Notation, letters_for
from symlearn.lean.rule_text import RuleText, wrapped
from symlearn.lean.script import applied
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover

Facts = Mapping[Term, Callable[[], str]]  # proofs, by the normal term of what they prove
TRUE_READING = Reading(TRUE)


class Stated(NamedTuple):
    """A proof of an obligation, in a setting `s` that meets the assumptions `ok`."""

    proof: str
    variables: tuple[str, ...]

    @property
    def binders(self) -> str:
        """Each variable by its letter, and the proof that it is in its range: `i i_in x x_in`."""
        return binders(*self.variables)

    def at(self, *more: str) -> str:
        """The proof, where the variables have their own letters. `more` is any proof of the premise."""
        return applied(self.proof, *self.binders.split(), *more)


def binders(*letters: str) -> str:
    return " ".join(f"{letter} {letter}_in" for letter in letters)


class Obligations:
    def __init__(self, prover: Prover, rule: RuleText, bridge: Bridge) -> None:
        self.prover, self.rule, self.bridge = prover, rule, bridge
        self.translator, self.names, self.spelling = bridge.translator, bridge.names, bridge.spelling
        self._stated: dict[tuple[Obligation, bool], Stated] = {}

    def is_known(self, obligation: Obligation) -> bool:
        """Whether there is a proof already, with no search."""
        return self.prover.ledger.steps(obligation) is not None

    def stated(self, obligation: Obligation, with_definedness: bool = False) -> Stated:
        """The kernel proves that a claim is defined and true. The statement says the first only if asked."""
        if (obligation, with_definedness) not in self._stated:
            if not (self.is_known(obligation) or self.prover.prove(obligation)):
                raise Unexportable(f"the library needs a step for which no proof was found: {obligation.title}")
            self._stated[obligation, with_definedness] = self._declared(obligation, with_definedness)
        return self._stated[obligation, with_definedness]

    def _declared(self, obligation: Obligation, with_definedness: bool) -> Stated:
        actions = {name: variable(ACTION + name) for name in sorted(obligation.actions.split())}
        payoffs = {name: variable(PAYOFF + name) for name in sorted(obligation.payoffs.split())}
        claim, values = obligation.as_claim(self.prover.subject), actions | payoffs
        in_outline = Reader(
            claim.definitions, self.rule.words | {name: constant(each) for name, each in values.items()}
        )
        by_the_kernel = self.prover.subject.language.reader(claim, values)

        def premise_and_conclusion(reader: Reader) -> tuple[Term, Term]:
            answer = reader.read(claim.formula)
            premise = reader.read(claim.given) if claim.given else TRUE_READING
            return premise.holds, answer.holds if with_definedness else answer.value

        premise, conclusion = premise_and_conclusion(in_outline)
        # Each part is a quantifier or the premise, the names that a proof gives it, and what it assumes.
        notation = Notation(self.rule.glossary, letters_for(tuple(values.values())))
        in_range = f"Between {self.rule.text_of('lo')} {self.rule.text_of('hi')}"
        statement = [f"∀ {notation.letters[each]} ∈ (actions s.n : List K)," for each in actions.values()]
        statement += [f"∀ {notation.letters[each]}, {in_range} {notation.letters[each]} →" for each in payoffs.values()]
        letters = [self.names.variable(each) for each in values.values()]
        assumed = {f"{self.names.variable(each)}_in": self._in_range(each) for each in payoffs.values()}
        free = [name for name in FREE_VECTORS if name in obligation.reads and name not in self.names.fields]
        for name in free:
            statement.append(f"∀ u : K → K, (∀ k ∈ actions s.n, {in_range} (u k)) →")
            letters.append(FORGONE)
            assumed[f"{FORGONE}_in"] = in_outline.read(
                parse(f"all({name}[k] >= lo and {name}[k] <= hi for k in actions)")
            ).holds
        introduced = binders(*letters)
        if premise is not TRUE:
            statement.append(f"{notation.formula(premise, 26)} →")
            introduced, assumed["premise"] = f"{introduced} premise", premise

        facts = {**self._assumptions, **dict(self._fact(formula, name) for name, formula in assumed.items())}
        proof = self._concluded(obligation, conclusion, *premise_and_conclusion(by_the_kernel), facts)
        name = self.bridge.script.fresh("fact")
        head = f"/-- {obligation.title} -/\ntheorem {name} (s : Setting K) (ok : s.Assumptions) :"
        body = f"have sized := ok.1; {f'fun {introduced} => ' if introduced else ''}{proof}"
        self.bridge.script.add(f"{wrapped(head, ' '.join([*statement, notation.formula(conclusion)]))} :=\n  {body}")
        return Stated(applied(name, "s", "ok"), (*values, *(FORGONE for _ in free)))

    def _in_range(self, payoff: Term) -> Term:
        return both(compare(payoff, ">=", self.rule.named["lo"]), compare(payoff, "<=", self.rule.named["hi"]))

    def _fact(self, formula: Term, proof: str) -> tuple[Term, Callable[[], str]]:
        normal, _ = self.bridge.normal(self.rule.glossary.expanded(formula))
        return normal, lambda: applied("Iff.mp", self.bridge.crossing(formula)[1], proof)

    @cached_property
    def _assumptions(self) -> Facts:
        found = {}
        for place, formula in enumerate(self.rule.assumptions, 1):
            is_last = place == len(self.rule.assumptions)
            normal, proof = self._fact(formula, f"ok{'.2' * place}{'' if is_last else '.1'}")
            claim = f"(ok : s.Assumptions) : {self.spelling.holds(normal)}"
            lemma = applied(self.translator.lemma("assumed", [], claim, proof()), "ok")
            found[normal] = lambda lemma=lemma: lemma
        return found

    def _concluded(self, obligation: Obligation, shown: Term, premise: Term, goal: Term, facts: Facts) -> str:
        """`shown` is the conclusion in outline, and the other two are as the kernel reads them."""
        normal, crossing = self.bridge.crossing(shown)
        reached, same = self.bridge.normal(goal)
        if reached is not normal:
            raise Unexportable(f"the kernel reads a step otherwise than it is written in Lean: {obligation.title}")

        def from_size(size: int) -> str:
            entry = self.prover.ledger.entry_at(obligation, size)
            assert entry is not None  # the ledger has a proof for every n
            proof = self._by_entry(entry, premise, goal, facts)
            if entry.most is None or self.prover.subject.rule.actions:
                return proof
            return f"(if small : s.n ≤ {entry.most} then {proof} else {from_size(entry.most + 1)})"

        proof = from_size(self.prover.subject.rule.actions or 2)
        return applied("Iff.mpr", crossing, applied("Holds.as", proof, same) if same else proof)

    def _by_entry(self, entry: Entry, premise: Term, goal: Term, facts: Facts) -> str:
        given = () if premise is TRUE else (assume(premise),)
        theorem = by_logic(goal, (*given, without_solver(entry.theorem)))
        on_size = {compare(SIZE, ">=", entry.least): f"(size_at_least (n := s.n) (m := {entry.least}) K (by omega))"}
        if entry.most is not None:
            on_size[compare(SIZE, "<=", entry.most)] = f"(size_at_most (n := s.n) (m := {entry.most}) K (by omega))"
        bindings = (
            f"have {self.translator.hypothesis(each)} : {self.spelling.holds(each)} := "
            f"{on_size.get(each) or self._hypothesis(each, facts)}; "
            for each in sorted(theorem.hypotheses, key=lambda formula: formula.digest)
        )
        return f"({''.join(bindings)}{self.translator.proof(theorem)})"

    def _hypothesis(self, formula: Term, facts: Facts) -> str:
        for action in self.names.open_in([formula]):
            if formula is member(action, ACTIONS):
                return applied("is_member", f"{self.names.variable(action)}_in")
        normal, same = self.bridge.normal(formula)
        if normal is not TRUE and normal not in facts:
            raise Unexportable("the kernel reads an assumption otherwise than it is written in Lean")
        proof = "Holds.top" if normal is TRUE else facts[normal]()
        return applied("Holds.as", proof, applied("Eq.symm", same)) if same else proof
