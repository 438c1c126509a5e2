"""A product over the actions in terms of sums. The kernel has laws for sums, exp and log, and none for products."""

from functools import lru_cache

from symlearn.language.syntax import Node, number

ZERO, ONE = number(0), number(1)


@lru_cache(maxsize=256)
def by_sums(product: Node) -> Node:
    """0 if some term is 0, and otherwise exp(Σ log |t|), with the sign of −1 to the number of negative terms.

    The first test reads every term that passes the filter, so this is defined just where the product is.
    """
    term, condition = product.args

    def total(body: Node) -> Node:
        return Node("sum", (body, condition), product.value)

    def count(relation: str) -> Node:
        return total(Node("if", (Node("compare", (term, ZERO), relation), ONE, ZERO)))

    size = Node("call", (total(Node("call", (Node("call", (term,), "abs"),), "log")),), "exp")
    signed = Node("mul", (Node("pow", (number(-1), count("<"))), size))
    return Node("if", (Node("compare", (count("=="), ZERO), "=="), signed, ZERO))
