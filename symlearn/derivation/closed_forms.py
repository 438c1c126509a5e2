"""f and g, or EIP, in the papers' notation."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial

from symlearn.checks import learning
from symlearn.checks.conditions import holds
from symlearn.checks.imitation.notation import about_pairs, about_triples
from symlearn.checks.notation import NOTATION
from symlearn.checks.verdicts import refuse_bad_input, verdicts
from symlearn.core import reals
from symlearn.core.definitions import Play
from symlearn.derivation import coefficients, games
from symlearn.derivation.confirming import closed, confirmed, equality, regrouped, stated
from symlearn.derivation.cross_check import CrossCheck, checked_drift
from symlearn.derivation.marks import with_marked_factors
from symlearn.derivation.proposing import labels_named, proposals
from symlearn.derivation.quantities import Glossary, Quantity, at_the_mean, at_x, motion
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.trial_points import NO_VALUE, TrialPoints, differ
from symlearn.derivation.writing import is_literal, written_out
from symlearn.language import build
from symlearn.language.build import size
from symlearn.language.syntax import TRUE, Node, free_names, index, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Derivation, Form, Line
from symlearn.records.results import Verdict
from symlearn.rules.environments import GENERAL
from symlearn.rules.reading import read_rule

FLOWS = Glossary(NOTATION)
LARGE = 12  # from this many labelled actions on, forms are left as the definition gives them
DRIFT_SPLITS = 24  # the drift is advice, and a formula with more cases is too long to read


def derivations(prover: Prover, population: Sequence[int] = (), game: bool = False) -> Iterator[Derivation]:
    """Better and better ones, so that a time limit still leaves a right answer."""
    refuse_bad_input(prover)
    return map(CrossCheck(prover).checked, _unchecked(prover, population, game))


def _unchecked(prover: Prover, population: Sequence[int], game: bool) -> Iterator[Derivation]:
    gain = prover.subject.rule.model.holds.gain.lower()
    plain = _Forms(prover, by_means=False)
    valid = None
    if prover.subject.labels[0] < LARGE:
        first = plain.as_defined(gain)
        yield first
        valid = _validity(prover)
        yield replace(first, valid=valid)
    forms = _Forms(prover, by_means=True) if _needs_only_means(prover) else plain
    if forms.large:  # the sum of squares for the gain can take as long again
        yield forms.as_defined(gain)
    found = forms.derivation(gain, plain)
    if valid is None:  # with many actions the verdict can take longer than the forms, which are what was asked for
        yield found
        valid = _validity(prover)
    found = replace(found, valid=valid)
    yield found
    extra: dict[str, Form] = coefficients.of(prover, forms.by_means)
    if population:
        extra["population_eip"] = coefficients.population_eip(prover, population, forms.by_means)
    if game:
        names, state = games.names(prover), games.second_state(prover)
        general = _in_any_bandit(prover, found)
        extra["game"] = games.motions(prover, general.forms["f"], names, state)
        theorems = tuple(dict.fromkeys([*found.theorems, *general.theorems]))
        found = replace(found, game_names=names, game_state=state, theorems=theorems)
    yield replace(found, forms={**found.forms, **extra}, population=tuple(population))


def _validity(prover: Prover) -> Verdict:
    """With a prover of its own and less patience, so that a hard case does not cost the forms their time."""
    _, result = next(verdicts(Prover(prover.subject, prover.patience / 4), ["valid"], shrunk=False))
    return result.verdict


def _in_any_bandit(prover: Prover, found: Derivation) -> Derivation:
    """In a game the other's action draws the payoff, so a form for narrower environments does not serve."""
    if found.rule.model.environments == GENERAL:
        return found
    general = Prover(Subject((read_rule({**found.rule.table, "environments": GENERAL.name}),)), prover.patience)
    forms = _Forms(general, _needs_only_means(general))
    return forms.citing({"f": forms.f_and_more()[0]})


def _needs_only_means(prover: Prover) -> bool:
    """Whether what a group adds to f is affine in each member's payoff, the premise of `ours.means_only`."""
    environments, source = prover.subject.environments, prover.subject.observes
    if environments.fixed_by_means:
        return environments.riskless
    if not source.peers:
        return learning.is_affine_form(prover.subject) or prover.prove(learning.AFFINE.obligation) is not None

    def group(x: str) -> str:
        """The sum of the members' responses, when the first is paid x."""
        draws = [f"i, {x}", *map(", ".join, source.draws[1:])]
        views = ([own, *(peer for peer in draws if peer != own)] for own in draws)
        responses = (f"F({', '.join(view)}, r)" for view in views)
        return f"({' + '.join(responses)})"

    claim = f"(hi - lo) * {group('x')} == (hi - x) * {group('lo')} + (x - lo) * {group('hi')}"
    about = about_pairs if source.peers == 1 else about_triples
    actions, payoffs = " ".join(source.actions + source.target), " ".join(source.payoffs)
    affine = about("a group's net flows are affine in each payoff", claim, actions, payoffs)
    return prover.sample(affine, 2, 60) is None and prover.prove(affine) is not None


def _gain(f: Form) -> Quantity:
    """Σ f(i) πᵢ, for an f that the kernel has confirmed. It is defined wherever the definition of the gain is."""
    if isinstance(f, Node):
        return Quantity(Node("sum", (Node("mul", (f, index("pi", name("i")))), TRUE), "i"))
    return Quantity(Node("add", tuple(Node("mul", (part, index("pi", number(k)))) for k, part in _entries(f))))


def _entries(f: Form) -> list[tuple[int, Node]]:
    assert not isinstance(f, Node)
    return [(label, part) for label, part in enumerate(f, 1) if isinstance(part, Node)]


def _weighted(prover: Prover, f: Form) -> Node:
    """The gain with f put in, and with the factors that do not depend on i in front."""
    if isinstance(f, Node):
        f = with_marked_factors(f)
        tidy = build.total("i", build.mul(f, index("pi", name("i"))))
    else:
        f = tuple(with_marked_factors(part) for _, part in _entries(f))
        tidy = build.add(*(build.mul(part, index("pi", number(k))) for k, part in _entries(f)))
    return regrouped(prover, _gain(f), tidy)


class _Forms:
    """With `by_means`, each payoff in a definition is replaced by its mean, which must have been proved exact."""

    def __init__(self, prover: Prover, by_means: bool) -> None:
        self.prover, self.rule, self.by_means = prover, prover.subject.rule, by_means
        self.words = motion(self.rule, at_the_mean if by_means else None)
        self.f = self.words.quantity("f(i)", "i")
        self.large = is_literal(prover) and prover.subject.labels[0] >= LARGE
        self.stated = cache(partial(stated, prover))

    @cached_property
    def weights(self) -> coordinates.Coordinates | None:
        return coordinates.find(self.prover)

    @cached_property
    def definition(self) -> Form:
        return self.each(self.stated)

    def written(self, quantity: Quantity) -> Node:
        return written_out(self.prover, quantity.calculation)

    def each(self, find: Callable[[Quantity], Node], quantity: Quantity | None = None) -> Form:
        """f, or another quantity in i: one formula, or one for each action."""
        quantity = quantity or self.f
        if not is_literal(self.prover):
            return find(quantity)
        return tuple(find(quantity.at(i=k + 1)) for k in range(self.rule.actions or 0))

    def citing(self, forms: dict[str, Form]) -> Derivation:
        """Each derivation is made here, so it cites what the definitions that it started from rest on."""
        return Derivation(self.rule, forms, theorems=self.words.theorems)

    def as_defined(self, gain: str) -> Derivation:
        return self.citing({"f": self.definition, gain: _weighted(self.prover, self.definition)})

    def derivation(self, gain: str, drawn: "_Forms") -> Derivation:
        f, speed, candidates = self.f_and_more()
        total = _weighted(self.prover, f)
        if candidates is None:
            found = proposals(self.prover, _gain(f).calculation)
            candidates = [formula for formula in found if size(formula) < size(total)]
        g = confirmed(self.prover, _gain(f), candidates) or total
        steps: dict[str, tuple[Line, ...]] = {}
        if not self.large:
            first = Line(total, "the definition, with f put in")
            steps = self.steps(f, drawn) | {gain: (first,) if g == total else (first, Line(g, "by algebra"))}
        if speed is None:
            return replace(self.citing({"f": f, gain: g}), steps=steps)
        with_speed = self.citing({"f": f, gain: g, "speed": speed})
        return replace(with_speed, steps=steps, dynamic=_dynamic(self.prover, speed))

    def f_and_more(self) -> tuple[Form, Node | None, list[Node] | None]:
        """f; the speed, if there is one; and candidates for the gain, or None where algebra should look for some."""
        prover, first = self.prover, self.f.at(i=1) if is_literal(self.prover) else self.f
        proposed = [] if self.large else self.proposed(first)
        simplifies = any(size(form) <= size(self.written(first)) for form in proposed)
        if proposed and (speed := self.speed()):

            def rescaled(replicator: Quantity) -> Node:
                product = replace(replicator, tree=Node("mul", (speed, replicator.tree)))
                return confirmed(prover, product, [build.mul(speed, self.written(replicator))]) or self.stated(product)

            f = self.each(rescaled, self.words.quantity("replicator(i)", "i"))
            return f, speed, [build.mul(speed, self.written(self.words.quantity("variance")))]
        by_flows = self.by_means and not prover.subject.observes.peers and not prover.subject.environments.riskless
        by_flows = by_flows and holds(prover, learning.unbiasedness(prover.subject))
        flow_f, flow_g = self.from_flows() if by_flows else ([], [])
        if not (simplifies or flow_f):
            return self.definition, None, flow_g
        return self.each(lambda q: closed(prover, q, [*flow_f, *self.through_sigma(q)])), None, flow_g or None

    def speed(self) -> Node | None:
        """The factor by which f is the replicator dynamic, if it is."""
        if any(map(_is_off_the_replicator, itertools.islice(TrialPoints(self.prover).plays(least=3), 2))):
            return None
        crossed = self.words.quantity("f(i) * replicator(j) - f(j) * replicator(i)", "i j")
        if self.prover.sample(equality(crossed, build.ZERO), 2, 16):
            return None
        replicator = self.words.quantity("replicator(i)", "i").tree
        ratio = self.words.quantity("f(i) / replicator(i)", "i")
        for speed in self.proposed(ratio.at(i=1) if labels_named(self.prover) else ratio):
            is_a_speed = speed != build.ZERO and "i" not in free_names(speed) and not _divides_by_payoffs(speed)
            if is_a_speed and confirmed(self.prover, self.f, [Node("mul", (speed, replicator))]):
                return speed
        return None

    def proposed(self, quantity: Quantity) -> list[Node]:
        return self.through_sigma(quantity) or proposals(self.prover, quantity.calculation)

    def through_sigma(self, quantity: Quantity) -> list[Node]:
        """Proposals that write a state of weights through the mixed strategy."""
        if (found := self.weights) is None:
            return []
        return list(map(found.in_old_terms, proposals(found.prover, found.translated(quantity.calculation))))

    def from_flows(self) -> tuple[list[Node], list[Node]]:
        """Candidates: formula (*), and g as a sum over pairs."""
        prover = self.prover
        if is_literal(prover):
            weight, terms = FLOWS.quantity("S(j, i) / 2", "i j"), []
            find = self.written if self.large or not prover.subject.variables else partial(closed, prover)
            for a, b in itertools.combinations(range(1, (self.rule.actions or 0) + 1), 2):
                terms.append(build.mul(find(weight.at(j=b, i=a)), _gap(number(a), number(b), 2)))
            return [], [build.add(*terms)]
        flow = closed(prover, FLOWS.quantity("W(j, i)", "j i"))
        others = build.compare("!=", name("j"), name("i"))
        f, g = (Node("sum", (build.mul(flow, _gap(name("i"), name("j"), power)), others), "j") for power in (1, 2))
        return [f], [build.div(Node("sum", (g, TRUE), "i"), number(2))]

    def steps(self, f: Form, drawn: "_Forms") -> dict[str, tuple[Line, ...]]:
        """For each formula of f. A line that repeats an earlier one is left out."""
        stages = [(drawn.definition, "the definition, with the rule put in")]
        if self.by_means:
            why = "each payoff is sure" if self.rule.model.environments.riskless else "this is affine in each payoff"
            stages.append((self.definition, f"{why}, so only the means matter"))
        stages.append((f, "by algebra"))
        chains: dict[str, dict[Node, Line]] = {}
        for form, why in stages:
            for label, formula in [("i", form)] if isinstance(form, Node) else _entries(form):
                chains.setdefault(f"f({label})", {}).setdefault(formula, Line(formula, why))
        return {label: tuple(lines.values()) for label, lines in chains.items()}


def _is_off_the_replicator(play: Play) -> bool:
    """Whether f is certainly no multiple of the replicator dynamic at this point."""
    with suppress(*NO_VALUE):
        average = reals.total(share * mean for share, mean in zip(play.shares, play.means, strict=True))
        replicator = [share * (mean - average) for share, mean in zip(play.shares, play.means, strict=True)]
        return any(differ(f * replicator[0], play.f[0] * step) for f, step in zip(play.f, replicator, strict=True))
    return False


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
    rule = prover.subject.rule
    moving = {"pi", rule.shares, *rule.state}  # any variable of the state may stand for a share
    varies = free_names(speed) & moving or any(node.op == "mean" for node in speed.walk())
    return "aggregate monotone" if varies else "replicator"


def drift(prover: Prover) -> Node:
    """f(i) when every action pays x for sure."""
    quantity = motion(prover.subject.rule, at_x).quantity("f(i)", "i", "x")
    also = [] if is_literal(prover) else _Forms(prover, True).through_sigma(quantity)
    return checked_drift(prover, closed(prover, quantity, also, DRIFT_SPLITS))
