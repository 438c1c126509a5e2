"""f and g, or EIP, in the papers' notation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from symlearn.algebra import coefficients, coordinates, games
from symlearn.algebra.closing import (
    Quantity,
    at,
    closed,
    confirmed,
    is_literal,
    names_in_use,
    proposals,
    size,
    written_out,
)
from symlearn.algebra.cross_check import CrossCheck, checked_drift
from symlearn.algebra.motion import Motion
from symlearn.checks import learning
from symlearn.checks.conditions import holds
from symlearn.checks.imitation import about_pairs, about_triples
from symlearn.checks.notation import NOTATION
from symlearn.checks.properties import refuse_bad_input, verdicts
from symlearn.derivations import Derivation, Form, Line
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.interpreter import Domain, Scope, Value
from symlearn.language.syntax import Node, free_names, index, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.theory import Theory
from symlearn.results import Verdict
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import read_rule

LARGE = 12  # from this many labelled actions on, forms are left as the definition gives them


def derivations(prover: Prover, population: Sequence[int] = (), game: bool = False) -> Iterator[Derivation]:
    """Better and better ones, so that a time limit still leaves a right answer."""
    refuse_bad_input(prover)
    return map(CrossCheck(prover).checked, _unchecked(prover, population, game))


def _unchecked(prover: Prover, population: Sequence[int], game: bool) -> Iterator[Derivation]:
    rule, gain = prover.theory.rule, "eip" if prover.theory.samples else "g"
    plain = _Forms(prover, by_means=False)
    if prover.theory.labels[0] < LARGE:
        f = plain.each(plain.written)
        first = Derivation(rule, {"f": f, gain: _weighted(f)})
        yield first
        valid = _validity(prover)
        yield replace(first, valid=valid)
    else:
        valid = _validity(prover)
    forms = _Forms(prover, _needs_only_means(prover))
    found = replace(forms.derivation(gain, valid == Verdict.PROVED), valid=valid)
    yield found
    extra: dict[str, Form] = coefficients.of(prover, forms.by_means)
    if population:
        extra["population_eip"] = coefficients.population_eip(prover, population, forms.by_means)
    if game:
        names, state = games.names(prover), games.second_state(prover)
        extra["game"] = games.motions(prover, _f_in_any_bandit(prover, found), names, state)
        found = replace(found, game_names=names, game_state=state)
    yield replace(found, forms={**found.forms, **extra}, population=tuple(population))


def _validity(prover: Prover) -> Verdict:
    """With a prover of its own and less patience, so that a hard case does not cost the forms their time."""
    _, result = next(verdicts(Prover(prover.theory, prover.patience / 4), ["valid"], shrunk=False))
    return result.verdict


def _f_in_any_bandit(prover: Prover, found: Derivation) -> Form:
    """In a game the other's action draws the payoff, so a form for narrower environments does not serve."""
    if found.rule.environments == "general":
        return found.forms["f"]
    general = Prover(Theory((read_rule({**found.rule.table, "environments": "general"}),)), prover.patience)
    gain = "eip" if found.rule.samples else "g"
    return _Forms(general, _needs_only_means(general)).derivation(gain, is_valid=False).forms["f"]


def _needs_only_means(prover: Prover) -> bool:
    """Whether what a group adds to f is affine in each member's payoff."""
    rule = prover.theory.rule
    if rule.environments != "general":
        return rule.environments == "sure"
    if not rule.samples:
        return learning.is_affine_form(prover.theory) or prover.prove(learning.AFFINE.obligation) is not None

    def group(x: str) -> str:
        if rule.samples == 1:
            return f"(F(i, {x}, j, y, r) + F(j, y, i, {x}, r))"
        return f"(F(i, {x}, j, y, k, z, r) + F(j, y, i, {x}, k, z, r) + F(k, z, i, {x}, j, y, r))"

    claim = f"(hi - lo) * {group('x')} == (hi - x) * {group('lo')} + (x - lo) * {group('hi')}"
    about, actions, payoffs = (
        (about_pairs, "i j r", "x y") if rule.samples == 1 else (about_triples, "i j k r", "x y z")
    )
    affine = about("a group's net flows are affine in each payoff", claim, actions, payoffs)
    return prover.sample(affine, 2, 60) is None and prover.prove(affine) is not None


def _weighted(f: Form) -> Node:
    """Σ f(i) πᵢ."""
    if isinstance(f, Node):
        return build.total("i", build.mul(f, index("pi", name("i"))))
    return build.add(*(build.mul(part, index("pi", number(k))) for k, part in enumerate(f, 1)))  # type: ignore[arg-type]


class _Forms:
    def __init__(self, prover: Prover, by_means: bool) -> None:
        self.prover, self.rule, self.by_means = prover, prover.theory.rule, by_means
        self.f = Quantity(lambda scope, domain: Motion.of(scope, by_means).f(scope["i"]), "i")
        self.gain = Quantity(lambda scope, domain: Motion.of(scope, by_means).gain())
        self.large = is_literal(prover) and prover.theory.labels[0] >= LARGE

    @cached_property
    def weights(self) -> coordinates.Coordinates | None:
        return coordinates.find(self.prover)

    def written(self, quantity: Quantity) -> Node:
        return written_out(self.prover, quantity)

    def each(self, find: Callable[[Quantity], Node], quantity: Quantity | None = None) -> Form:
        """f, or another quantity in i: one formula, or one for each action."""
        if not is_literal(self.prover):
            return find(quantity or self.f)
        return tuple(find(at(quantity or self.f, i=k + 1)) for k in range(self.rule.actions or 0))

    def derivation(self, gain: str, is_valid: bool) -> Derivation:
        prover = self.prover
        first = at(self.f, i=1) if is_literal(prover) else self.f
        simplifies = not self.large and any(size(form) <= size(self.written(first)) for form in self.proposed(first))
        if speed := self.speed() if simplifies else None:
            variance = Quantity(
                lambda scope, d: (m := Motion.of(scope, True)).average(lambda i: d.power(m.advantage(i), 2))
            )
            f = self.each(lambda q: build.mul(speed, self.written(q)), Quantity(_replicator, "i"))
            g = build.mul(speed, self.written(variance))
            g = confirmed(prover, self.gain, [g]) or _weighted(f)
            return Derivation(
                self.rule, {"f": f, gain: g, "speed": speed}, self.steps(f, g, gain), _dynamic(prover, speed)
            )
        by_flows = not self.rule.samples and self.by_means and self.rule.environments != "sure"
        by_flows = by_flows and (is_valid or not self.large)  # a large g goes unconfirmed, and needs Σ f(i) = 0
        by_flows = by_flows and holds(prover, learning.unbiasedness(prover.theory))
        flow_f, flow_g = self.from_flows() if by_flows else ([], [])
        f = self.each(
            lambda q: closed(prover, q, [*flow_f, *self.through_sigma(q)]) if simplifies or flow_f else self.written(q)
        )
        shorter = proposals(prover, self.gain) if simplifies and not flow_g else []
        shorter = [formula for formula in shorter if size(formula) < size(_weighted(f))]
        g = flow_g[0] if self.large and flow_g else confirmed(prover, self.gain, [*flow_g, *shorter]) or _weighted(f)
        return Derivation(self.rule, {"f": f, gain: g}, {} if self.large else self.steps(f, g, gain))

    def speed(self) -> Node | None:
        """The factor by which f is the replicator dynamic, if it is."""
        ratio = Quantity(lambda s, world: world.quotient(self.f.code(s, world), _replicator(s, world)), "i")  # type: ignore[attr-defined]
        ratio = at(ratio, i=1) if is_literal(self.prover) else ratio
        for speed in self.proposed(ratio):
            if speed != build.ZERO and "i" not in free_names(speed) and not _divides_by_payoffs(speed):
                shares = "p" if self.rule.samples else "sigma"
                variable = fresh("kjlm", names_in_use(self.prover))
                average = build.total(variable, build.mul(index(shares, name(variable)), index("pi", name(variable))))
                formula = build.mul(speed, index(shares, name("i")), build.sub(index("pi", name("i")), average))
                if confirmed(self.prover, self.f, [formula]):
                    return speed
        return None

    def proposed(self, quantity: Quantity) -> list[Node]:
        return self.through_sigma(quantity) or proposals(self.prover, quantity)

    def through_sigma(self, quantity: Quantity) -> list[Node]:
        """Proposals that write a state of weights through the mixed strategy."""
        if (found := self.weights) is None:
            return []

        def code(scope: Scope, domain: Domain) -> Value:
            return quantity.code(
                scope | {"behaviour": Behaviour(self.rule, domain, found.variables(scope, domain))}, domain
            )

        return list(map(found.in_old_terms, proposals(found.prover, replace(quantity, code=code))))

    def from_flows(self) -> tuple[list[Node], list[Node]]:
        """Formula (*), and g as a sum over pairs."""
        prover = self.prover
        if is_literal(prover):
            weight, count = Quantity(NOTATION.code("S(j, i) / 2", "ij")), range(1, (self.rule.actions or 0) + 1)
            find = self.written if self.large or not prover.theory.variables else lambda q: closed(prover, q)
            return [], [
                build.add(
                    *(
                        build.mul(find(at(weight, j=b, i=a)), _gap(number(a), number(b), 2))
                        for a in count
                        for b in count
                        if a < b
                    )
                )
            ]
        flow = closed(prover, Quantity(NOTATION.code("W(j, i)", "ij"), "j i"))
        others = build.compare("!=", name("j"), name("i"))
        f, g = (Node("sum", (build.mul(flow, _gap(name("i"), name("j"), power)), others), "j") for power in (1, 2))
        return [f], [build.div(Node("sum", (g, build.conjunction()), "i"), number(2))]

    def steps(self, f: Form, g: Node, gain: str) -> dict[str, tuple[Line, ...]]:
        drawn, found = _Forms(self.prover, by_means=False), {}
        stages = [(drawn.each(drawn.written), "the definition, with the rule put in")]
        if self.by_means:
            why = "each payoff is sure" if self.rule.environments == "sure" else "this is affine in each payoff"
            stages.append((self.each(self.written), f"{why}, so only the means matter"))
        stages.append((f, "by algebra"))
        for place, label in enumerate(["i"] if isinstance(f, Node) else range(1, len(f) + 1)):
            lines = {form if isinstance(form, Node) else form[place]: why for form, why in reversed(stages)}
            ordered = dict.fromkeys(form if isinstance(form, Node) else form[place] for form, _ in stages)
            found[f"f({label})"] = tuple(Line(formula, lines[formula]) for formula in ordered)  # type: ignore[arg-type]
        total = _weighted(f)
        found[gain] = (Line(total, "the definition, with f put in"), *[Line(g, "by algebra")] * (g != total))
        return found


def _replicator(scope: Scope, domain: Domain) -> Value:
    motion = Motion.of(scope, by_means=True)
    return motion.shares(scope["i"]) * motion.advantage(scope["i"])


def _gap(a: Node, b: Node, power: int) -> Node:
    return build.power(build.sub(index("pi", a), index("pi", b)), number(power))


def _divides_by_payoffs(formula: Node) -> bool:
    return any(
        "pi" in free_names(part) or any(node.op == "mean" for node in part.walk()) for part in build.factors(formula)[2]
    )


def _dynamic(prover: Prover, speed: Node) -> str:
    """Samuelson and Zhang (1992): a dynamic is aggregate monotone just if it is the replicator at a positive speed."""
    if prover.prove(Obligation("the speed is positive", build.compare(">", speed, build.ZERO))) is None:
        return "rescaled replicator"
    rule = prover.theory.rule
    moving = {"pi", rule.shares, *rule.state}  # any variable of the state may stand for a share
    varies = free_names(speed) & moving or any(node.op == "mean" for node in speed.walk())
    return "aggregate monotone" if varies else "replicator"


def drift(prover: Prover) -> Node:
    """f(i) when every action pays x for sure."""

    def code(scope: Scope, domain: Domain) -> Value:
        return replace(Motion.of(scope, by_means=True), means=lambda k: scope["x"]).f(scope["i"])

    quantity = Quantity(code, "i", "x")
    also = [] if is_literal(prover) else _Forms(prover, True).through_sigma(quantity)
    return checked_drift(prover, closed(prover, quantity, also))
