"""Tells what a term of the kernel stands for. A claim's variables carry their kind as a mark before their name."""

from symlearn.kernel.terms import Term, variable

ACTION_MARK, PAYOFF_MARK, CHANCE_MARK = "#", "payoff ", "chance "


def action_variable(letter: str) -> Term:
    return variable(ACTION_MARK + letter)


def payoff_variable(letter: str) -> Term:
    return variable(PAYOFF_MARK + letter)


def chance_variable(letter: str) -> Term:
    return variable(CHANCE_MARK + letter)


def own_name(term: Term) -> str:
    """The name of a variable or a function, without the mark of its kind."""
    return str(term.value).removeprefix(PAYOFF_MARK).removeprefix(CHANCE_MARK).lstrip("'#").replace(" ", "_")


def is_arithmetic(term: Term) -> bool:
    return term.op in ("add", "mul", "power", "inverse")


def is_action(atom: Term) -> bool:
    return atom.op == "witness" or (atom.op == "variable" and atom.value.startswith(ACTION_MARK))


def is_loop(atom: Term) -> bool:
    """Whether an atom is a sum or a maximum over actions. An expectation is neither."""
    return atom.op in ("sum", "max") and atom.args[0].op == "actions"


def is_payoff(term: Term) -> bool:
    """Whether a term reads a payoff, a mean or an expectation."""
    if term.op == "variable":
        return bool(term.value.startswith("payoff"))
    return term.op == "draws" or (term.op, term.value) == ("apply", "pi") or any(map(is_payoff, term.args))
