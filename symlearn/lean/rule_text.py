"""The rule in Lean: a `Setting` for its parameters and state, its formulas, and its assumptions."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable
from functools import cached_property

from symlearn.kernel import reading
from symlearn.kernel.bandits import Bandit
from symlearn.kernel.reading import ACTION, PAYOFF, Meaning, Reader, Reading, constant, indicator, joined, vector
from symlearn.kernel.terms import FALSE, ONE, TRUE, Term, variable
from symlearn.language.syntax import FORGONE
from symlearn.lean.names import Names, after_a_dot, member, quoted
from symlearn.lean.notation import ACTIONS, AND, Notation, letters_for
from symlearn.lean.outline import WHOLE_VECTOR, Definition, Glossary, Outline, at
from symlearn.prover.subject import Subject
from symlearn.search.parts import parts_of

WIDTH = 118


def _indented(text: str, indent: str = "  ") -> str:
    """Lean reads a term on as long as its lines are indented, so it may be broken at any space."""
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=f"{indent}  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def wrapped(head: str, body: str, indent: str = "  ") -> str:
    """A declaration, on one line if that is short."""
    return f"{head} {body}" if len(head) + len(body) < WIDTH else f"{head}\n{_indented(body, indent)}"


def _as_formula(answer: Reading) -> Term:
    """The formula of which the kernel's `indicator` was taken."""
    if answer.value.op == "if":
        return answer.value.args[0]
    return TRUE if answer.value is ONE else FALSE


class RuleText:
    """`words` reads a claim in outline. `named` has a call of each definition that the library's theorems are about."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.rule = subject, subject.rule
        self.names = Names(self.rule)
        self.glossary = Glossary(self.names)
        self.outline = Outline(self.rule, self.glossary)
        self.named: dict[str, Term] = {}
        self.words = subject.language.words | {"pi": vector(reading.unknown("pi"))}
        self._name_the_range_and_shares()
        self._name_the_response()
        self.assumptions = self._assumptions()

    def text_of(self, word: str) -> str:
        """One of `named`, or a vector of the setting, as a Lean function of `s`."""
        call = self.named.get(word) or self.words[word](variable(ACTION + "k")).value
        definition = self.glossary.definition_of(call)
        return member(definition.name) if definition else self.names.function(call.value)

    def for_all(self, actions: Iterable[str], payoffs: Iterable[str], with_vector: bool) -> str:
        """The quantifiers over these actions, over these payoffs in the range, and perhaps over a vector of payoffs."""
        in_range = f"Between {self.text_of('lo')} {self.text_of('hi')}"
        words = [f"∀ {action} ∈ ({ACTIONS} : List K)," for action in actions]
        words += [f"∀ {payoff}, {in_range} {payoff} →" for payoff in payoffs]
        if with_vector:
            words.append(f"∀ {FORGONE} : K → K, (∀ k ∈ {ACTIONS}, {in_range} ({FORGONE} k)) →")
        return " ".join(words)

    def _define(
        self, word: str, body: Term, parameters: tuple[Term, ...] = (), is_formula: bool = False
    ) -> Callable[..., Term]:
        """Adds a definition to `named`, and gives the function that calls it."""
        call = self.named[word] = self.glossary.call(word, body, parameters, is_formula)
        return lambda *values: at(call, parameters, values)

    def _name_the_range_and_shares(self) -> None:
        for word, end in (("lo", self.outline.low), ("hi", self.outline.high)):
            self.words[word] = constant(self._define(word, end.value)())
        shares = self.outline.today.get(self.rule.shares)
        if shares and self.rule.model.holds.is_given:
            k = variable(ACTION + "i")
            call = self._define("sigma", shares(k).value, (k,))
            self.words["sigma"] = vector(lambda action: Reading(call(action)))
        elif shares:
            self.words[self.rule.shares] = vector(shares)

    def _letters(self, letters: tuple[str, ...]) -> tuple[Term, ...]:
        payoffs = self.subject.observes.payoffs
        marked = {letter: variable((PAYOFF if letter in payoffs else ACTION) + letter) for letter in letters}
        return tuple(WHOLE_VECTOR if letter == FORGONE else marked[letter] for letter in letters)

    def _name_the_response(self) -> None:
        """Defines `response`, and `Defined`, which is all that the library's validity asks to be defined.

        With no updates that is about the response alone. With them it has two halves, which are proved apart. Regret
        matching, which sees forgone payoffs and assumes something of its state, gets these, less their types:

            def Setting.response s j u i := s.choose' i j u
            def Setting.ResponseDefined s j u i := ∑ k ∈ actions s.n, larger (s.new_R k j u) 0 ≠ 0
            def Setting.UpdatesDefined s j u i := True
            def Setting.Defined s j u i := s.ResponseDefined j u i ∧ s.UpdatesDefined j u i
            def Setting.StillAssumed s j u := ∀ k ∈ actions s.n, s.new_R k j u > 0
        """
        source, word = self.subject.observes, self.rule.model.holds.response
        own_words: dict[str, Meaning] = self.outline.words | {"entry": self.words["entry"]}
        parameters = self._letters(source.arguments)
        value, defined = Reader(self.subject.steps, own_words).call(word, *parameters)
        response = self._define("response", value, parameters)
        name = "ResponseDefined" if self.rule.updates else "Defined"
        is_defined = self._define(name, defined, parameters, is_formula=True)
        self.words[word] = lambda *values: Reading(response(*values), is_defined(*values))
        self._name_the_updates(parameters, is_defined(*parameters))

    def _name_the_updates(self, parameters: tuple[Term, ...], response_defined: Term) -> None:
        """Defines `UpdatesDefined` and `StillAssumed`, and lets claims call them.

        With forgone payoffs, a claim passes her own payoff too, and a definition in Lean does not. So u[j] is put in to
        read the body, and left out of each call:

            in a claim                           in Lean
            updates_defined(j, u[j], u, i)       s.UpdatesDefined j u i
            keeps_assumptions(j, u[j], u)        s.StillAssumed j u
        """
        *seen, target = parameters
        forgone = self.subject.observes.forgone
        observation = seen
        if forgone:
            action, payoffs = seen
            observation = [action, reading.unknown(FORGONE)(action).value, payoffs]

        def as_a_word(call: Callable[..., Term]) -> Meaning:
            if forgone:
                return lambda action, _own_payoff, *rest: indicator(call(action, *rest))
            return lambda *values: indicator(call(*values))

        if self.rule.updates:
            body = _as_formula(self.outline.updates_defined(*observation, target))
            updates = self._define("UpdatesDefined", body, parameters, is_formula=True)
            self.words["updates_defined"] = as_a_word(updates)
            self._define("Defined", joined("and", response_defined, updates(*parameters)), parameters, is_formula=True)
        if self.rule.state_assumptions:
            body = _as_formula(self.outline.keeps_assumptions(*observation))
            still_assumed = self._define("StillAssumed", body, tuple(seen), is_formula=True)
            self.words["keeps_assumptions"] = as_a_word(still_assumed)

    def _assumptions(self) -> list[Term]:
        """What the kernel may assume of a setting. The number of actions is bounded apart, as a natural number."""
        found = self.outline.scope()
        if self.subject.observes.means:
            ends = (self.named[end] for end in ("lo", "hi"))
            found += Bandit(self.subject.environments, *ends).facts(of_draws=False)
        if self.subject.observes.peers:
            found += [Reader({}, self.words).read(formula).holds for formula in self.subject.range_of("p")]
        return [each for each in dict.fromkeys(found) if each is not TRUE]

    # The text

    def definitions(self) -> list[Definition]:
        """Those that the theorems read, in order."""
        needed: set[str] = set()
        waiting = [*self.named.values(), *self.assumptions]
        while waiting:
            for part in parts_of(waiting.pop()):
                if (definition := self.glossary.definition_of(part)) and part.value not in needed:
                    needed.add(part.value)
                    waiting.append(definition.body)
        return [definition for call, definition in self.glossary.definitions.items() if call in needed]

    @cached_property
    def has_irrationals(self) -> bool:
        bodies = [*self.assumptions, *(definition.body for definition in self.definitions())]
        return any(part.op in ("exp", "log", "root") for body in bodies for part in parts_of(body))

    def setting(self) -> str:
        fields = (
            f"  {quoted(name)} : {'K → K' if known_as in self.names.vectors else 'K'}"
            for known_as, name in self.names.fields.items()
        )
        comment = "/-- The number of actions, the parameters, and the state. -/"
        return "\n".join([comment, "structure Setting (K : Type) where", "  n : Nat", *fields])

    def declarations(self) -> list[str]:
        size = f"s.n = {self.rule.actions}" if self.rule.actions else "s.n ≥ 2"
        notation = Notation(self.glossary, {})
        conditions = [size, *(notation.formula(each, AND + 1) for each in self.assumptions)]
        assumptions = "def Setting.Assumptions (s : Setting K) : Prop :=\n" + " ∧\n".join(map(_indented, conditions))
        return [*map(self._declaration, self.definitions()), assumptions]

    def _declaration(self, definition: Definition) -> str:
        letters = letters_for(definition.parameters)
        notation = Notation(self.glossary, letters)
        binders = [
            f"({FORGONE} : K → K)" if each is WHOLE_VECTOR else f"({letters[each]} : K)"
            for each in definition.parameters
        ]
        kind, write = ("Prop", notation.formula) if definition.is_formula else ("K", notation.number)
        head = " ".join([f"def Setting.{after_a_dot(definition.name)} (s : Setting K)", *binders, f": {kind} :="])
        return wrapped(head, write(definition.body))
