"""Proves or refutes a claim that a user states in the formula language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from symlearn.checks.verdicts import refuse_bad_input
from symlearn.core.claims import Statement, replay_claim
from symlearn.core.net import Net
from symlearn.errors import InputError
from symlearn.language.labels import named_labels
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.spellings import spelt
from symlearn.language.syntax import FALSE, Definition, Node, index
from symlearn.language.tokens import is_name
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.stating import unproved_step
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.records.steps import Detail
from symlearn.rules.reading import BUILT_IN, definition_sources, split_head
from symlearn.rules.rule import Rule


@dataclass(frozen=True)
class Claim:
    """The arguments of `prove`, as text."""

    text: str
    given: str
    actions: str
    payoffs: str
    functions: tuple[str, ...]
    define: Mapping[str, str]


def _obligation(rule: Rule, claim: Claim) -> tuple[Subject, Obligation]:
    """Reads the claim, with the rule's names and its own."""
    heads = [split_head(head, "functions") for head in claim.functions]
    unknown = {word: len(arguments) for word, _, arguments in heads}
    variables = {**rule.parameters, **rule.state, rule.shares: True, "pi": True}
    own = f"{claim.actions} {claim.payoffs}".split()
    words = _vocabulary(rule, claim, variables, own, unknown)
    taken = dict.fromkeys([*variables, *own, *unknown], "the claim")
    reader = Reader(definition_sources({**_usable_definitions(rule, words), **claim.define}, taken), words)
    tree = reader.read(claim.text, "claim", words, condition=True)
    given = reader.read(claim.given, "given", words, condition=True) if claim.given else ""
    obligation = Obligation(
        "the claim holds", tree, claim.actions, claim.payoffs, given, definitions=reader.definitions
    )
    labels = _largest_label(obligation, rule.model.holds.response)
    # The shares of a population, unlike a mixed strategy, may leave an action out.
    zero_shares = rule.shares in rule.model.observes.variables
    return Subject((rule,), unknown, labels, zero_shares=zero_shares), obligation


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
    ends = {"lo", "hi"} - {*taken, *unknown, *defined}
    return Vocabulary(
        frozenset({"n", *ends, *own, *(word for word, each in variables.items() if not each)}),
        frozenset(word for word, each in variables.items() if each),
        {rule.model.holds.response: len(rule.model.observes.letters) + 1} | unknown,
        means=True,
    )


def _usable_definitions(rule: Rule, words: Vocabulary) -> dict[str, str]:
    """The rule's definitions that read only their arguments and names that the claim has too."""
    usable = {}
    for head, body in rule.table.get("define", {}).items():
        word, _, arguments = split_head(head, "define")
        if rule.reads(rule.definitions[word].body) <= {*words.scalars, *words.vectors, *arguments}:
            usable[head] = body
    return usable


def _largest_label(obligation: Obligation, response: str) -> int:
    """The largest action that the claim names by its number.

    The first, third and so on of the arguments of L or F are actions. Each is wrapped in a subscript here, so that
    `named_labels` sees it as one.
    """

    def marked(node: Node) -> Node:
        args = list(map(marked, node.args))
        if node.op == "call" and node.value == response:
            args[::2] = [index("pi", action) for action in args[::2]]
        return Node(node.op, tuple(args), node.value)

    definitions = {word: Definition(d.arguments, marked(d.body)) for word, d in obligation.definitions.items()}
    trees = [marked(tree) for tree in (obligation.tree, obligation.premise) if tree]
    return named_labels(trees, definitions, obligation.actions.split()).largest


def _statement(subject: Subject, obligation: Obligation) -> Statement:
    """The obligation as the core takes it."""
    assert obligation.tree is not None
    return Statement(
        subject.rule,
        obligation.tree,
        obligation.premise,
        obligation.definitions,
        tuple(obligation.actions.split()),
        tuple(obligation.payoffs.split()),
        tuple(subject.functions),
    )


def settle(rule: Rule, claim: Claim, patience: float, detail: Detail) -> Iterator[Result]:
    """The verdict on the claim. An unknown one is followed by another, for as long as more work may help."""
    subject, obligation = _obligation(rule, claim)
    prover = Prover(subject, patience, detail)
    while True:
        refuse_bad_input(prover)
        result = _result(prover, obligation)
        yield result
        if result.verdict != Verdict.UNKNOWN or not prover.try_harder():
            return


def _result(prover: Prover, obligation: Obligation) -> Result:
    subject, rule = prover.subject, prover.subject.rule
    settled, scope = prover.settle(obligation), scope_text(rule)
    stated = (unproved_step(obligation),)
    statement = _statement(subject, obligation)
    if settled.probe:
        found = replay_claim(statement, settled.probe.point, settled.probe.bound)
        if found is None:
            return Result(Verdict.UNKNOWN, "it seems to fail, but no counterexample could be certified", scope, stated)
        return Result(Verdict.REFUTED, "it is false or undefined at this point", scope, stated, found.evaluation)
    # With no point known to be in scope, a proof might hold only because it covers nothing.
    if not settled.proved or prover.setting is None:
        why = settled.obstacle or "found no point that satisfies the assumptions"
        return Result(Verdict.UNKNOWN, why, scope, stated, proved_for=settled.sizes if prover.setting else ())
    # A premise from which False follows never holds.
    if obligation.given and Prover(subject, prover.patience / 8).prove(replace(obligation, claim=FALSE)) is not None:
        raise InputError("can never hold, so the claim would cover nothing", "given")
    Net((rule,), prover.setting).test_statement(statement)
    return Result(Verdict.PROVED, "it holds on every branch", scope, settled.steps)
