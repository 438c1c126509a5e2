"""Turns the table of a rule file into a `Rule`, or says what is wrong with it."""

import copyreg
import graphlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from symlearn import input_limits
from symlearn.errors import InputError, did_you_mean
from symlearn.files.tables import listed, whole_number
from symlearn.language.latex_commands import REMAINS
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.pasted_latex import explained
from symlearn.language.spellings import spelt
from symlearn.language.syntax import FUNCTIONS, LOOPS, Node, updated_name
from symlearn.language.tokens import WORDS, identifier, is_name
from symlearn.rules.arithmetic import rational, worked_out
from symlearn.rules.lowering import Form, Slot
from symlearn.rules.model import Matrix
from symlearn.rules.rule import Rule
from symlearn.rules.schema import DEFAULT_PAYOFFS, clean_table, number_of_actions

HEAD = re.compile(r"([^\s\[\(]++)\s*+(?:\[\s*+(\w*+)\s*+\]|\(([^()]*+)\))?")
BUILT_IN = {*FUNCTIONS, *LOOPS, *WORDS, "n", "actions"} - {"prod"}  # a rule may have its own prod, which has no `for`
ABSENT = {
    "x": "it is a payoff that is drawn only after this is needed; its range is set by payoffs = [low, high]",
    "j": "it is an action that is drawn only after this is needed",
    "i": "there is no one action to speak of; for all of them write all(… for k in actions)",
    "actions": "it is only for loops, as in sum(… for k in actions); their number is n",
}


def reserved(table: Mapping[str, Any]) -> dict[str, str]:
    """The names that a rule of this kind cannot declare, and who uses each."""
    form = Form(table)
    return dict.fromkeys([*BUILT_IN, "pi", "π"], "the rule language") | dict.fromkeys(
        form.reserved, "this kind of rule"
    )


def read_rule(given: Mapping[str, Any]) -> Rule:
    """The rule that a table describes. Raises `InputError`, under the key at fault, if there is none."""
    table = clean_table(given)
    form = Form(table)
    taken = reserved(table)
    parameters = _variables(table.get("parameters", []), "parameters", taken)
    memory = _variables(table.get("update", {}), "update", taken)
    reading = _Reading(form, parameters, memory, definition_sources(table.get("define", {}), taken))
    actions, payoffs = number_of_actions(table), reading.payoffs()
    assumptions = tuple(reading.read(text, "assume", Slot(), condition=True) for text in table.get("assume", []))
    rule = Rule(
        table=table,
        model=form.lowered(
            reading.response_formulas(),
            reading.response_tables(),
            reading.sigma() if "sigma" in table else None,
            reading.reader.definitions,
            reading.declared,
        ),
        actions=actions,
        payoffs=payoffs,
        parameters=parameters,
        values=reading.values,
        assumptions=assumptions,
        definitions=reading.reader.definitions,
        updates=reading.updates(),
        state=form.state | memory,
    )
    _refuse_circular_updates(rule)
    return rule


# A rule holds compiled formulas, which cannot be pickled, so it travels as its table and is read again.
copyreg.pickle(Rule, lambda rule: (read_rule, (dict(rule.table),)))


def narrowed(
    rule: Rule,
    actions: int | None = None,
    values: Mapping[str, Any] | None = None,
    assume: Iterable[str] | str = (),
    environments: str | None = None,
) -> Rule:
    """The rule with the options that every command takes written into it."""
    if actions is None and environments is None and not values and not assume:
        return rule
    table = dict(rule.table)
    if actions is not None:
        table["actions"] = actions = whole_number(actions, "actions", 2, input_limits.ACTIONS)
        if rule.actions not in (None, actions):
            raise InputError(f"the rule is for {rule.actions} actions, not {actions}", "actions")
    if values:
        table["set"] = {name: str(value) for name, value in rule.values.items()} | by_parameter(rule.parameters, values)
    if assume:
        table["assume"] = [*table.get("assume", []), *listed(assume, "assume")]
    if environments is not None:
        table["environments"] = environments
    return replace(read_rule(table), file=rule.file)


def by_parameter(parameters: Iterable[str], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values under the names that the rule declares."""
    named = {}
    for given, value in values.items():
        word = parameter_named(parameters, given, "set")
        if word in named:
            raise InputError("given twice", f"set.{word}")
        named[word] = value
    return named


def parameter_named(parameters: Iterable[str], given: str, key: str) -> str:
    """The parameter that a user means, in any spelling. An error is reported under the key."""
    known = dict.fromkeys(parameters)
    word = spelt(identifier(given.strip().removesuffix("[i]")), known.__contains__)
    if word in known:
        return word
    advice = did_you_mean(word, known) or f"; it has {', '.join(known) or 'none'}"
    raise InputError(f"the rule has no parameter {given}{advice}", key)


def variable_head(word: str, per_action: bool) -> str:
    """A variable as a rule file declares it: `t`, or `v[i]`."""
    return f"{word}[i]" if per_action else word


def split_head(head: str, key: str) -> tuple[str, str | None, tuple[str, ...]]:
    """The name, subscript and arguments of a head such as `t`, `v[i]` or `rate(a, b)`."""
    match = HEAD.fullmatch(head.strip())
    if not match or REMAINS.match(head):
        raise _not_a_name(head, key)
    word, subscript, in_brackets = identifier(match[1]), match[2], match[3] or ""
    arguments = tuple(identifier(part.strip()) for part in in_brackets.split(",") if part.strip())
    if not all(map(is_name, (word, *arguments))):
        raise _not_a_name(head, key)
    if len(set(arguments)) < len(arguments):
        raise InputError(f"{head!r} has two arguments of one name", key)
    return word, subscript, arguments


def _not_a_name(head: str, key: str) -> InputError:
    return explained(InputError(f"{head!r} is not a name"), head, functions=re.findall(r"(\w+)\(", head)).under(key)


def _claim(word: str, key: str, taken: dict[str, str]) -> None:
    """Marks a name as taken by this key, or raises if it is already taken."""
    if word in taken:
        raise InputError(f"the name {word} is already used by {taken[word]}: choose another", key)
    taken[word] = f"`{key}`"


def _variables(heads: Iterable[str], key: str, taken: dict[str, str]) -> dict[str, bool]:
    """The names that these heads declare, and whether each has one entry per action."""
    variables = {}
    for head in heads:
        word, subscript, arguments = split_head(head, key)
        if arguments or subscript not in (None, "i"):
            raise InputError(f"write {word}, or {word}[i] for one entry per action, not {head}", key)
        _claim(word, key, taken)
        variables[word] = subscript is not None
    return variables


def definition_sources(table: Mapping[str, str], taken: dict[str, str]) -> dict[str, tuple[tuple[str, ...], str]]:
    """The arguments and the unread body of each definition, by its name."""
    sources = {}
    for head, body in table.items():
        word, subscript, arguments = split_head(head, "define")
        if subscript is not None:
            raise InputError(f'a definition takes arguments in round brackets: write "{word}({subscript})"', "define")
        _claim(word, "define", taken)
        sources[word] = (arguments, body)
    return sources


class _Reading:
    """Reads each formula of a rule with the names that it may use."""

    def __init__(
        self,
        form: Form,
        parameters: dict[str, bool],
        memory: dict[str, bool],
        sources: Mapping[str, tuple[tuple[str, ...], str]],
    ) -> None:
        self.form, self.table, self.parameters, self.memory = form, form.table, parameters, memory
        variables = {"n": False} | parameters | memory | form.shares
        self.base = Vocabulary(
            scalars=frozenset(word for word, each in variables.items() if not each),
            vectors=frozenset(word for word, each in variables.items() if each),
            absent=ABSENT | form.absent,
        )
        self.declared = {*parameters, *memory, *sources}
        self.reader = Reader(sources, self.words(form.everything))
        given = by_parameter(parameters, self.table.get("set", {}))
        self.values = {word: self.value(text, f"set.{word}") for word, text in given.items()}
        self.reader.gauge.fix(self.values)

    def words(self, slot: Slot) -> Vocabulary:
        """The rule's names, and what the slot adds. A name that the rule declares wins over one of those."""
        base = self.base
        return replace(
            base,
            scalars=base.scalars | (set(slot.letters) - self.declared),
            vectors=(base.vectors | set(slot.vectors)) - set(slot.absent),
            updated=frozenset(self.memory if slot.updated else ()),
            samples=slot.samples,
            absent={**base.absent, **slot.absent},
        )

    def read(self, text: str, key: str, slot: Slot, condition: bool = False) -> Node:
        return self.reader.read(text, key, self.words(slot), condition)

    def value(self, text: str, key: str) -> Node:
        """A formula with no variables."""
        node = Reader({}, Vocabulary()).read(text, key, Vocabulary())
        if any(part.op in LOOPS for part in node.walk()):
            raise InputError("expected a number, which cannot depend on the actions", key)
        rational(node, key)  # reports a division by zero
        return node

    def constants(self, texts: Iterable[str], key: str) -> tuple[Node, ...]:
        """Formulas in the parameters alone."""
        words = replace(self.base, scalars=self.base.scalars - set(self.memory), vectors=frozenset())
        return tuple(self.reader.read(text, key, words) for text in texts)

    def payoffs(self) -> tuple[Node, Node]:
        ends = self.constants(self.table.get("payoffs", DEFAULT_PAYOFFS), "payoffs")
        low, high = (rational(end, "payoffs", self.values) for end in ends)
        if low is not None and high is not None and low >= high:
            raise InputError("the low end must be below the high end", "payoffs")
        return ends[0], ends[1]

    def sigma(self) -> tuple[Node, ...]:
        """The pinned strategy. Plain arithmetic is checked here, and the prover judges anything else."""
        pinned = self.constants(self.table["sigma"], "sigma")
        shares = [rational(share, "sigma", self.values) for share in pinned]
        for action, share in enumerate(shares, 1):
            if share is not None and share <= 0:
                raise InputError(f"every action needs a positive probability, but action {action} has {share}", "sigma")
        total = worked_out("add", shares)
        if total not in (None, 1):
            message = f"the probabilities must sum to 1, but they sum to {total}"
            if any("." in text for text in self.table["sigma"]):
                message += '; numbers are exact, so write "1/3" and not 0.33'
            raise InputError(message, "sigma")
        return pinned

    def response_formulas(self) -> dict[str, Node]:
        formulas = {}
        for key, slot in self.form.slots.items():
            text = self.table[key]
            if isinstance(text, str):
                formulas[key] = self.read(text, key, slot)
        return formulas | self.form.defaults

    def response_tables(self) -> dict[str, Matrix]:
        matrices = {}
        for key, slot in self.form.slots.items():
            rows = self.table[key]
            if isinstance(rows, list):
                words = self.words(slot)
                texts = dict.fromkeys(text for row in rows for text in row)
                entries = {text: self.reader.read(text, key, words) for text in texts}
                matrices[key] = tuple(tuple(entries[text] for text in row) for row in rows)
        return matrices

    def updates(self) -> dict[str, Node]:
        bodies = zip(self.memory.items(), self.table.get("update", {}).values(), strict=True)
        return {word: self.read(text, f"update.{word}", self.form.update_slot(each)) for (word, each), text in bodies}


def _refuse_circular_updates(rule: Rule) -> None:
    variables = {updated_name(word): word for word in rule.updates}
    needs = {
        word: {variables[read] for read in rule.reads(formula) if read in variables}
        for word, formula in rule.updates.items()
    }
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        raise InputError(f"new(…) goes round in a circle: {' → '.join(error.args[1])}", "update") from None
