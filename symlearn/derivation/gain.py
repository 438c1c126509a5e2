"""The expected gain, Σ f(i) πᵢ, from a closed form of f."""

from symlearn.derivation.confirming import regrouped
from symlearn.derivation.opaque_parts import with_opaque_factors
from symlearn.derivation.quantities import Quantity
from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name, number
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Form


def gain_from(f: Form) -> Quantity:
    """Σ f(i) πᵢ, for an f that the kernel has confirmed. It is defined wherever the definition of the gain is."""
    if isinstance(f, Node):
        return Quantity(Node("sum", (Node("mul", (f, index("pi", name("i")))), TRUE), "i"))
    terms = (Node("mul", (formula, index("pi", number(label)))) for label, formula in by_label(f))
    return Quantity(Node("add", tuple(terms)))


def gain_as_defined(f: Form) -> Node:
    """Σ f(i) πᵢ with nothing moved, for an f that the kernel cannot read. A product just gets one more factor."""

    def term(formula: Node, action: Node) -> Node:
        factors = formula.args if formula.op == "mul" else (formula,)
        return Node("mul", (*factors, index("pi", action)))

    if isinstance(f, Node):
        return Node("sum", (term(f, name("i")), TRUE), "i")
    return Node("add", tuple(term(formula, number(label)) for label, formula in by_label(f)))


def gain_with_f_put_in(prover: Prover, f: Form) -> Node:
    """Σ f(i) πᵢ as a formula, with the factors that do not depend on i in front.

    The factors of f are marked opaque, so the kernel confirms the regrouping without a look at the rule's branches.
    """
    if isinstance(f, Node):
        f = with_opaque_factors(f)
        tidy = build.total("i", build.mul(f, index("pi", name("i"))))
    else:
        f = tuple(with_opaque_factors(formula) for _, formula in by_label(f))
        tidy = build.add(*(build.mul(formula, index("pi", number(label))) for label, formula in by_label(f)))
    return regrouped(prover, gain_from(f), tidy)


def by_label(f: Form) -> list[tuple[int, Node]]:
    """Each action's number with its formula, for an f that is given action by action."""
    assert not isinstance(f, Node)
    return [(label, formula) for label, formula in enumerate(f, 1) if isinstance(formula, Node)]
