"""The keys of a rule file, their types, and which of them go together."""

import difflib
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.files.tables import (
    below_heading,
    formula_text,
    known_keys,
    listed,
    one_of,
    plain_word,
    subtable,
    true_or_false,
    valid_text,
    whole_number,
)
from symlearn.language.parser import PLAIN_NUMBER
from symlearn.language.tokens import NAME, identifier
from symlearn.rules.environments import ENVIRONMENTS
from symlearn.rules.model import Holding

LEARNING = Holding(
    "learning",
    noun="learning rule",
    mixes=True,
    shares="sigma",
    share_noun="probability",
    response="L",
    gain="g",
    properties=("valid", "unbiased", "own_positive", "cross_negative", "monotone", "absolutely_expedient"),
)
IMITATION = Holding(
    "imitation",
    noun="imitation rule",
    mixes=False,
    shares="p",
    share_noun="share",
    response="F",
    gain="EIP",
    properties=("valid", "imitating", "improving"),
)
PROTOCOL = Holding(
    "protocol",
    noun="revision protocol",
    mixes=False,
    shares="p",
    share_noun="share",
    response="rate",
    gain="g",
    properties=("valid", "positive_correlation", "nash_stationary"),
)
KINDS = {holding.kind: holding for holding in (LEARNING, IMITATION, PROTOCOL)}
# These are about stochastic dominance. They may be asked of any rule, and change an exit status only when they are.
RISK_PROPERTIES = ("first_order_monotone", "risk_averse")
IDLE_LEARNER = {"kind": "learning", "B": 0}  # the table of a rule that never moves

TEXTS = ("name", "description", "source")
OWN_KEYS = {
    "learning": ("environments", "forgone", "samples", "sigma", "own", "other", "A", "B", "choose", "update"),
    "imitation": ("environments", "samples", "switch", "explore"),
    "protocol": ("rate",),
}
MISSING_RESPONSE = {
    "learning": ("own", "a learning rule needs `own` and `other`, or `B`, or `choose` and [update]"),
    "imitation": ("switch", "the probability of adopting a sampled action"),
    "protocol": ("rate", "the rate of switching from action i to action j"),
}
SOURCE_KEYS = ("forgone", "samples")  # they say what the agent sees
DEFAULT_PAYOFFS = ("0", "1")
FORMS = (("own", "other"), ("B", "A"), ("choose",), ("switch",), ("rate",))  # the keys of each way to write a response
FORMULA_TABLES = ("set", "define", "update")
TABLES = (*FORMULA_TABLES, "symbols")
SHARED_KEYS = ("kind", "actions", "parameters", "payoffs", "assume", "set", "define")
KEYS = (
    *TEXTS,
    *("kind", "forgone", "actions", "environments", "parameters", "payoffs", "assume", "set", "define"),
    *("sigma", "own", "other", "A", "B", "choose", "update", "samples", "switch", "explore", "rate", "symbols"),
)  # in the order in which they are saved
MISTAKEN_KEYS = {
    "foregone|counterfactual|^full.?information$": "unknown key; did you mean forgone?",
    "^peers$": "unknown key; did you mean samples?",
    "^(assumption|constraint|condition)s?$": "unknown key; did you mean assume?",
    "^(n|strategies|arms)$": "unknown key; did you mean actions?",
    "^type$": "unknown key; did you mean kind?",
    "^(definitions?|defs?)$": "unknown key; did you mean define?",
    "^rules?$": "a file holds one rule, with its keys at the top and no heading above them",
}
SIGN_FACTS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": ">= 0",
    "nonpositive": "<= 0",
    "nonzero": "!= 0",
    "zero": "== 0",
}
SYMBOL_KINDS = ("plain", "real", *SIGN_FACTS, "integer", "positive integer", "nonnegative integer")


def clean_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in their usual order and spelling, and every formula as text."""
    for key in given:
        for pattern, message in MISTAKEN_KEYS.items():
            if re.search(pattern, plain_word(key)):
                raise InputError(message, key)
    table = known_keys(given, KEYS)
    _refuse_swallowed_forgone(table)
    if "kind" not in table:
        _refuse_swallowed(table, KEYS)
        raise InputError('missing: write kind = "learning", "imitation" or "protocol"', "kind")
    table = {key: _clean(key, table[key]) for key in KEYS if key in table}
    for key in table:
        kinds = [kind for kind, keys in OWN_KEYS.items() if key in keys]
        if kinds and table["kind"] not in kinds:
            raise InputError(f'belongs to {" and ".join(kinds)} rules, and this one has kind = "{table["kind"]}"', key)
    _check_source(table)
    _check_form(table)
    _refuse_if_large(table)
    _refuse_idle_keys(table)
    return table


def _texts(value: Any) -> Iterator[str]:
    """Every string in a value, however deep."""
    if isinstance(value, dict | list):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _texts(entry)
    elif isinstance(value, str):
        yield value


def _refuse_if_large(table: Mapping[str, Any]) -> None:
    names = length = 0
    for key in (key for key in table if key not in TEXTS):
        if key in ("parameters", "define", "update"):
            names += len(table[key])
        texts = set(_texts(table[key])) if key in ("A", "B") else _texts(table[key])  # equal entries are read once
        length += sum(len(text) for text in texts if not PLAIN_NUMBER.fullmatch(text))
        if names > input_limits.NAMES:
            raise InputError(
                f"a rule may have at most {input_limits.NAMES:,} parameters, variables and definitions", key
            )
        if length > input_limits.TOTAL_LENGTH:
            raise InputError(f"a rule's formulas may have at most {input_limits.TOTAL_LENGTH:,} characters in all", key)


def _clean(key: str, value: Any) -> Any:
    """The value of one key in its usual type, or an `InputError`."""
    match key:
        case "name" | "description" | "source":
            return valid_text(value) if isinstance(value, str) else _as_text(value, key)
        case "kind":
            return one_of(value, key, tuple(KINDS))
        case "environments":
            return one_of(value, key, tuple(ENVIRONMENTS))
        case "actions":
            return whole_number(value, key, 2, input_limits.ACTIONS)
        case "samples":
            return whole_number(value, key, 0, input_limits.ACTIONS)
        case "forgone":
            return true_or_false(value, key)
        case "parameters":
            heads = (
                formula_text(head, key) for item in listed(value, key) for head in formula_text(item, key).split(",")
            )
            return list(filter(None, heads))
        case "assume":
            return list(filter(None, (formula_text(item, key) for item in listed(value, key))))
        case "payoffs" | "sigma":
            return [formula_text(item, key) for item in listed(value, key)]
        case "set" if any(isinstance(entry, list | tuple) for entry in subtable(value, key).values()):
            raise InputError('gives every action one value; for different ones assume "c[1] == 1/2", and so on', key)
        case "set" | "define" | "update":
            entries = subtable(value, key).items()
            return {valid_text(str(head)): formula_text(body, f"{key}.{head}") for head, body in entries}
        case "symbols":
            return {word: one_of(kind, f"{key}.{word}", SYMBOL_KINDS) for word, kind in subtable(value, key).items()}
        case "A" | "B" if isinstance(value, list | tuple):
            if not all(isinstance(row, list | tuple) and len(row) == len(value) for row in value):
                raise InputError("a matrix is a list of n rows, each with n entries", key)
            return [[formula_text(entry, key) for entry in row] for row in value]
    return formula_text(value, key)


def _as_text(value: Any, key: str) -> str:
    """TOML reads `source = 2001` as a number, and `name = 2024-05-01` as a date."""
    return str(value) if isinstance(value, date) else formula_text(value, key)


def _refuse_swallowed(table: Mapping[str, Any], wanted: tuple[str, ...]) -> None:
    """Raises if one of these keys stands below a heading, where TOML makes it a part of that table."""
    for heading in FORMULA_TABLES:
        if not isinstance(table.get(heading), Mapping):
            continue
        for key in table[heading]:
            if key in wanted:
                raise below_heading(key, heading)


def _refuse_swallowed_forgone(table: Mapping[str, Any]) -> None:
    """No formula is `true`, so `forgone = true` below a heading was meant as the key."""
    for heading in TABLES:
        entries = table.get(heading)
        if isinstance(entries, Mapping) and isinstance(entries.get("forgone"), bool):
            raise below_heading("forgone", heading)


def _refuse_idle_keys(table: Mapping[str, Any]) -> None:
    """A definition or a variable may have the name of a key, such as A. If no formula reads it, the key was meant.

    So `explore = "1/10"` below [define] is refused, unless some formula has the word `explore`.
    """
    keys = [*TEXTS, *SHARED_KEYS, *OWN_KEYS[table["kind"]]]
    meant = {key for key in keys if key not in ("A", "B") or "B" in table}
    meant |= {"assumption", "assumptions", "constraints", "conditions"}
    formulas = (text for key in table if key not in TEXTS for text in _texts(table[key]))
    read = {identifier(word) for text in set(formulas) for word in NAME.findall(re.sub("#.*", "", text))}
    for heading in ("define", "update"):
        for head in table.get(heading, ()):
            word = head if head in meant else plain_word(head)  # a and b are common names, and stay free
            misspelt = difflib.get_close_matches(word, ("assume", "explore", "samples", "actions"), cutoff=0.9)
            if (word in meant or misspelt) and identifier(head.strip()) not in read:
                raise below_heading(head, heading)


def _check_source(table: Mapping[str, Any]) -> None:
    """Raises unless the keys that say what the agent sees go together."""
    fewest = 1 if table["kind"] == "imitation" else 0
    if not fewest <= table.get("samples", fewest) <= input_limits.SAMPLES:
        raise InputError(f"a rule of this kind sees from {fewest} to {input_limits.SAMPLES} samples", "samples")
    if table.get("forgone") and table.get("samples"):
        raise InputError("cannot stand beside `forgone`, with which a learner already sees every payoff", "samples")


def _check_form(table: Mapping[str, Any]) -> None:
    """Raises unless the response is written in just one form, with all the keys that it needs."""
    _refuse_swallowed(table, ("kind", "assume", "parameters", "payoffs", "actions", "samples", "environments"))
    if table["kind"] == "imitation" and "explore" not in table:
        _refuse_swallowed(table, ("explore",))
    forms = [keys for keys in FORMS if any(key in table for key in keys)]
    if not forms:
        key, needed = MISSING_RESPONSE[table["kind"]]
        _refuse_swallowed(table, ("own", "other", "B", "choose", "switch", key))
        raise InputError(f"missing: {needed}", key)
    if len(forms) > 1:
        first, second = (next(key for key in keys if key in table) for keys in forms[:2])
        raise InputError(f"cannot stand beside `{first}`: a rule is written in one form", second)
    for present, needed in (("own", "other"), ("other", "own"), ("A", "B"), ("choose", "update")):
        is_given = table.get(needed) or table.get(needed) == ""  # the parser reports an empty formula
        if present in table and not is_given:
            _refuse_swallowed(table, (needed,))
            raise InputError(f"missing: it goes with `{present}`", needed)
    if "choose" in table and "sigma" in table:
        raise InputError("cannot be pinned where `choose` gives it; restrict the state with `assume`", "sigma")
    if len(table.get("payoffs", DEFAULT_PAYOFFS)) != 2:
        raise InputError(
            'expected [low, high]; for payoffs at those two ends only, add environments = "binary"', "payoffs"
        )


def number_of_actions(table: Mapping[str, Any]) -> int | None:
    """The number that `actions`, a pinned sigma or a matrix fixes, if any does. They must agree."""
    sizes = {key: len(table[key]) for key in ("sigma", "A", "B") if isinstance(table.get(key), list)}
    size = table.get("actions")
    for key, count in sizes.items():
        size = size or count
        if not 2 <= count <= input_limits.ACTIONS:
            raise InputError(f"expected one entry for each of 2 to {input_limits.ACTIONS:,} actions, not {count}", key)
        if count != size:
            raise InputError(f"is for {count} actions, but the rule has {size}", key)
    return size
