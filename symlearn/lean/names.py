"""Lean's names for the kernel's variables and unknown functions, and for what the rule's author named."""

import re
from collections.abc import Iterable

from symlearn.kernel.reading import OF_THE_RULE
from symlearn.kernel.terms import Term
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.rules.rule import Rule

# Inside `Setting` these mean something already, and an author's name would hide them.
TAKEN = {
    *("n", "K", "s", "u", "mk", "rec", "recOn", "casesOn", "noConfusion", "noConfusionType", "ctorIdx"),
    *("actions", "sum", "larger", "maxOver", "entry", "exp", "log", "root", "Whole", "True", "False", "Nat", "List"),
    *("Setting", "Assumptions", "learner", "Alone", "Forgone", "WithPeer", "Learner", "Lottery", "Bandit"),
}
# A claim may be about any forgone payoffs, or any sure payoffs. None has both, so Lean calls either u.
FREE_VECTORS = (FORGONE, "pi")
LETTER = re.compile(r"[A-Za-z]\d*'*|sigma|pi")
PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_']*")


def quoted(name: str) -> str:
    """A name that stands by itself. Any word may be a keyword of Lean's, but no letter is, nor one with a number."""
    return name if LETTER.fullmatch(name) else f"«{name}»"


def after_a_dot(name: str) -> str:
    """There no word is a keyword, so only a name with other characters needs its quotes."""
    return name if PLAIN.fullmatch(name) else f"«{name}»"


def member(name: str) -> str:
    """A field of the setting `s`, or a definition in it."""
    return f"s.{after_a_dot(name)}"


def unused(name: str, taken: Iterable[str]) -> str:
    while name in taken:
        name += "'"
    return name


class Names:
    """`fields` has the parameters, the state and any other vector of a setting, by the kernel's names for them."""

    def __init__(self, rule: Rule) -> None:
        self.taken = set(TAKEN)
        self.fields: dict[str, str] = {}
        self.vectors: set[str] = set()
        self._variables: dict[Term, str] = {}
        for name, is_vector in {**rule.parameters, **rule.state}.items():
            if name not in rule.fixed:
                self._add_field(OF_THE_RULE + name, name, is_vector)
        if rule.model.observes.peers:
            self._add_field("p", "p", is_vector=True)
        if rule.model.observes.means:
            self._add_field("pi", "pi", is_vector=True)

    def _add_field(self, in_the_kernel: str, name: str, is_vector: bool) -> None:
        self.fields[in_the_kernel] = self.claim(name)
        if is_vector:
            self.vectors.add(in_the_kernel)

    def claim(self, wanted: str) -> str:
        """A name in `Setting` that nothing else has."""
        name = unused(wanted, self.taken)
        self.taken.add(name)
        return name

    def variable(self, variable: Term) -> str:
        """In a proof."""
        if variable.value in self.fields:
            return member(self.fields[variable.value])
        return self._variables.setdefault(variable, f"v{len(self._variables)}")

    def open_in(self, terms: Iterable[Term]) -> list[Term]:
        """The variables of these terms that are not fields of the setting, in a fixed order."""
        found = {each for term in terms for each in term.free if each.value not in self.fields}
        return sorted(found, key=lambda each: each.value)

    def function(self, name: str) -> str:
        if name in FREE_VECTORS and name not in self.fields:
            return FORGONE
        if name not in self.fields:
            raise Unexportable(f"its proof speaks of {name.removeprefix(OF_THE_RULE)}, which the library does not")
        return member(self.fields[name])
