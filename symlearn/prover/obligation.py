"""An obligation: "for all these actions and payoffs, in every state that the rule allows, this claim holds"."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from symlearn.core.exact import Exact
from symlearn.kernel.statements import Claim
from symlearn.language.interpreter import Code, Domain, Interpreter, Scope, Undefined
from symlearn.language.labels import Labels, named_labels
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import LOOPS, Definitions, Node, free_names, name
from symlearn.prover.subject import Subject
from symlearn.rules.reading import definition_sources

Claimed = str | Node | Callable[[Scope, Exact], bool]


@dataclass(frozen=True, eq=False)
class Notation:
    """The abbreviations that a family of obligations is written in, on top of the names of `Subject.scope`."""

    abbreviations: Mapping[str, str] = field(default_factory=dict)
    functions: Mapping[str, int] = field(default_factory=dict)
    vector_places: Mapping[str, int] = field(default_factory=dict)  # of a function, the argument that is a whole vector
    variables: str = ""  # that every obligation in this notation has, so that the abbreviations may read them

    @cached_property
    def words(self) -> Vocabulary:
        """The names that an obligation may read. `Subject.range_of` says what p, u and v range over."""
        return Vocabulary(
            scalars=frozenset({"n", "lo", "hi", "labels", *self.variables.split()}),
            vectors=frozenset({"sigma", "pi", "p", "u", "v"}),
            functions=self.functions,
            means=True,
            worlds=True,
            vector_places=self.vector_places,
            makes_vectors=True,
        )

    @cached_property
    def reader(self) -> Reader:
        return Reader(definition_sources(self.abbreviations, {}), self.words, limited=False)

    @cached_property
    def definitions(self) -> Definitions:
        """Every abbreviation, as a syntax tree."""
        return {word: self.reader.definition(word) for word in self.reader.sources}

    def read(self, text: str, variables: Iterable[str], condition: bool = True) -> Node:
        """The tree of a condition or a quantity, which may also read these variables."""
        words = replace(self.words, scalars=self.words.scalars | {*variables})
        return self.reader.read(text, "claim", words, condition)

    def code(self, text: str, variables: Iterable[str]) -> Code:
        """A quantity, ready to run."""
        return Interpreter(self.reader.definitions).compile(self.read(text, variables, condition=False))


@dataclass(frozen=True, eq=False)
class Obligation:
    """Most need only the first six fields. The claim takes one of four forms:

        `claim` is              its names are          who makes it
        text                    those of `notation`    nearly every reduction of `checks/`
        a tree                  the rule's own         `claims/` and `derivation/`
        a tree, `in_notation`   those of `notation`    `checks/learning/networks/`
        a function              in the scope it gets   a condition that no formula states for every n

    A function can only be tried at points, so it is proved by its routes.
    """

    # What is claimed.
    title: str
    claim: Claimed
    actions: str = ""  # names, separated by spaces
    payoffs: str = ""  # likewise; each ranges from lo to hi
    given: str | Node = ""  # the premise
    notation: Notation = Notation()
    chances: str = ""  # further variables in [0, 1]
    at_ends: bool = False  # the claim is affine in each payoff, so the two ends of the range are enough

    # Only for a tree.
    definitions: Definitions = field(default_factory=dict)  # that it may call
    in_notation: bool = False  # it is in the notation, with its own definitions besides
    numbered: int = 0  # in the notation, it names the actions 1 to this by their numbers

    # What a claim needs that its text does not show, as with a function.
    uses: str = ""  # what it reads, of "actions", "pi" and "p"
    spare: int = 0  # how many actions to name besides the rule's labels
    concrete: bool = False  # it is worked out action by action, so n must be a number

    # Hints for the search, which do not change what is claimed.
    costly: bool = False  # other routes to it are tried first
    updates_whole: bool = False  # it is likely to hold whatever tomorrow's state is
    by_bounds: bool = False  # it is likely to follow from bounds on the parts of the formulas

    # For the reader of a proof.
    theorem: str = ""  # the id in `proofs/` of the theorem that makes it enough, where no step cites one
    unshown: frozenset[str] = frozenset()  # definitions that a reader knows, and is not shown

    @property
    def in_rule_names(self) -> bool:
        return isinstance(self.claim, Node) and not self.in_notation

    @cached_property
    def is_for_the_kernel(self) -> bool:
        """The kernel cannot read a function, nor a mean over every action's payoff at once."""
        return self.tree is not None and not any(node.op == "worlds" for tree in self.used for node in tree.walk())

    @property
    def shows_claim(self) -> bool:
        """Whether a reader is shown the claim. A tree that was generated is too long to read."""
        return not self.in_notation

    @cached_property
    def variables(self) -> list[str]:
        return f"{self.actions} {self.payoffs} {self.chances}".split()

    @cached_property
    def tree(self) -> Node | None:
        if callable(self.claim):
            return None
        return self.notation.read(self.claim, self.variables) if isinstance(self.claim, str) else self.claim

    @cached_property
    def premise(self) -> Node | None:
        if isinstance(self.given, Node):
            return self.given
        return self.notation.read(self.given, self.variables) if self.given else None

    @cached_property
    def meanings(self) -> Definitions:
        """The definitions that the claim and the premise may call."""
        return self.definitions if self.in_rule_names else {**self.notation.definitions, **self.definitions}

    def as_claim(self, subject: Subject) -> Claim:
        """The obligation as the kernel takes it, with the ranges of whatever it reads."""
        assert self.tree is not None
        takes_means = any(node.op == "mean" for tree in self.used for node in tree.walk())
        on_vectors = [part for word in sorted(self._names) for part in subject.range_of(word, self.in_rule_names)]
        return Claim(
            self.tree,
            self.premise,
            self.actions.split(),
            self.payoffs.split(),
            self.chances.split(),
            at_ends=self.at_ends,
            definitions=self.meanings,
            in_rule_names=self.in_rule_names,
            on_vectors=on_vectors,
            reads_means="pi" in self._names or subject.observes.means,
            reads_draws=takes_means,
        )

    @cached_property
    def codes(self) -> tuple[Code | None, Callable[[Scope, Exact], object]]:
        """The premise and the claim, ready to run."""
        interpreter = Interpreter(self.meanings)
        claim = interpreter.compile(self.tree) if self.tree else self.claim
        assert callable(claim)
        return interpreter.compile(self.premise) if self.premise else None, claim

    @property
    def is_equation(self) -> bool:
        return self.tree is not None and self.tree.value == "=="

    @cached_property
    def margin(self) -> Code | None:
        """Of a claim that one side is the greater: that side less the other."""
        if self.tree is None or self.tree.op != "compare" or self.tree.value not in (">", ">=", "<", "<="):
            return None
        greater, lesser = self.tree.args if self.tree.value.startswith(">") else reversed(self.tree.args)
        return Interpreter(self.meanings).compile(Node("add", (greater, Node("neg", (lesser,)))))

    def applies(self, scope: Scope, domain: Domain) -> bool:
        """Whether the premise holds. Like an assumption, one that is undefined does not."""
        premise, _ = self.codes
        try:
            return premise is None or bool(premise(scope, domain))
        except Undefined:
            return False

    def holds(self, scope: Scope, domain: Exact) -> bool:
        _, claim = self.codes
        return not self.applies(scope, domain) or bool(claim(scope, domain))

    @cached_property
    def used(self) -> list[Node]:
        """The claim, and the body of each abbreviation that it uses."""
        trees = [tree for tree in (self.tree, self.premise) if tree]
        return [*trees, *(body for _, body in self.abbreviations)]

    @cached_property
    def abbreviations(self) -> tuple[tuple[Node, Node], ...]:
        """The head and the body of each abbreviation that is used, directly or through another."""
        found: dict[Node, Node] = {}
        stack = [tree for tree in (self.premise, self.tree) if tree]
        while stack:
            for node in stack.pop().walk():
                if node.op == "call" and (definition := self.meanings.get(node.value)):
                    head = Node("call", tuple(map(name, definition.arguments)), node.value)
                    if head not in found:
                        stack.append(definition.body)
                    found[head] = definition.body
        return tuple(found.items())

    @cached_property
    def _names(self) -> set[str]:
        """The free names of the claim and the premise."""
        return set().union(*(free_names(tree, self.meanings) for tree in (self.tree, self.premise) if tree))

    @cached_property
    def reads(self) -> set[str]:
        """The free names, with "actions" if it loops over them, and "pi" if it takes a mean."""
        ops = {node.op for tree in self.used for node in tree.walk()}
        names = set(self._names)
        if ops & {*LOOPS} or self.spare or self.concrete:
            names.add("actions")
        if ops & {"mean", "worlds"}:
            names.add("pi")
        return names | {*self.uses.split()}

    @cached_property
    def labels(self) -> Labels:
        if not self.in_rule_names:
            return Labels(self.numbered)
        return named_labels(filter(None, [self.tree, self.premise]), self.definitions, self.actions.split())
