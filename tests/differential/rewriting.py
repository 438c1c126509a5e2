"""Other ways to write one rule. Each gives a new table, or None where it does not apply."""

import ast
import re

from tests.differential.arithmetic import parse
from tests.differential.setting import size_of

RESPONSES = ("own", "other", "A", "B", "choose", "update", "switch", "explore", "rate", "define")
ACTIONS = frozenset("ijkrghmlo")  # the letters that the generated rules use for actions
OF_ACTIONS = ("w", "half", "drift", "moved", "weight")  # their definitions whose arguments are actions


def _mapped(change, value):
    if isinstance(value, dict):
        return {key: _mapped(change, entry) for key, entry in value.items()}
    return [_mapped(change, entry) for entry in value] if isinstance(value, list) else change(value)


def _everywhere(table, change, keys=RESPONSES):
    return table | {key: _mapped(change, table[key]) for key in keys if key in table}


class _BareLoops(ast.NodeTransformer):
    """Python would write sum((… for k in actions)), with two pairs of brackets."""

    def visit_GeneratorExp(self, node):
        return ast.Name(ast.unparse(self.generic_visit(node))[1:-1])


def _transformed(table, transformer, keys=RESPONSES):
    return _everywhere(table, lambda text: ast.unparse(_BareLoops().visit(transformer.visit(parse(text)))), keys)


def as_own_and_other(table):
    """Equations (1) and (2) of Proposition 1, written out."""
    if "B" not in table:
        return None

    def entry(matrix):
        if isinstance(matrix, str):
            return matrix
        rows = [" ".join(f"{text} if i == {i} else" for i, text in enumerate(row, 1)) for row in matrix]
        return " ".join(f"({row} 0) if j == {j} else" for j, row in enumerate(rows, 1)) + " 0"

    step = f"(({entry(table.get('A', '0'))}) + ({entry(table['B'])}) * x)"
    rest = {key: value for key, value in table.items() if key not in ("A", "B")}
    return rest | {"own": f"sigma[i] + (1 - sigma[i]) * {step}", "other": f"sigma[i] - sigma[i] * {step}"}


def with_a_state(table):
    """The mixed strategy is kept as a state of its own."""
    table = as_own_and_other(table) or table
    if "own" not in table or "sigma" in table:
        return None
    update = table.get("update", {}) | {"kept[i]": f"({table['own']}) if i == j else ({table['other']})"}
    rest = {key: value for key, value in table.items() if key not in ("own", "other")}
    assume = [*table.get("assume", []), "sum(kept[k] for k in actions) == 1"]
    return rest | {"choose": "kept[i]", "update": update, "assume": assume}


def _with_samples(table, count):
    """Schlag §3: apply the rule to one of several samples, picked at random."""
    if table["kind"] != "imitation" or table.get("samples", 1) > 1:
        return None
    return table | {"samples": count, "switch": f"({table['switch']}) / {count}"}


def with_two_samples(table):
    return _with_samples(table, 2)


def with_three_samples(table):
    return _with_samples(table, 3)


def _shown(table, **more):
    """A learner who ignores what more she is shown."""
    sees_only_her_own = table["kind"] == "learning" and not {"forgone", "samples"} & table.keys()
    return table | more if sees_only_her_own else None


def shown_forgone_payoffs(table):
    return _shown(table, forgone=True)


def shown_a_peer(table):
    return _shown(table, samples=1)


def in_reverse_order(table):
    """The samples come in random order, so they may as well be counted from the last."""
    if table.get("samples", 0) < 2 or "explore" in table:
        return None
    after = table["samples"] + 1

    def reverse(text):
        return re.sub(r"\b(played|paid)\[(.*?)\]", rf"\1[{after} - \2]", re.sub(r"\bs\b", f"({after} - s)", text))

    changed = _everywhere(table, reverse)
    return changed if f"[{after} - " in str(changed) else None


def with_payoffs_as(template, table):
    """The rule with each payoff that its response reads put into the template."""
    payoff = re.compile(r"\b[xyz]\b|\b(?:u|paid|pi)\[\w+\]")
    return _everywhere(table, lambda text: payoff.sub(lambda found: template.format(found[0]), text))


def rescaled(table):
    table = with_payoffs_as("(({} + 3) / 2)", as_own_and_other(table) or table)
    return _everywhere(table, "2 * ({}) - 3".format, ["payoffs"])


class _Mirror(ast.NodeTransformer):
    """Action k becomes action n + 1 − k."""

    def __init__(self, size):
        self.size = size

    def visit_Name(self, node):
        return parse(f"{self.size + 1} - {node.id}") if node.id in ACTIONS else node

    def visit_Subscript(self, node):
        if node.value.id == "played":
            return parse(f"{self.size + 1} - {ast.unparse(node)}")
        if isinstance(node.slice, ast.Constant) and node.value.id != "paid":
            node.slice = ast.Constant(self.size + 1 - node.slice.value)
        return node

    def visit_comprehension(self, node):
        node.ifs = list(map(self.visit, node.ifs))
        return node

    def visit_Call(self, node):
        return node if node.func.id in OF_ACTIONS else self.generic_visit(node)


def renamed(table):
    if not (size := size_of(table)):
        return None
    table = _transformed(table, _Mirror(size), (*RESPONSES, "assume"))
    matrices = {key: [row[::-1] for row in table[key][::-1]] for key in "AB" if isinstance(table.get(key), list)}
    return table | matrices | ({"sigma": table["sigma"][::-1]} if "sigma" in table else {})


class _Synonyms(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        parts = [f"({ast.unparse(part)})" for part in node.args]
        match node.func.id, node.args:
            case "max", [_, _]:
                return parse("({0} + {1} + abs({0} - {1})) / 2".format(*parts))
            case "min", [_, _]:
                return parse("{0} if {0} < {1} else {1}".format(*parts))
            case "abs", _:
                return parse(f"sqrt({parts[0]}^2)")
            case "any", [ast.GeneratorExp(body, loops)]:
                return parse(
                    f"sum{ast.unparse(ast.GeneratorExp(parse(f'1 if {ast.unparse(body)} else 0'), loops))} > 0"
                )
        return node


def in_other_words(table):
    changed = _transformed(table, _Synonyms())
    return changed if changed != _transformed(table, ast.NodeTransformer()) else None


REWRITINGS = (
    *(as_own_and_other, with_a_state, rescaled, renamed, in_other_words),
    *(with_two_samples, with_three_samples, in_reverse_order, shown_forgone_payoffs, shown_a_peer),
)
