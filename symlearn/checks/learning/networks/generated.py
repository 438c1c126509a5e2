"""Builds an obligation by running an algorithm on the text of formulas.

A formula about the whole network grows with the number of actions that it names, so it cannot be typed once for all.
Each number that the algorithm works out becomes a definition, and the definition's name stands for it in later steps:

    generated = Generated(learner)
    first = generated.define("S(1, 2) + S(1, 3)")           # "m0"
    second = generated.define(f"{first} - S(2, 3)")         # "m1"
    generated.obligation(title, f"{second} > 0", theorem)
"""

from symlearn.checks.learning.notation import Learner
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import Definition, Node
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.illustrations import Illustrated, Illustration
from symlearn.records.steps import SquarePart

MAX_LABELS = 8  # no obligation for every n is generated for a rule that names more actions by number
MAX_SHOWN = 8  # a reader is shown nothing of a larger network
MAX_WRITTEN_OUT = 12  # a larger network is given to the kernel whole, which takes only plain numbers


class Generated:
    """An obligation in the making. Its definitions may use one another far more often than a rule file's may."""

    def __init__(self, learner: Learner, actions: str = "", numbered: int = 0) -> None:
        self.learner = learner
        self.numbered = numbered  # it names the actions 1 to this, though the rule may not
        self.actions = actions  # the obligation's variables, separated by spaces
        self.definitions: dict[str, Definition] = {}
        self.functions = {"S": 2}  # that a formula may call, and how many arguments each takes
        self.shown: list[Illustration] = []
        self.weights: list[Node] = []

    def define(self, text: str) -> str:
        """A name for a number."""
        word = f"m{len(self.definitions)}"
        self.definitions[word] = Definition((), self._read(text))
        self.functions[word] = 0
        return word

    def define_weight(self, text: str) -> str:
        """A name for a weight that an elimination starts from. A reader is shown its flows."""
        self.weights.append(self._read(text))
        return self.define(text)

    def show(self, name: str | SquarePart, quantity: str, when: str) -> None:
        """The claim is too long to read, so a reader is shown this quantity, in the cases in which `when` holds."""
        self.shown.append(Illustration(name, self._read(quantity), self._read(when, condition=True)))

    def obligation(self, title: str, claim: str, theorem: str, given: str = "", strict: bool = True) -> Obligation:
        """The finished obligation, whose claim may use every name that has been defined."""
        return Illustrated(
            title,
            self._read(claim, condition=True),
            f"{self.actions} {self.learner.actions}".strip(),
            self.learner.payoffs,
            given=given,
            notation=self.learner.notation,
            definitions=self.definitions,
            theorem=theorem,
            numbered=self.numbered,
            in_notation=True,
            illustrations=tuple(self.shown),
            weights=tuple(self.weights),
            is_strict=strict,
        )

    def _read(self, text: str, condition: bool = False) -> Node:
        scalars = frozenset({"n", "labels", *self.actions.split()})
        words = Vocabulary(scalars, self.learner.notation.words.vectors, self.functions)
        return Reader({}, words).read(text, "claim", words, condition)


def first_labels(count: int) -> list[str]:
    """The actions 1 to `count`, as formulas."""
    return [str(label) for label in range(1, count + 1)]


def weight_between(a: int | str, b: int | str) -> str:
    """The weight between two actions, as a formula."""
    return f"S({a}, {b}) / 2"
