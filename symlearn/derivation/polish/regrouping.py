"""Writes a polynomial in atoms as a short formula.

The plan is to propose and compare: `write` asks `_ways` for candidates, and keeps the least in `length`, or the first
of those that tie. A candidate calls `write` on its own parts, so the heuristics meet only through that comparison. All
candidates are equal in value, and the kernel confirms the winner, so a poor heuristic costs only a longer formula.

    candidate                       from                     to                        made by
    a bracket of the author's       2 − 2 πᵢ²                2 (1 − πᵢ²)               `_as_typed`
    a bracket as it was before      1 − a + a b              1 − a (1 − b)             `_spellings`
    a product of factors            a σᵢ − a σᵢ²             a σᵢ (1 − σᵢ)             `_product`
    only a common term taken out    a − a b²                 a (1 − b²)                `_with_common_term_out`
    one fraction, cancelled         a/(a + b) + b/(a + b)    1                         `_over_one_bar`
    a sum of groups                 a x + a y + b            a (x + y) + b             `_keys`
    one loop for several            Σ σₖ aₖ + Σ σₖ bₖ        Σ σₖ (aₖ + bₖ)            `_merged`

An *atom* is whatever the polynomial takes for a variable, such as σᵢ, a whole loop, or a bracket below a bar, which is
a *divisor*. Atoms are numbered, and a monomial is its pairs of an atom and a power, which may be negative.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from symlearn.derivation.polish import polynomials
from symlearn.derivation.polish.atoms import Atoms, place_in_a_sum
from symlearn.derivation.polish.expanding import Basis, Expander
from symlearn.derivation.polish.length import TYPED, average, is_average, length
from symlearn.derivation.polish.letters import renamed, with_variable
from symlearn.derivation.polish.polynomials import Monomial, Polynomial, constant, term
from symlearn.language import build
from symlearn.language.syntax import BINDERS, TRUE, Node, free_names, index, name, number

PAYOFF = "@payoff"  # stands for the one payoff that a typed bracket reads
MOST_ATOMS_TRIED = 3  # to collect by
LONG_SUM = 12  # terms. To regroup a sum counts once more for each so many
MOST_REGROUPINGS = 60  # for one formula in one basis; after that, terms are left as they are


class Regrouper:
    """`typed` are the author's brackets in `PAYOFF`. One regrouper serves for one formula in one basis."""

    def __init__(self, atoms: Atoms, basis: Basis, typed: Sequence[Node]) -> None:
        self.atoms = atoms
        self.spellings: dict[Polynomial, Node] = {}  # of the sums that were multiplied out
        self.written: dict[Polynomial, Node] = {}  # the answers of `write` so far
        self.regroupings_left = MOST_REGROUPINGS
        self.basis = basis
        self.typed: list[tuple[Polynomial, Node]] = []
        as_typed = Expander(atoms, Basis(), self.write, self._remember)
        self.typed += [(as_typed(bracket), bracket) for bracket in typed]

    def regrouped(self, formula: Node) -> Node:
        """The formula multiplied out, and written again."""
        if self.basis.whole_brackets:
            formula = self._with_marks(formula)
        return self.write(Expander(self.atoms, self.basis, self.write, self._remember)(formula))

    def _with_marks(self, node: Node) -> Node:
        """Marks each of the author's brackets that is curved in its payoff, so that it is not multiplied out."""
        if node.op == "add" and not any(part.op in BINDERS for part in node.walk()):
            value = Expander(self.atoms, Basis(), self.write, lambda *_: None)(node)
            if any(self.atoms.is_payoff(atom) and power > 1 for powers, _ in value for atom, power in powers):
                return next(self._as_typed(value), node)
        return node.with_args(map(self._with_marks, node.args))

    def _remember(self, value: Polynomial, spelling: Node) -> None:
        """Keeps the shortest spelling of each bracket that is multiplied out, as a candidate for later."""
        if any(node.op in BINDERS for node in spelling.walk()):  # only plain brackets are worth keeping as they were
            return
        if self.basis.softmax and self.basis.softmax.vector in free_names(spelling):  # that is what should go
            return
        if value not in self.spellings or length(spelling) < length(self.spellings[value]):
            self.spellings[value] = spelling

    def write(self, value: Polynomial) -> Node:
        """The shortest of the candidates."""
        if not value:
            return build.ZERO
        if value not in self.written:
            self.written[value] = min(self._ways(value), key=length)
        return self.written[value]

    def _ways(self, value: Polynomial) -> Iterator[Node]:
        """The candidates. They are products if the value has factors and work is left, and otherwise sums."""
        if len(value) == 1:
            yield self._product(value, [])
            return
        content, factors = value.factors()
        yield from self._spellings(value)
        is_irreducible = factors in ([(value, 1)], [(-value, 1)])
        if is_irreducible or self.regroupings_left <= 0:
            yield from self._as_a_sum(value)
            return
        yield self._product(content, factors)
        ((common, coefficient),) = content
        outside = term((pair for pair in common if self._is_everywhere(pair[0], value)), Fraction(1))
        if outside != term(common):  # a divisor that only some terms have may stay with those
            yield self._with_common_term_out(value, outside)
        if any(atom in self.atoms.divisors for atom, _ in common):
            yield from self._over_one_bar(value, common)
        elif abs(coefficient) != 1 or len(factors) > 1:
            yield self._with_common_term_out(value, term(common))

    def _with_common_term_out(self, value: Polynomial, common: Polynomial) -> Node:
        """The term times a sum that is not factored further: a (1 − b²) is shorter than a (1 − b) (1 + b)."""
        inside = min(self._as_a_sum(value * common**-1), key=length)
        return self._times(common, [(inside, 1)])

    @staticmethod
    def _is_everywhere(atom: int, value: Polynomial) -> bool:
        return all(atom in dict(powers) for powers, _ in value)

    # As a product

    def _times(self, single: Polynomial, brackets: list[tuple[Node, int]]) -> Node:
        """A single term, times brackets that are written already, each to its power."""
        ((powers, coefficient),) = single
        return build.mul(number(coefficient), self.atoms.product([*self.atoms.factors(powers), *brackets]))

    def _product(self, content: Polynomial, factors: list[tuple[Polynomial, int]]) -> Node:
        """Each factor is turned the way round that reads best. A minus that is left goes into a difference.

        So −σᵢ (σᵢ − 1) becomes σᵢ (1 − σᵢ) by the first step, and −a (πⱼ − πᵢ) becomes a (πᵢ − πⱼ) by the second.
        """
        turned = []
        for factor, power in factors:
            if self._is_backwards(factor):
                factor, content = -factor, content * constant(-1) ** power
            turned.append((factor, power))
        if content.terms[0][1] < 0:
            for place, (factor, power) in enumerate(turned):
                is_difference = len({coefficient > 0 for _, coefficient in factor}) == 2
                has_a_number = any(not powers for powers, _ in factor)  # as 1 − σᵢ has, which keeps its order
                if power % 2 and is_difference and not has_a_number:
                    turned[place], content = (-factor, power), -content
                    break
        return self._times(content, [(self.write(factor), power) for factor, power in turned])

    def _is_backwards(self, factor: Polynomial) -> bool:
        """A bracket stays the way round that it was, since the search knew its sign."""
        was_so, was_negated = factor in self.spellings, -factor in self.spellings
        return self.atoms.is_backwards(factor) if was_so == was_negated else was_negated

    def _over_one_bar(self, value: Polynomial, common: Monomial) -> Iterator[Node]:
        """The numerator is multiplied out, so that it may cancel against the brackets below the bar.

        With D for the divisor a + b, the value a/D + b/D has the numerator a + b. That factor is D, so 1 is left.
        """
        below = term(pair for pair in common if pair[0] in self.atoms.divisors)
        parts = []
        for powers, coefficient in value * below**-1:
            part = constant(coefficient)
            for atom, power in powers:
                part *= self.atoms.divisors[atom] ** power if atom in self.atoms.divisors else term([(atom, power)])
            parts.append(part)
        top = polynomials.total(parts)
        if not top or any(atom in self.atoms.divisors for atom in top.atoms):
            return
        content, factors = top.factors()
        kept = []  # the factors that are no divisor; the others go to the content, where they cancel
        for factor, power in factors:
            for atom, _ in below.terms[0][0]:
                if self.atoms.divisors[atom] in (factor, -factor):
                    content *= term([(atom, 1)], Fraction(1 if self.atoms.divisors[atom] == factor else -1)) ** power
                    break
            else:
                kept.append((factor, power))
        yield self._product(content * below, kept)

    # As a sum

    def _spellings(self, value: Polynomial) -> Iterator[Node]:
        """The brackets that are known already."""
        yield from self._as_typed(value)
        if value in self.spellings:
            yield self.spellings[value]

    def _as_typed(self, value: Polynomial) -> Iterator[Node]:
        """The value as a multiple of one of the author's brackets.

        If she typed 1 − x², then 2 − 2 πᵢ² is 2 (1 − πᵢ²): each payoff in the value is tried in the place of x.
        """
        payoff = self.atoms.number_of(name(PAYOFF))
        for typed, bracket in self.typed:
            if len(typed) == len(value):
                for atom in filter(self.atoms.is_payoff, value.atoms):
                    at_atom = typed.renamed(payoff, atom)
                    if not at_atom:
                        continue
                    ratio = constant(value.terms[0][1] / at_atom.terms[0][1])  # of their first coefficients
                    if at_atom * ratio == value:
                        marked = Node(TYPED, (renamed(bracket, {PAYOFF: self.atoms.nodes[atom]}),))
                        yield self._times(ratio, [(marked, 1)])

    def _as_a_sum(self, value: Polynomial) -> Iterator[Node]:
        """The candidates that are sums: a known bracket, groups of terms, the bare terms, and merged loops."""
        self.regroupings_left -= 1 + len(value) // LONG_SUM
        yield from self._spellings(value)
        # Merging matters most, so it is done first, while work is left. It is offered last, and so loses a tie.
        merged = list(self._merged(value)) if self.regroupings_left > 0 else []
        if len(value) > 2 and self.regroupings_left > 0:
            groupings = dict.fromkeys(tuple(value.grouped(key)) for key in self._keys(value))  # without repeats
            for groups in groupings:
                if 1 < len(groups) < len(value):
                    yield self._sum([self.write(group) for group in groups])
        yield self._sum([self._times(Polynomial((each,)), []) for each in value])
        yield from merged

    def _keys(self, value: Polynomial) -> Iterator[Callable[[Monomial], Hashable]]:
        """Ways to sort the monomials into groups.

        With parameters a and b, the value a σᵢ + a π̄ + b σᵢ + b is grouped in turn:

            by the parameters                      (a σᵢ + a π̄) + (b σᵢ + b)
            by whether a term reads the action     (a σᵢ + b σᵢ) + (a π̄ + b)
            by whether it reads the payoffs        (a π̄) + (a σᵢ + b σᵢ + b)
            by each of the commonest atoms, as b   (b σᵢ + b) + (a σᵢ + a π̄)
        """
        atoms = self.atoms
        constants = {atoms.number_of(name(word)) for word in sorted(atoms.constants)}
        yield lambda powers: tuple(pair for pair in powers if pair[0] in constants)
        yield lambda powers: any("i" in atoms.reads[atom] for atom, _ in powers)
        yield lambda powers: any("pi" in atoms.reads[atom] for atom, _ in powers)
        counts = Counter(atom for powers, _ in value for atom, _ in powers)
        for atom, _ in counts.most_common(MOST_ATOMS_TRIED):
            yield partial(_has, atom)

    def _sum(self, parts: list[Node]) -> Node:
        terms = [each for part in parts for each in (part.args if part.op == "add" else (part,))]
        return build.add(*sorted(terms, key=place_in_a_sum))

    def _merged(self, value: Polynomial) -> Iterator[Node]:
        """The terms with a loop of one kind go under one loop. So do the rest, if that restores a typed bracket.

        So Σ σₖ² πₖ² − 2 π̄ Σ σₖ² πₖ + π̄² Σ σₖ² becomes Σ σₖ² (πₖ − π̄)². And if the author typed 1 − x², then
        1 − Eᵢ(x²) becomes Eᵢ(1 − x²), though the 1 had no loop. The first loop is the `model`, whose kind is merged.
        """
        loops = [(powers, self._main_loop(powers)) for powers, _ in value]
        main = {powers: atom for powers, atom in loops if atom is not None}
        if not main:
            return
        variable = self.atoms.new_variable()
        opened = {atom: with_variable(self.atoms.nodes[atom], variable) for atom in main.values()}
        model = next(iter(opened.values()))
        inside, outside = [], []
        for powers, coefficient in value:
            loop = opened.get(main.get(powers, -1))
            if loop and (loop.op, loop.args[1]) == (model.op, model.args[1]):
                without_loop = term((*powers, (main[powers], -1)), coefficient)
                inside.append(without_loop * self._factors_of(loop.args[0]))
            else:
                outside.append(term(powers, coefficient))
        if len(inside) > 1:
            yield self._sum([self.write(polynomials.total(outside)), self._under(model, polynomials.total(inside))])
        weights_sum_to_one = model.op == "mean" or model.args[1] == TRUE  # the shares do so only over all the actions
        if outside and self.typed and weights_sum_to_one:
            absorbed = (self._as_a_body(each, model) for each in outside)
            whole = self._under(model, polynomials.total([*inside, *absorbed]))
            if any(node.op == TYPED for node in whole.walk()):
                yield whole

    def _main_loop(self, powers: Monomial) -> int | None:
        """The longest sum or expectation among the factors. π̄ counts as a number."""
        nodes = self.atoms.nodes
        loops = [a for a, power in powers if power == 1 and nodes[a].op in ("sum", "mean") and not is_average(nodes[a])]
        return max(loops, key=lambda atom: length(nodes[atom]), default=None)

    def _factors_of(self, body: Node) -> Polynomial:
        """The monomial that a loop's body was written from."""
        coefficient, above, below = build.factors(body)
        powers = []
        for sign, factors in ((1, above), (-1, below)):
            for factor in factors:
                is_power = factor.op == "pow" and factor.args[1].op == "number" and factor.args[1].value % 1 == 0
                base, power = (factor.args[0], int(factor.args[1].value)) if is_power else (factor, 1)
                powers.append((self.atoms.number_of(base), sign * power))
        return term(powers, coefficient)

    def _as_a_body(self, single: Polynomial, loop: Node) -> Polynomial:
        """What the loop must hold to come to this term: c π̄ is Σ σₖ c πₖ, c πⱼ is E(c x), and c is Σ σₖ c or E(c)."""
        variable = name(loop.value)
        if loop.op == "mean":
            weight, mean, payoff = constant(1), index("pi", loop.args[1]), variable
        else:
            weight = self.atoms(index(self.atoms.shares, variable))
            mean, payoff = average(self.atoms.shares), index("pi", variable)
        if (self.atoms.number_of(mean), 1) in single.terms[0][0]:
            single = single.renamed(self.atoms.number_of(mean), self.atoms.number_of(payoff))
        return weight * single

    def _under(self, loop: Node, body: Polynomial) -> Node:
        """The loop with this body, and with the factors that do not read its variable in front: a Σ σₖ² for a σₖ²."""
        outside, inside = build.separated(loop.value, self.write(body))
        return build.mul(outside, self.atoms.nodes[self.atoms.number_of(loop.with_args([inside, loop.args[1]]))])


def _has(atom: int, powers: Monomial) -> bool:
    return atom in dict(powers)
