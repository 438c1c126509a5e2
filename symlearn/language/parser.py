"""Parses a formula into a syntax tree. Nothing is ever executed."""

import functools
import re
from fractions import Fraction
from typing import NoReturn

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.language.syntax import FALSE, LOOPS, SIGNS, TRUE, Node
from symlearn.language.tokens import FRACTIONS, Token, tokens

OR, AND, NOT, COMPARE, ADD, MUL, UNARY, POWER = range(1, 9)
BINDING = {"or": OR, "and": AND, "+": ADD, "-": ADD, "*": MUL, "/": MUL, "^": POWER} | dict.fromkeys(SIGNS, COMPARE)
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(/[1-9][0-9]{0,30}|(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?)")


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    if PLAIN_NUMBER.fullmatch(text):  # large matrices hold little else
        return Node("number", value=Fraction(text))
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("end")
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.place, self.depth = text, tokens(text), 0, 0

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def fail(self, message: str, token: Token | None = None) -> NoReturn:
        raise InputError(message, formula=self.text, at=(token or self.next).at)

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.place += token.kind != "end"
        return token

    def expect(self, kind: str) -> Token:
        if token := self.take(kind):
            return token
        wanted = {"end": "the end of the formula", "name": "a name"}.get(kind, f"`{kind}`")
        self.fail(self.slip(kind) or f"expected {wanted}, found {self.found}")

    @property
    def found(self) -> str:
        return self.next.text if self.next.kind == "end" else repr(self.next.text)

    def slip(self, wanted: str) -> str:
        """The right spelling, where an operand is followed by something that people often put there."""
        before, found, after = (*self.tokens[self.place - 1 : self.place + 2], self.next)[:3]
        if found.kind == "=":
            return "write == to compare, as in i == j"
        if found.text == "is" or found.kind == "in" or (found.kind, after.kind) == ("not", "in"):
            return "write comparisons, as in i == 1 or i == 2, or 0 < a <= 1"
        if found.kind == "," and before.kind == after.kind == "number" and after.at == found.at + 1:
            return f"write decimals with a point: {before.text}.{after.text}"
        if found.kind == "," and wanted == "end":
            return "one formula at a time: join conditions with `and`, as in 0 < a < 1 and 0 < b < 1"
        if (found.kind, wanted) == (",", "]") or (before.kind, found.kind) == ("]", "["):
            return "there is one subscript at most: for a matrix, define a function of two actions"
        if before.kind == "number" and (found.kind == "number" or found.text in FRACTIONS):
            return "two numbers stand side by side: write one number, or put + or * between them"
        if found.kind in ("name", "number", "(") and before.kind in ("name", "number", ")", "]"):
            left, right = {")": "(…)", "]": "…]"}.get(before.kind, before.text), found.text.replace("(", "(…)")
            return f"an operator is missing; for a product write {left} * {right}"
        return ""

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > input_limits.NESTING:
            self.fail(f"nested more than {input_limits.NESTING} deep")

    def expression(self) -> Node:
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
        outside = self.depth
        if self.next.kind == "not" and level > NOT:
            self.fail("put `not` and its condition in round brackets")
        left = self.operand()
        while (binding := BINDING.get(self.next.kind, 0)) >= level:
            left = self.comparison(left) if binding == COMPARE else self.continued(left, binding)
        self.depth = outside
        return left

    def continued(self, left: Node, binding: int) -> Node:
        at = self.next.at
        if self.take("^", "/"):
            self.deeper()
            return Node("pow" if binding == POWER else "div", (left, self.operation(UNARY)), at=at)
        op, kinds = {OR: ("or", ["or"]), AND: ("and", ["and"]), ADD: ("add", "+-"), MUL: ("mul", "*")}[binding]
        terms = [left]
        while token := self.take(*kinds):
            term = self.operation(binding + 1)
            terms.append(Node("neg", (term,), at=token.at) if token.kind == "-" else term)
        return Node(op, tuple(terms), at=left.at)

    def comparison(self, left: Node) -> Node:
        links = []
        while token := self.take(*SIGNS):
            right = self.operation(ADD)
            links.append(Node("compare", (left, right), token.kind, token.at))
            left = right
        return links[0] if len(links) == 1 else Node("and", tuple(links), at=links[0].at)

    def operand(self) -> Node:
        if token := self.take("-", "+", "not"):
            self.deeper()
            inner = self.operation(NOT if token.kind == "not" else UNARY)
            self.depth -= 1
            return inner if token.kind == "+" else Node(token.kind.replace("-", "neg"), (inner,), at=token.at)
        node = self.atom()
        while token := self.take("raised"):  # x²^3 is (x²)^3
            self.deeper()
            node = Node("pow", (node, self.atom()), at=token.at)
        return node

    def atom(self) -> Node:
        token = self.take("number", "name", "(", "True", "False") or self.no_atom()
        if token.kind == "number":
            return Node("number", value=self.number(token), at=token.at)
        if token.kind in ("True", "False"):
            return TRUE if token.kind == "True" else FALSE
        self.deeper()
        node = self.named(token) if token.kind == "name" else self.closed(self.expression(), ")")
        self.depth -= 1
        return node

    def no_atom(self) -> NoReturn:
        if self.next.kind == "[":
            self.fail("square brackets are for subscripts: group with (…), and loop as sum(… for k in actions)")
        if self.next.kind == "if":
            self.fail("write a choice as `a if condition else b`")
        self.fail(f"expected a number, a name or `(`, found {self.found}" if self.tokens[1:] else "it is empty")

    def closed(self, node: Node, bracket: str) -> Node:
        self.expect(bracket)
        return node

    def number(self, token: Token) -> Fraction:
        digits, _, exponent = token.text.lower().partition("e")
        if len(token.text) > input_limits.DIGITS or len(digits) + abs(int(exponent or 0)) > input_limits.DIGITS:
            self.fail(f"a number may have at most {input_limits.DIGITS:,} digits", token)
        return Fraction(token.text)

    def named(self, token: Token) -> Node:
        if self.take("["):
            return Node("index", (self.closed(self.expression(), "]"),), token.text, token.at)
        return self.closed(self.call(token), ")") if self.take("(") else Node("name", value=token.text, at=token.at)

    def call(self, token: Token) -> Node:
        args = [] if self.next.kind == ")" else [self.expression()]
        if self.next.kind == "for":
            return self.loop(token, args[0])
        draws, commas = [], []
        while self.take(",") and self.next.kind != ")":
            commas.append(self.place - 1)
            if token.text == "E" and self.next.kind == "name" and self.tokens[self.place + 1].kind == "=":
                variable, _ = self.expect("name"), self.expect("=")
                self.deeper()
                draws.append((variable.text, self.expression()))
            else:
                args.append(self.expression())
        if token.text in ("min", "max") and len(args) > 2:  # no other call makes sense with one argument fewer
            self.refuse_decimal_commas(commas)
        if not draws:
            return Node("call", tuple(args), token.text, token.at)
        if len(args) > 1:
            self.fail("write an expectation as E(formula, x=i, y=k)", token)
        node = args[0]
        for variable_name, action in reversed(draws):
            node = Node("mean", (node, action), variable_name, token.at)
        return node

    def refuse_decimal_commas(self, commas: list[int]) -> None:
        for place in commas:
            before, comma, after = self.tokens[place - 1 : place + 2]
            touching = before.at + len(before.text) == comma.at == after.at - 1
            if touching and before.kind == after.kind == "number" and before.text.isdigit() and "." not in after.text:
                self.fail(
                    f"{before.text},{after.text} could be one number or two: "
                    f"write {before.text}.{after.text} for one, or put a space after the comma",
                    comma,
                )

    def loop(self, token: Token, body: Node) -> Node:
        if token.text not in LOOPS:
            self.fail(f"only {', '.join(LOOPS)} can run over the actions", token)
        self.expect("for")
        variable = self.expect("name")
        self.expect("in")
        if self.next.text != "actions":
            self.fail(f"a loop runs over the actions: write `for {variable.text} in actions`")
        self.expect("name")
        conditions = []
        while self.take("if"):
            conditions.append(self.operation(OR))
        if self.next.kind == "for":
            self.deeper()
            body = self.loop(token, body)
            if token.text in ("max", "min") and body.args[1] != TRUE:  # as in Python, an inner loop may be empty
                conditions.append(Node("any", (body.args[1], TRUE), body.value, token.at))
        condition = Node("and", tuple(conditions)) if len(conditions) > 1 else (*conditions, TRUE)[0]
        return Node(token.text, (body, condition), variable.text, token.at)
