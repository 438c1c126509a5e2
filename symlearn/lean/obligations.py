"""States an obligation in ordinary notation, as the library asks for it, and proves it by the kernel's theorem.

    theorem fact7 (s : Setting K) (ok : s.Assumptions) :
        ∀ i ∈ actions s.n, ∀ j ∈ actions s.n, ∀ x, Between s.lo s.hi x → i ≠ j → s.response j x i ≥ 0

The actions come in alphabetical order, then the payoffs, then any vector u, and then the premise.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from symlearn.certificates.rebuilding import without_solver
from symlearn.kernel.reading import ACTION, PAYOFF, Reader, constant
from symlearn.kernel.terms import ACTIONS, SIZE, TRUE, Term, both, compare, member, variable
from symlearn.kernel.theorems import assume, by_logic
from symlearn.language.parser import parse
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.lean.bridge import Bridge
from symlearn.lean.document import in_a_comment
from symlearn.lean.names import FREE_VECTORS
from symlearn.lean.notation import OR, Notation, letters_for
from symlearn.lean.rule_text import RuleText, wrapped
from symlearn.lean.script import applied
from symlearn.lean.steps.logic import Proof, ready
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover

Facts = Mapping[Term, Proof]  # proofs, by the normal term of what they prove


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


class _Variables(NamedTuple):
    """What an obligation is about."""

    actions: dict[str, Term]
    payoffs: dict[str, Term]
    vector: str | None  # the obligation's name for any vector of payoffs, which Lean calls u

    @property
    def numbers(self) -> dict[str, Term]:
        return self.actions | self.payoffs

    @property
    def vectors(self) -> list[str]:
        return [FORGONE] if self.vector else []


class _Implication(NamedTuple):
    premise: Term  # `TRUE` if there is none
    conclusion: Term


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
        variables = self._variables_of(obligation)
        shown, by_the_kernel = self._readings(obligation, variables, with_definedness)
        assumed = self._ranges(variables)
        introduced = binders(*map(self.names.variable, variables.numbers.values()), *variables.vectors)
        if shown.premise is not TRUE:
            assumed["premise"] = shown.premise
            introduced += " premise"
        facts = {**self._assumptions, **dict(self._fact(formula, name) for name, formula in assumed.items())}
        proof = self._concluded(obligation, shown.conclusion, by_the_kernel, facts)
        if introduced:
            proof = f"fun {introduced} => {proof}"
        name = self.bridge.script.fresh("fact")
        head = f"/-- {in_a_comment(obligation.title)} -/\ntheorem {name} (s : Setting K) (ok : s.Assumptions) :"
        # `omega` reads the bound on n from the context, where `sized` puts it.
        self.bridge.script.add(f"{wrapped(head, self._statement(variables, shown))} :=\n  have sized := ok.1; {proof}")
        return Stated(applied(name, "s", "ok"), (*variables.numbers, *variables.vectors))

    def _variables_of(self, obligation: Obligation) -> _Variables:
        free = (name for name in FREE_VECTORS if name in obligation.reads and name not in self.names.fields)
        return _Variables(
            actions={name: variable(ACTION + name) for name in sorted(obligation.actions.split())},
            payoffs={name: variable(PAYOFF + name) for name in sorted(obligation.payoffs.split())},
            vector=next(free, None),
        )

    def _readings(
        self, obligation: Obligation, variables: _Variables, with_definedness: bool
    ) -> tuple[_Implication, _Implication]:
        """The obligation in outline, and as the kernel reads it."""
        claim = obligation.as_claim(self.prover.subject)

        def read_by(reader: Reader) -> _Implication:
            answer = reader.read(claim.formula)
            premise = reader.read(claim.given).holds if claim.given else TRUE
            return _Implication(premise, answer.holds if with_definedness else answer.value)

        letters = {name: constant(each) for name, each in variables.numbers.items()}
        in_outline = read_by(Reader(claim.definitions, self.rule.words | letters))
        return in_outline, read_by(self.prover.subject.language.reader(claim, variables.numbers))

    def _statement(self, variables: _Variables, shown: _Implication) -> str:
        letters = letters_for(tuple(variables.numbers.values()))
        notation = Notation(self.rule.glossary, letters)
        actions = [letters[each] for each in variables.actions.values()]
        payoffs = [letters[each] for each in variables.payoffs.values()]
        words = [self.rule.for_all(actions, payoffs, with_vector=bool(variables.vector))]
        if shown.premise is not TRUE:
            words.append(f"{notation.formula(shown.premise, OR)} →")
        return " ".join([*words, notation.formula(shown.conclusion)]).lstrip()

    def _ranges(self, variables: _Variables) -> dict[str, Term]:
        """That each payoff is in the range, by the name that a proof gives to that."""
        found = {f"{self.names.variable(each)}_in": self._in_range(each) for each in variables.payoffs.values()}
        if name := variables.vector:
            each_in_range = parse(f"all({name}[k] >= lo and {name}[k] <= hi for k in actions)")
            found[f"{FORGONE}_in"] = Reader({}, self.rule.words).read(each_in_range).holds
        return found

    def _in_range(self, payoff: Term) -> Term:
        return both(compare(payoff, ">=", self.rule.named["lo"]), compare(payoff, "<=", self.rule.named["hi"]))

    def _fact(self, formula: Term, proof: str) -> tuple[Term, Proof]:
        """An entry of `Facts`, from a formula in outline and the name of its proof."""
        normal, _ = self.bridge.normal(self.rule.glossary.expanded(formula))
        return normal, lambda: applied("Iff.mp", self.bridge.crossing(formula)[1], proof)

    @cached_property
    def _assumptions(self) -> Facts:
        """A lemma for each part of `ok`, after the first, which is about n."""
        found = {}
        for place, formula in enumerate(self.rule.assumptions, 1):
            is_last = place == len(self.rule.assumptions)
            normal, proof = self._fact(formula, f"ok{'.2' * place}{'' if is_last else '.1'}")
            claim = f"(ok : s.Assumptions) : {self.spelling.holds(normal)}"
            lemma = applied(self.translator.lemma("assumed", [], claim, proof()), "ok")
            found[normal] = ready(lemma)
        return found

    def _concluded(self, obligation: Obligation, shown: Term, by_the_kernel: _Implication, facts: Facts) -> str:
        """Proves `shown`, which is the conclusion in outline, by the kernel's theorem for each range of n."""
        normal, crossing = self.bridge.crossing(shown)
        reached, same = self.bridge.normal(by_the_kernel.conclusion)
        if reached is not normal:
            raise Unexportable(f"the kernel reads a step otherwise than it is written in Lean: {obligation.title}")

        def from_size(size: int) -> str:
            entry = self.prover.ledger.entry_at(obligation, size)
            assert entry is not None  # the ledger has a proof for every n
            proof = self._by_entry(entry, by_the_kernel, facts)
            if entry.most is None or self.prover.subject.rule.actions:
                return proof
            return f"(if small : s.n ≤ {entry.most} then {proof} else {from_size(entry.most + 1)})"

        proof = from_size(self.prover.subject.rule.actions or 2)
        return applied("Iff.mpr", crossing, applied("Holds.as", proof, same) if same else proof)

    def _by_entry(self, entry: Entry, claim: _Implication, facts: Facts) -> str:
        """The translated theorem, with a proof bound to each of its hypotheses."""
        given = () if claim.premise is TRUE else (assume(claim.premise),)
        theorem = by_logic(claim.conclusion, (*given, without_solver(entry.theorem)))
        on_size = {compare(SIZE, ">=", entry.least): f"(size_at_least (n := s.n) (m := {entry.least}) K (by omega))"}
        if entry.most is not None:
            on_size[compare(SIZE, "<=", entry.most)] = f"(size_at_most (n := s.n) (m := {entry.most}) K (by omega))"
        bindings = (
            self.translator.binding(each, on_size.get(each) or self._hypothesis(each, facts))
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
