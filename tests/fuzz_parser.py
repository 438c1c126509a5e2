"""Fuzzes the readers of formulas, rule files and cases: every input must end in a result or an `InputError`.

python tests/fuzz_parser.py --seconds 600 --seed 1
"""

import argparse
import json
import random
import re
import time
from collections import Counter

import symlearn as sl
from symlearn.core.point import to_point
from symlearn.files.reading import json_table, toml_table
from symlearn.language.normal import normal_form
from symlearn.language.parser import parse
from symlearn.rules.files import CATALOGUE
from symlearn.rules.pairs import on_common_ground
from symlearn.rules.schema import KEYS

FILES = [path.read_text(encoding="utf-8") for path in sorted(CATALOGUE.glob("*.toml"))]
CASE = """{"actions": 2, "parameters": {"a": "1/2"}, "state": {"sigma": ["1/4", 0.75]}, "population": [1, 2],
"bandit": [{"0": "1/2", "1": 0.5}, "sqrt(2)/2"], "observation": [[1, "root(t^5 - t - 1, 1) - 1"]]}"""
PIECES = [
    *"+ - * / ^ ** ( ) [ ] , . = == != < <= > >= _ _+ # { } | % : ; \\ ' \" 0 1 2 0.5 1e3 1e-400 9^9 999999".split(),  # noqa: SIM905
    *"if else and or not for in actions True False sum all any max min abs exp log sqrt tanh new root E".split(),  # noqa: SIM905
    *"i j k r n x y z a t q v p pi sigma alpha lambda σ α λ π − × · ≤ ≥ ≠ ² ⁻¹ ⁿ ᵢ ₁ ½ ⁺ ∧ ¬ （ ） 𝛼 𝐢𝐟 ⑴".split(),  # noqa: SIM905
    *[" ", "\n", "\r\n", "\t", "\0", "\x1b", "\x7f", "\u00a0", "\u0301", "\u2028", "\u202e", "\ufeff", "\ud800", '"""'],
    *[" for k in actions", " if k != i", "sigma[k]", "[define]", "[update]", "[set]", "null", "inf", "nan"],
]
VALUES = [0, 1, 2, 3, -1, 0.5, 1e308, True, "", "a", "1/0", "sure", [], [[]], [1, 2], ["1/2", "1/2"], [[1, 0], [0, 1]]]
VALUES += [{}, {"a": 1}, {"a": {}}, {"q[i]": "x"}, {"f(a)": "f(a)"}, ["c[i]"], "learning", "imitation"]
SLOW_SECONDS = 2


def mutated(text, chance):
    parts = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(chance.choice((1, 1, 1, 2, 3, 8))):
        start = chance.randrange(len(parts) + 1)
        span = slice(start, start + chance.choice((0, 0, 1, 1, 2, 6)))
        stranger = chr(chance.randrange(chance.choice((0x80, 0x3000, 0x110000))))
        choices = (
            [],
            [chance.choice(PIECES)],
            [chance.choice(PIECES)],
            [stranger],
            parts[span] * chance.choice((2, 300)),
        )
        parts[span] = chance.choice(choices)
    return "".join(parts)


def formula(chance, depth=4):
    if not depth or chance.random() < 0.2:
        return chance.choice(("i", "j", "x", "n", "0", "1", "2", "0.5", "1000", "sigma[i]", "k", "y", "½"))
    shapes = (
        "@ + @",
        "@ - @",
        "@ * @",
        "@ / @",
        "@^@",
        "-@",
        "(@)",
        "(@)²",
        "@ < @",
        "@ == @",
        "@ if @ else @",
        "exp(@)",
    )
    shapes += ("max(@, @)", "sum(@ for k in actions if @)", "sigma[@]", "(not @)", "(@ > @ and @ <= @)", "sqrt(@)")
    return re.sub("@", lambda _: formula(chance, depth - 1), chance.choice(shapes))


def changed_table(chance):
    """Valid TOML, so that the input reaches the formulas and the schema."""
    table = toml_table(chance.choice(FILES))
    inner = chance.choice([table, table, *(value for value in table.values() if isinstance(value, dict))])
    key = chance.choice([key for key in inner if key not in ("description", "source")])
    if chance.random() < 0.2:
        table[chance.choice(KEYS)] = chance.choice(VALUES)
    elif isinstance(inner[key], list):
        inner[key] = [mutated(str(entry), chance) if chance.random() < 0.5 else entry for entry in inner[key]]
    else:
        inner[key] = formula(chance) if chance.random() < 0.4 else mutated(str(inner[key]), chance)
    return "\n".join(f"{key} = {as_toml(value)}" for key, value in table.items())


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(key)} = {as_toml(entry)}" for key, entry in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def read_formula(text):
    node = parse(text)
    try:
        assert normal_form(parse(str(node))) == normal_form(node)
    except sl.InputError as error:  # printing may add brackets or digits
        assert "nested" in error.message or "at most" in error.message, error


def read_rule(text):
    rule = sl.loads(text)
    try:
        assert sl.loads(sl.dumps(rule)) == rule
    except sl.InputError as error:
        raise AssertionError(f"cannot load what was saved: {error}") from None
    on_common_ground(rule, rule)


def read_case(text):
    to_point(sl.load("reward-inaction"), sl.Case.from_json(json_table(text)))


def inputs(seed):
    chance = random.Random(seed)
    while True:
        yield read_formula, mutated(formula(chance), chance)
        yield read_formula, "".join(chance.choices(PIECES, k=chance.randrange(9)))
        yield read_rule, mutated(chance.choice(FILES), chance)
        yield read_rule, changed_table(chance)
        yield read_rule, changed_table(chance)
        yield read_case, mutated(CASE, chance)


def outcome(read, text):
    try:
        read(text)
    except sl.InputError as error:
        assert error.message and len(str(error)) < 4000
        return "refused"
    return "read"


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=600)
    options.add_argument("--seed", type=int, default=1)
    given, counts = options.parse_args(), Counter()
    end = time.monotonic() + given.seconds
    for read, text in inputs(given.seed):
        if time.monotonic() > end:
            break
        started = time.process_time()
        try:
            counts[outcome(read, text)] += 1
            assert time.process_time() - started < SLOW_SECONDS, "slow"
        except Exception as error:
            counts["faults"] += 1
            print(f"{read.__name__}: {ascii(error)[:300]}\n    {ascii(text)[:1500]}", flush=True)
    print(f"{counts['read']:,} read, {counts['refused']:,} refused, {counts['faults']:,} faults")
    return bool(counts["faults"])


if __name__ == "__main__":
    raise SystemExit(main())
