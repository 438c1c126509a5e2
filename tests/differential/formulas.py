"""Random formulas: quantities that are built to lie in [0, 1], and conditions on them."""

import re
from dataclasses import dataclass, replace

FEATURES = ("branches", "loops", "labels", "order", "size", "poles", "roots", "transcendental")
LOOP_VARIABLES = ("m", "l", "o")
OVER_ACTIONS = ("loops", "products")  # the features that open a loop over the actions

# U is a quantity in [0, 1], P one in (0, 1] and C a condition. A is an action and N the label of one.
# Between « and » the loop variable K is in scope, and V is a quantity that reads it.
# Between ‹ and › a formula may read what sample t played and was paid. M is the number of samples, and Q a test on t.
GRAMMAR = {
    "U": {
        "": ["(1 - U)", "U * U", "(U + U) / 2", "(U)^2", "U / (1 + U)", "P"],
        "branches": ["min(U, U)", "max(U, U)", "abs(U - U)", "max(U - U, 0)", "(U if C else U)", "(1 if C else 0)"],
        "loops": [
            "«sum(V for K in actions) / n»",
            "«sum(V * U for K in actions if K != A) / n»",
            "«sum(V for K in actions if D) / n»",
            "«sum(1 for K in actions if D) / n»",
            "«max(V for K in actions)»",
            "«min(V for K in actions)»",
            "«max(V for K in actions if K != A)»",
            "«1 / (1 + sum(V for K in actions))»",
            "«sum(SHARE * V for K in actions)»",
        ],
        "products": [
            "«prod(V for K in actions)»",
            "«prod(V for K in actions if K != A)»",
            "«(1 - prod(V for K in actions if D))»",
            "«(1 + prod(2 * V - 1 for K in actions)) / 2»",
            "«(1 + prod(-1 for K in actions if D)) / 2»",
        ],
        "samples": [
            "‹sum(U for t in samples) / M›",
            "‹sum(U for t in samples if Q) / M›",
            "‹sum(Q for t in samples) / M›",
            "‹prod(U for t in samples if Q)›",
            "‹(1 + prod(2 * U - 1 for t in samples if Q)) / 2›",
            "‹max(U for t in samples)›",
            "‹min(U for t in samples if Q)›",
        ],
        "labels": ["(U if A == N else U)", "(U if A <= N else U)"],
        "order": ["(U if A < A else U)", "A / n", "abs(A - A) / n"],
        "poles": ["min(1, U / U)", "U / (U + 1/1000) / 1000", "(U)^2 / max(U, P)"],
        "roots": ["sqrt(U)", "(U)^(1/3)", "(U)^(3/2)", "sqrt(U * U)"],
        "transcendental": ["log(1 + U)", "tanh(U)", "(1 - exp(-U))", "(P)^(U)", "(2^(U) - 1)"],
    },
    "P": {
        "": ["(1 + U) / 2", "1 / (1 + U)", "P * P", "(1 - U / 2)"],
        "branches": ["max(U, 1/4)", "min(P, P)", "(P if C else P)"],
        "loops": ["«(1 + sum(V for K in actions)) / (n + 1)»", "«1 / (1 + max(V for K in actions))»"],
        "products": ["«prod((1 + V) / 2 for K in actions)»", "«1 / prod(1 + V for K in actions if K != A)»"],
        "samples": ["‹prod(P for t in samples if Q)›", "‹1 / (1 + sum(U for t in samples if Q))›"],
        "labels": ["(P if A == N else P)"],
        "order": ["1 / A"],
        "size": ["1 / n", "(n - 1) / n", "2 / n", "(P if n < 5 else P)", "4 / n^2"],
        "roots": ["sqrt(P)", "1 / sqrt(1 + U)"],
        "transcendental": ["exp(-U)", "1 / (1 + exp(U - U))", "log(1 + P)"],
    },
    "C": {
        "": ["U < U", "U <= U", "U == U", "U > U", "U != U", "1/4 < U <= 2/3", "(C and C)", "(C or C)", "(not C)"],
        "loops": [
            "«all(D for K in actions)»",
            "«any(D for K in actions)»",
            "«any(D for K in actions if K != A)»",
            "«U == max(V for K in actions)»",
            "«sum(1 for K in actions if D) >= 2»",
        ],
        "products": ["«prod(V for K in actions) == 0»", "«U < prod(V for K in actions if D)»"],
        "samples": ["‹all(C for t in samples if Q)›", "‹any(C for t in samples if Q)›"],
        "labels": ["A == N", "A != N", "A > N"],
        "order": ["A < A", "A == n", "A + 1 == A"],
        "size": ["n == 3", "n > 4", "n >= 7"],
    },
    "D": {"": ["V > U", "V <= U", "V == U", "V >= U", "(K != A and V < U)"], "order": ["K < A"], "labels": ["K > N"]},
    "V": {"": ["ENTRY", "ENTRY", "ENTRY^2", "ENTRY * U", "(1 - ENTRY)", "(ENTRY + U) / 2", "U"]},
}
SLOT = re.compile(r"\b(?:[UPCDVANKMQ]|ENTRY|SHARE)\b")


@dataclass(frozen=True)
class Words:
    """What a formula may read. Every number, and every entry of a vector, is in [0, 1]."""

    features: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    labels: tuple[int, ...] = (1, 2)
    loops: int = 0
    samples: int = 0
    filters: tuple[str, ...] = ()  # tests on the sample t

    def seeing(self, *numbers, actions=()):
        return replace(self, numbers=self.numbers + numbers, actions=self.actions + tuple(actions))


def choose(random, *options):
    return random.choice(options)


def _leaf(random, words, positive):
    actions = [*words.actions, *["1", "2"] * ("labels" in words.features)]
    entries = [f"{vector}[{k}]" for vector in words.vectors for k in actions if vector == "sigma" or not positive]
    variables = [*entries, *(() if positive else words.numbers)]
    if variables and choose(random, True, True, True, False):
        return choose(random, *variables)
    return choose(random, "1", "(1/2)", "(1/3)", "(2/3)", "0.25", *["0"] * (not positive))


def _slot(random, slot, words, depth):
    variable = LOOP_VARIABLES[words.loops - 1]
    match slot:
        case "K":
            return variable
        case "A":
            return choose(random, *words.actions or ("1", "2"))
        case "N":
            return str(choose(random, *words.labels))
        case "M":
            return str(words.samples)
        case "Q":
            return choose(random, *words.filters)
        case "ENTRY":
            return f"{choose(random, *words.vectors)}[{variable}]" if words.vectors else f"c[{variable}]"
        case "SHARE":
            return f"sigma[{variable}]" if "sigma" in words.vectors else "1 / n"
        case "U" | "P" if depth <= 0 or choose(random, False, False, False, True):
            return _leaf(random, words, slot == "P")
    too_deep = OVER_ACTIONS if words.loops >= 2 else ()
    features = [f for f in words.features if f in GRAMMAR[slot] and f not in too_deep and depth > 0]
    templates = GRAMMAR[slot][choose(random, "", *features, *features)]
    if depth <= 0 and slot == "C":
        templates = [template for template in templates if "C" not in template]
    return fill(random, choose(random, *templates), words, depth - (slot not in "DV"))


def fill(random, template, words, depth=2):
    """The template with a random formula in each of its slots."""
    if template.startswith("«"):
        outer, template = words.actions or ("1",), template.strip("«»")
        template = re.sub(r"\bA\b", lambda _: choose(random, *outer), template)
        template = re.sub(r"^U\b", lambda _: _slot(random, "U", words, 0), template)
        words = replace(words.seeing(actions=[LOOP_VARIABLES[words.loops]]), loops=words.loops + 1)
    if template.startswith("‹"):
        template, others = template.strip("‹›"), tuple(f for f in words.features if f != "samples")
        words = replace(words, features=others).seeing(*["paid[t]"] * 4, actions=["played[t]"])
    return SLOT.sub(lambda slot: _slot(random, slot[0], words, depth), template)


def features(random):
    """A few at a time, so that each is met both alone and with the others."""
    common = ("branches", "loops", "labels", "size")
    return tuple(dict.fromkeys(choose(random, *FEATURES, *common) for _ in range(choose(random, 1, 2, 2, 3))))
