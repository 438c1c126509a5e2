"""Proves or refutes a condition that the user states, about a rule or about none."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any, Unpack

from symlearn.api import engine
from symlearn.api.arguments import as_list, as_mapping, as_premise, is_sympy, names, without_sympy, words
from symlearn.api.options import Options, RuleLike, deadline_in, prepared
from symlearn.errors import InputError
from symlearn.files.tables import formula_text
from symlearn.language.parser import parse
from symlearn.language.pasted_latex import explained, is_pasted
from symlearn.language.spellings import spelt
from symlearn.language.syntax import free_names
from symlearn.language.tokens import NAME, identifier
from symlearn.records.results import Result
from symlearn.records.steps import Detail
from symlearn.rules.pairs import words_for_samples
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule
from symlearn.rules.schema import IDLE_LEARNER
from symlearn.run import pool

ACTION_LETTERS, PAYOFF_LETTERS = "ijkr", "xyz"


def prove(
    claim: Any,
    rule: RuleLike | None = None,
    *,
    for_actions: Any = (),
    for_payoffs: Any = (),
    given: Any = (),
    parameters: Any = (),
    functions: Any = (),
    define: Mapping[Any, Any] | None = None,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Result:
    """Proves or refutes a condition for all the actions and payoffs named, all parameters, states and bandits, every n.

    The condition may use sigma, pi, E(…), lo and hi; further `parameters` such as "a" or "c[i]"; unknown `functions`
    such as "B(j, i)"; and a rule's names, its response L, F or rate, its motion f(i), and its gain g or EIP.

    Unless they are declared otherwise, i, j, k and r are any actions. x, y and z are any payoffs or, with no rule, any
    real numbers.

    Each part may be text or SymPy. Free symbols become parameters, and their assumptions become the claim's.
    """
    deadline = deadline_in(options)
    base = prepared(rule, {}) if rule is not None else None

    # Each of these is read more than once.
    parameters, functions = _rereadable(parameters), _rereadable(functions)
    for_actions, for_payoffs = _rereadable(for_actions), _rereadable(for_payoffs)
    given = as_list(given)
    options["assume"] = as_list(options.get("assume"))

    table = _rule_table(base, words(parameters))
    actions, payoffs = (list(map(identifier, words(listed))) for listed in (for_actions, for_payoffs))
    define = as_mapping(define, "define", '{"twice(u)": "2 * u"}')
    defined = _names_in(_heads(define)) | ({*base.definitions, base.model.holds.gain} if base else set())
    premises = [_condition(premise, "given", defined) for premise in given if premise != ""]

    formulas = [claim, *given, *options["assume"]]
    declared = [*as_list(parameters), *as_list(for_actions), *as_list(for_payoffs)]
    if any(map(is_sympy, [*formulas, *declared, *define, *define.values()])):
        from symlearn.sympy_bridge.claims import with_symbols

        parts = [formulas, declared, define]
        table, implied = with_symbols(table, parts, actions, payoffs, _heads(define), has_rule=base is not None)
        premises = [*implied, *premises]

    text, definitions = _condition(claim, "claim"), _definitions(define)
    declared_names = {*actions, *payoffs, *_declared(table, base, [*words(functions), *definitions])}
    free = _free_letters([text, *premises], definitions) - declared_names
    actions += [letter for letter in ACTION_LETTERS if letter in free]
    if base is None:
        assumed = _free_letters([_condition(each, "assume") for each in options["assume"]], {}) - declared_names
        table["parameters"] = [*table["parameters"], *(letter for letter in PAYOFF_LETTERS if letter in free | assumed)]
    else:
        payoffs += [letter for letter in PAYOFF_LETTERS if letter in free]

    found = prepared(read_rule(table), options)
    if base is not None:
        _refuse_names_in_use(base, found)
        _refuse_another_reading(base, table["parameters"])
    statement = {
        "text": text,
        "given": _conjunction(premises),
        "actions": " ".join(actions),
        "payoffs": " ".join(payoffs),
        "functions": tuple(words(functions)),
        "define": definitions,
        "has_rule": base is not None,
    }
    return _best_result(found, statement, detail, deadline)


def _declared(table: Mapping[str, Any], base: Rule | None, heads: list[str]) -> set[str]:
    """The names of the parameters, of the rule's state and definitions, and of these heads."""
    of_the_rule = [*base.state, *base.definitions] if base else []
    typed = [part for head in table["parameters"] for part in head.split(",")] + heads
    return {*of_the_rule, *_names_in(typed)}


def _names_in(heads: list[str]) -> set[str]:
    """The name that each head declares, such as `twice` for `twice(u)`."""
    return {identifier(match[0]) for head in heads if (match := NAME.search(head))}


def _free_letters(conditions: list[str], definitions: Mapping[str, str]) -> set[str]:
    """The names that these texts read from outside. One that cannot be parsed is reported later, under its key."""
    free: set[str] = set()
    for head, text in [*(("", condition) for condition in conditions), *definitions.items()]:
        if is_pasted(text):  # the spelling that its refusal recommends may read any of its letters
            free |= set(identifier(text))
        with suppress(InputError):
            free |= free_names(parse(text)) - set(NAME.findall(head))
    return free


def _rereadable(given: Any) -> Any:
    """A list in the place of an iterator, which can be read only once."""
    return list(given) if isinstance(given, Iterator) else given


def _rule_table(base: Rule | None, parameters: list[str]) -> dict[str, Any]:
    """The rule's table with further parameters. A claim about no rule is read beside a rule that never moves."""
    table: dict[str, Any] = dict(IDLE_LEARNER if base is None else base.table)
    table["parameters"] = [*table.get("parameters", []), *parameters]
    return table


def _refuse_names_in_use(base: Rule, extended: Rule) -> None:
    """Refuses a new parameter that the rule's formulas would read, so that the claim would be about another rule.

    That is another spelling of one of its names, or a word by which it speaks of its samples.
    """
    known, of_samples = {*base.parameters, *base.state, *base.definitions}, words_for_samples(base)
    for word in extended.parameters:
        if word in known:
            continue
        if word in of_samples:
            raise InputError(f"the name {word} is already in use, for the rule's samples", "parameters")
        other = spelt(word, known.__contains__)
        if other != word:
            raise InputError(f"the name {word} is already in use, as {other}", "parameters")


def _refuse_another_reading(base: Rule, parameters: list[str]) -> None:
    """Beside these parameters, each of the rule's formulas must be read as the same tree as it is without them."""
    if parameters == list(base.table.get("parameters", [])):
        return
    again = read_rule({**base.table, "parameters": parameters})
    if again.definitions != base.definitions or list(again.every_formula()) != list(base.every_formula()):
        raise InputError("one of these names is already in use, for a local variable of the rule", "parameters")


def _condition(value: Any, key: str, defined: Collection[str] = ()) -> str:
    """The text of a condition that was given as text or in SymPy."""
    if isinstance(value, bool):
        raise InputError("Python's == and != give True or False at once: write Eq(a, b) or Ne(a, b), or text", key)
    try:
        text = as_premise(value, defined) if key == "given" else without_sympy(value)
    except InputError as error:
        raise error.under(key) from None
    if not isinstance(text, str):
        raise InputError(f"expected a condition as text or in SymPy, not {type(value).__name__}", key)
    return text


def _conjunction(conditions: list[str]) -> str:
    if len(conditions) == 1:
        return conditions[0]
    for condition in conditions:  # stray brackets in one could pair with those that are put around it
        try:
            parse(condition)
        except InputError as error:
            raise explained(error, condition).under("given") from None
    return " and ".join(f"({condition})" for condition in conditions)


def _heads(define: Mapping[Any, Any]) -> list[str]:
    """The left side of each definition as text, such as `twice(u)`."""
    return names(list(define))


def _definitions(define: Mapping[Any, Any]) -> dict[str, str]:
    heads = _heads(define)
    bodies = [formula_text(without_sympy(body), "define") for body in define.values()]
    return dict(zip(heads, bodies, strict=True))


def _best_result(rule: Rule, statement: Mapping[str, Any], detail: Detail, deadline: float) -> Result:
    results: list[Result] = []  # each is better than the one before
    try:
        for result in engine.answers("prove", deadline, rule, statement, detail):
            results.append(result)
    except pool.Stopped as stopped:
        if not results:
            return engine.unknown(rule, stopped)
    return results[-1]
