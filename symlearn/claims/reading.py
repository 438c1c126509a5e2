"""Reads a user's claim, with the names of its rule, its own variables, and f and the gain."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from symlearn.core.claims import Statement
from symlearn.derivation.means_only import needs_only_means
from symlearn.derivation.quantities import Glossary, as_drawn, at_the_mean, f_is_always_defined, motion_glossary
from symlearn.errors import InputError
from symlearn.language.labels import named_labels
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.spellings import spelt
from symlearn.language.syntax import Definition, Definitions, Node, index
from symlearn.language.tokens import is_name
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import BUILT_IN, definition_sources, split_head
from symlearn.rules.rule import Rule

TITLE = "the claim holds"


@dataclass(frozen=True)
class Claim:
    """The arguments of `prove`, as text."""

    text: str
    given: str
    actions: str
    payoffs: str
    functions: tuple[str, ...]
    define: Mapping[str, str]
    has_rule: bool = True  # if not, it stands beside a rule that never moves


class Reading(NamedTuple):
    """One claim twice. The core judges the statement, and takes f and the gain from their definitions."""

    subject: Subject
    statement: Statement
    obligation: Obligation  # for the prover, with formulas for f and the gain
    further_theorems: tuple[str, ...]  # on which those formulas rest, beside the obligation's own


def read(rule: Rule, claim: Claim, patience: float) -> Reading:
    heads = [split_head(head, "functions") for head in claim.functions]
    unknown = {word: len(arguments) for word, _, arguments in heads}
    variables = {**rule.parameters, **rule.state, **rule.model.observes.variables, rule.shares: True, "pi": True}
    own = f"{claim.actions} {claim.payoffs}".split()
    words = _vocabulary(rule, claim, variables, own, unknown)
    taken = dict.fromkeys([*variables, *own, *unknown], "the claim")
    reader = Reader(definition_sources({**_usable_definitions(rule, words), **claim.define}, taken), words)
    _refuse_another_reading(rule, reader.definitions)
    tree = reader.read(claim.text, "claim", words, condition=True)
    given = reader.read(claim.given, "given", words, condition=True) if claim.given else None
    actions, payoffs = tuple(claim.actions.split()), tuple(claim.payoffs.split())
    statement = Statement(rule, tree, given, reader.definitions, actions, payoffs, tuple(unknown))
    subject = Subject((rule,), unknown, _largest_label(statement))
    of_motion, theorems = _motion(subject, statement, patience) if statement.reads_motion else ({}, ())
    obligation = Obligation(
        TITLE,
        tree,
        claim.actions,
        claim.payoffs,
        given or "",
        definitions={**reader.definitions, **of_motion},
        uses="pi" if rule.model.observes.means else "",
        theorem=theorems[0] if theorems else "",
        unshown=frozenset(of_motion),
    )
    return Reading(subject, statement, obligation, theorems[1:])


def _motion(subject: Subject, statement: Statement, patience: float) -> tuple[Definitions, tuple[str, ...]]:
    """Formulas for f and the gain, as far as the statement reads them, and the theorems on which they rest."""
    rule, prover = subject.rule, Prover(replace(subject, functions={}), patience)
    glossary = _glossary_for_f(prover, has_premise=statement.premise is not None)
    both = {
        "f": Definition(("i",), glossary.quantity("f(i)", "i").tree),
        rule.model.holds.gain: Definition((), glossary.quantity("sum(f(k) * pi[k] for k in actions)").tree),
    }
    return {**glossary.definitions, **{word: both[word] for word in statement.reads_motion}}, glossary.theorems


def _glossary_for_f(prover: Prover, has_premise: bool) -> Glossary:
    """Chooses the formula that stands for f in a claim.

    The *plain* formula is the easier to prove things of, but it also reads the response to observations of chance 0.
    So if a rate divides by p[j], it is undefined at p[j] = 0, where f is not. The *exact* formula passes over those.
    """
    rule = prover.subject.rule
    if rule.forgone:
        # The plain formula will do. If the means are enough, then either the payoffs are sure, and it reads only what
        # can be observed, or the motion is proved affine, and so defined, at all payoffs. If they are not, it keeps a
        # mean over the forgone payoffs. The kernel has no term for that, so the claim can only be refuted.
        return motion_glossary(rule, at_the_mean if needs_only_means(prover) else None)

    plain = motion_glossary(rule)
    is_protocol = prover.subject.observes.means
    if not has_premise and not is_protocol:
        # A claim must be proved defined, so a gap in the plain formula can only lose a proof.
        return plain

    # A point where the premise is undefined is out of scope. So with the rate above, the premise f(i) > 0 would drop
    # the points with p[j] = 0, and a claim that is false there could be proved. A protocol with no premise risks only a
    # lost proof, but protocols often divide by a share.
    if f_is_always_defined(prover, plain):
        return plain
    return motion_glossary(rule, as_drawn, in_use_only=True)


def _vocabulary(
    rule: Rule, claim: Claim, variables: Mapping[str, bool], own: list[str], unknown: dict[str, int]
) -> Vocabulary:
    """The names that the claim may use. Raises if one of its own variables or unknown functions clashes."""
    for word in own:
        if not is_name(word) or own.count(word) > 1 or word in unknown:
            raise InputError(f"{word!r} is not a name, or is given twice", "for_actions, for_payoffs")
    defined = [split_head(head, "define")[0] for head in claim.define]
    # The rule's definitions are read again beside these names, so none may hide one of the rule's, in any spelling.
    taken = {*variables, *rule.definitions, *BUILT_IN, "root", "new"}
    for word in (*own, *unknown, *defined):
        if spelt(word, taken.__contains__) in taken:
            raise InputError(f"the name {word} is already in use", "claim")
    declared = {*taken, *own, *unknown, *defined}
    holds, source = rule.model.holds, rule.model.observes
    ends = {"lo", "hi"} - {*taken, *unknown, *defined} if rule.model.environments.bounded else set()
    ours = {holds.response: len(source.arguments)}
    if claim.has_rule:
        ours |= {"f": 1, holds.gain: 0}
    functions = {word: count for word, count in ours.items() if word not in declared}
    other_gain = {"g": "EIP", "EIP": "g"}[holds.gain]
    return Vocabulary(
        frozenset({"n", *ends, *own, *(word for word, each in variables.items() if not each)}),
        frozenset(word for word, each in variables.items() if each),
        functions | unknown,
        means=True,
        vector_places={holds.response: 1} if source.forgone and holds.response in functions else {},
        absent={other_gain: f"this rule's gain is called {holds.gain}"} if claim.has_rule else {},
    )


def _usable_definitions(rule: Rule, words: Vocabulary) -> dict[str, str]:
    """The rule's definitions that read only their arguments and names that the claim has too."""
    usable = {}
    for head, body in rule.table.get("define", {}).items():
        word, _, _ = split_head(head, "define")
        use = Node("call", (), word)
        if rule.reads(use) <= {*words.scalars, *words.vectors} and not _loops_over_samples(use, rule.definitions):
            usable[head] = body
    return usable


def _refuse_another_reading(rule: Rule, definitions: Definitions) -> None:
    """Beside the claim's names, each of the rule's definitions must be read as the same tree as it is in the rule."""
    for word, definition in rule.definitions.items():
        if definitions.get(word, definition) != definition:
            raise InputError(f"one of its names is already in use, for a local variable of the rule's {word}", "claim")


def _loops_over_samples(formula: Node, definitions: Definitions) -> bool:
    for node in formula.walk():
        is_defined = node.op == "call" and node.value in definitions
        if node.op == "samples" or (is_defined and _loops_over_samples(definitions[node.value].body, definitions)):
            return True
    return False


def _largest_label(statement: Statement) -> int:
    """The largest action that the claim names by its number.

    Each action that the response or f is given is wrapped in a subscript here, so that `named_labels` sees it as one.
    """

    def marked(node: Node) -> Node:
        args = list(map(marked, node.args))
        for place in statement.action_places(node):
            args[place] = index("pi", args[place])
        return Node(node.op, tuple(args), node.value)

    definitions = {word: Definition(d.arguments, marked(d.body)) for word, d in statement.definitions.items()}
    trees = [marked(tree) for tree in (statement.claim, statement.premise) if tree]
    return named_labels(trees, definitions, statement.actions).largest
