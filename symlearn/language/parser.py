"""Parses a formula into a syntax tree, by precedence climbing. Nothing is ever executed."""

import functools
import re
from fractions import Fraction
from typing import NoReturn

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.language import slips
from symlearn.language.precedence import ADD, AND, CHOICE, COMPARE, MUL, NOT, OR, POWER, UNARY
from symlearn.language.syntax import FALSE, LOOPS, SIGNS, TRUE, Node
from symlearn.language.tokens import Token, tokens

BINDING = {"or": OR, "and": AND, "+": ADD, "-": ADD, "*": MUL, "/": MUL, "^": POWER} | dict.fromkeys(SIGNS, COMPARE)
# At these levels a run of operators makes one node, with an argument for each operand: its op, and the operators.
RUNS = {OR: ("or", ["or"]), AND: ("and", ["and"]), ADD: ("add", ["+", "-"]), MUL: ("mul", ["*"])}
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(/[1-9][0-9]{0,30}|(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?)")


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """The syntax tree of a formula. Its names are not yet checked: `names.Reader` does that."""
    if PLAIN_NUMBER.fullmatch(text):  # large matrices hold little else
        return Node("number", value=Fraction(text))
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("end")
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokens(text)
        self.place = 0  # of the next token
        self.depth = 0  # of nesting, which is limited so that no later walk of the tree overflows the stack

    # Tokens

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    @property
    def after_next(self) -> Token:
        return self.next if self.next.kind == "end" else self.tokens[self.place + 1]

    def take(self, *kinds: str) -> Token | None:
        """Moves past the next token and returns it, if it is of one of these kinds."""
        token = self.next
        if token.kind not in kinds:
            return None
        if token.kind != "end":
            self.place += 1
        return token

    def expect(self, kind: str) -> Token:
        if token := self.take(kind):
            return token
        advice = slips.after_operand(self.tokens[self.place - 1], self.next, self.after_next, kind)
        wanted = {"end": "the end of the formula", "name": "a name"}.get(kind, f"`{kind}`")
        self.fail(advice or f"expected {wanted}, found {self.found}")

    # Refusals

    @property
    def found(self) -> str:
        """The next token, as a message names it."""
        return self.next.text if self.next.kind == "end" else repr(self.next.text)

    def fail(self, message: str, token: Token | None = None) -> NoReturn:
        raise InputError(message, formula=self.text, at=(token or self.next).at)

    def deeper(self) -> None:
        """Counts one more level of nesting."""
        self.depth += 1
        if self.depth > input_limits.NESTING:
            self.fail(f"nested more than {input_limits.NESTING} deep")

    def refuse_missing_atom(self) -> NoReturn:
        if self.next.kind == "[":
            self.fail("square brackets are for subscripts: group with (…), and loop as sum(… for k in actions)")
        if self.next.kind == "if":
            self.fail("write a choice as `a if condition else b`")
        if self.tokens[0].kind == "end":
            self.fail("it is empty")
        self.fail(f"expected a number, a name or `(`, found {self.found}")

    def refuse_decimal_commas(self, commas: list[int]) -> None:
        for place in commas:
            before, comma, after = self.tokens[place - 1 : place + 2]
            if advice := slips.decimal_comma(before, comma, after):
                self.fail(advice, comma)

    # The grammar, from the loosest part to the tightest

    def expression(self) -> Node:
        """A whole formula, which may be a choice: `a if condition else b`."""
        outside = self.depth
        node = self.operation(OR)
        if token := self.take("if"):
            condition = self.operation(OR)
            self.expect("else")
            self.deeper()
            node = Node("if", (condition, node, self.expression()), at=token.at)
        self.depth = outside
        return node

    def operation(self, level: int) -> Node:
        """Operands joined by operators that bind at least as tightly as `level`."""
        outside = self.depth
        if self.next.kind == "not" and level > NOT:
            self.fail("put `not` and its condition in round brackets")
        left = self.operand()
        # A token that is no operator counts as the loosest level, which ends the loop.
        while (binding := BINDING.get(self.next.kind, CHOICE)) >= level:
            left = self.comparison(left) if binding == COMPARE else self.continued(left, binding)
        self.depth = outside
        return left

    def continued(self, left: Node, binding: int) -> Node:
        """The power, quotient or run of like operators that starts with `left`."""
        if token := self.take("^", "/"):
            self.deeper()
            op = "pow" if token.kind == "^" else "div"
            return Node(op, (left, self.operation(UNARY)), at=token.at)
        op, operators = RUNS[binding]
        terms = [left]
        while token := self.take(*operators):
            term = self.operation(binding + 1)
            terms.append(Node("neg", (term,), at=token.at) if token.kind == "-" else term)
        return Node(op, tuple(terms), at=left.at)

    def comparison(self, left: Node) -> Node:
        """The comparison that starts with `left`. As in Python, a < b < c is a < b and b < c."""
        links = []
        while token := self.take(*SIGNS):
            right = self.operation(ADD)
            links.append(Node("compare", (left, right), token.kind, token.at))
            left = right
        return links[0] if len(links) == 1 else Node("and", tuple(links), at=links[0].at)

    def operand(self) -> Node:
        """What follows a sign or a `not`, or else an atom with its superscripts."""
        if token := self.take("-", "+", "not"):
            self.deeper()
            inner = self.operation(NOT if token.kind == "not" else UNARY)
            self.depth -= 1
            if token.kind == "+":
                return inner
            return Node("neg" if token.kind == "-" else "not", (inner,), at=token.at)
        node = self.atom()
        while token := self.take("raised"):  # x²^3 is (x²)^3
            self.deeper()
            node = Node("pow", (node, self.atom()), at=token.at)
        return node

    def atom(self) -> Node:
        token = self.take("number", "name", "(", "True", "False")
        if token is None:
            self.refuse_missing_atom()
        if token.kind == "number":
            return Node("number", value=self.number(token), at=token.at)
        if token.kind in ("True", "False"):
            return TRUE if token.kind == "True" else FALSE
        self.deeper()
        if token.kind == "name":
            node = self.named(token)
        else:
            node = self.expression()
            self.expect(")")
        self.depth -= 1
        return node

    def number(self, token: Token) -> Fraction:
        digits, _, exponent = token.text.lower().partition("e")
        # The length comes first, since Python refuses to convert a very long exponent.
        if len(token.text) > input_limits.DIGITS or len(digits) + abs(int(exponent or 0)) > input_limits.DIGITS:
            self.fail(f"a number may have at most {input_limits.DIGITS:,} digits", token)
        return Fraction(token.text)

    def named(self, name: Token) -> Node:
        """A name, with the subscript or the arguments that follow it."""
        if self.take("["):
            subscript = self.expression()
            self.expect("]")
            return Node("index", (subscript,), name.text, name.at)
        if self.take("("):
            call = self.call(name)
            self.expect(")")
            return call
        return Node("name", value=name.text, at=name.at)

    def call(self, function: Token) -> Node:
        """What stands between a function's brackets: arguments, a loop, or the formula and draws of E(…, x=i).

        E(…) with no draws stays a call here, since E may be the name of a definition.
        """
        args = [] if self.next.kind == ")" else [self.expression()]
        if self.next.kind == "for":
            return self.loop(function, args[0])
        draws, commas = [], []
        while self.take(",") and self.next.kind != ")":
            commas.append(self.place - 1)
            if function.text == "E" and self.next.kind == "name" and self.after_next.kind == "=":
                variable = self.expect("name")
                self.expect("=")
                self.deeper()
                draws.append((variable.text, self.expression()))
            else:
                args.append(self.expression())
        if function.text in ("min", "max") and len(args) > 2:  # no other call makes sense with one argument fewer
            self.refuse_decimal_commas(commas)
        if not draws:
            return Node("call", tuple(args), function.text, function.at)
        if len(args) > 1:
            self.fail("write an expectation as E(formula, x=i, y=k)", function)
        node = args[0]
        for payoff, action in reversed(draws):
            node = Node("mean", (node, action), payoff, function.at)
        return node

    def loop(self, function: Token, body: Node) -> Node:
        """The `for k in actions if …` after a loop's body. A further `for` makes an inner loop of the same kind."""
        if function.text not in LOOPS:
            self.fail(f"only {', '.join(LOOPS)} can run over the actions", function)
        self.expect("for")
        variable = self.expect("name")
        self.expect("in")
        if self.next.text not in ("actions", "samples"):
            self.fail(f"a loop runs over the actions, or over the samples: write `for {variable.text} in actions`")
        over_samples = self.expect("name").text == "samples"
        conditions = []
        while self.take("if"):
            conditions.append(self.operation(OR))
        if self.next.kind == "for":
            self.deeper()
            body = self.loop(function, body)
            if function.text in ("max", "min") and (some_pass := _is_not_empty(body)):
                # As in Python, an inner loop may be empty. It then has no extreme, so the outer loop skips it.
                conditions.append(some_pass)
        loop = Node(function.text, (body, _all_of(conditions)), variable.text, function.at)
        return Node("samples", (loop,), at=function.at) if over_samples else loop


def _is_not_empty(loop: Node) -> Node | None:
    """That something passes the loop's filter, if it has one."""
    if loop.op == "samples":
        inner = _is_not_empty(loop.args[0])
        return inner and loop.with_args([inner])
    _, condition = loop.args
    return None if condition == TRUE else Node("any", (condition, TRUE), loop.value, loop.at)


def _all_of(conditions: list[Node]) -> Node:
    if not conditions:
        return TRUE
    return conditions[0] if len(conditions) == 1 else Node("and", tuple(conditions))
