"""Puts one question to symlearn and holds the answer against the oracle."""

import itertools
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from operator import attrgetter

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import attacks, claims, costs, motions, oracle
from tests.differential.arithmetic import Undefined, number, sign
from tests.differential.rewriting import REWRITINGS
from tests.differential.setting import Setting, gain_of, samples_of, setting_of, size_of
from tests.differential.worlds import coupled

SECONDS = 10
# Which of a rule's properties to ask for.
UNASKED, EVERY = attrgetter("properties"), attrgetter("every_property")


def of_dominance(rule):
    return tuple(oracle.ORDERS)


@dataclass
class Findings:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)  # wrong answers and crashes
    unknown: list = field(default_factory=list)  # why
    seconds: float = 0  # that symlearn took over the question, without any follow-up

    def timed(self, question, *arguments, **options):
        start = time.monotonic()
        answer = question(*arguments, **options)
        self.seconds = self.seconds or time.monotonic() - start
        return answer

    def wrong(self, what):
        self.counts["wrong"] += 1
        self.faults.append(what)

    def note(self, claim, result, counted=True):
        """The verdicts on stochastic dominance have a tally of their own."""
        tally = "dominance " if claim in oracle.ORDERS else ""
        self.counts[tally + result.verdict.value] += counted
        if result.verdict == "unknown" and counted:
            self.unknown.append(f"{claim}: {result.reason}")

    def crashed(self, what):
        self.counts["crashed"] += 1
        self.faults.append(what)


def is_algebraic(table):
    """No exp, log or tanh, and no power with a variable exponent."""
    return not re.search(r"\b(exp|log|tanh)\(|\^\((?!\d+/\d+\))", str(table))


def _checked(table, asked, findings, counted=True):
    """The verdicts, with each counterexample replayed."""
    rule = read_rule(table)
    report = findings.timed(sl.check, rule, asked(rule), advice=False, timeout=SECONDS)
    sees_every_payoff = table.get("forgone") or table["kind"] == "protocol"
    for claim, result in report.items():
        findings.note(claim, result, counted)
        if sees_every_payoff and claim in oracle.ORDERS and result.verdict == "proved":
            findings.wrong(f"{claim} is proved, but does not apply to {table}")
        if result.verdict == "refuted" and not oracle.replays(table, claim, result.counterexample):
            findings.wrong(f"{claim}: {result.counterexample.to_json()} is no counterexample for {table}")
    return report


def _with_verdict(report, verdict):
    return {claim for claim, result in report.items() if result.verdict == verdict}


def _agrees(report, other, findings, what, both_ways=True):
    clashes = _with_verdict(report, "proved") & _with_verdict(other, "refuted")
    clashes |= _with_verdict(report, "refuted") & _with_verdict(other, "proved") if both_ways else set()
    for claim in sorted(clashes):
        findings.wrong(f"{claim} is {report[claim].verdict}, but {other[claim].verdict} {what}")


def _rewritten(table, asked, report, random, findings):
    rewriting, other = random.choice([(way, found) for way in REWRITINGS if (found := way(table))])
    findings.counts["rewritten"] += 1
    _agrees(report, _checked(other, asked, findings, counted=False), findings, f"after {rewriting.__name__}: {other}")


def _narrowed(table, asked, report, random, findings):
    """What is proved for every n, or for every bandit, is not refuted for some of them."""
    sizes = [] if size_of(table) else [size for size in (2, 3, 4, 5) if attacks.random_setting(table, size, random)]
    options = [{"actions": size} for size in sizes]
    if "environments" not in table and table["kind"] != "protocol":
        options += [{"environments": "sure"}, {"environments": "binary"}]
    if options and _with_verdict(report, "proved"):
        findings.counts["narrowed"] += 1
        other = _checked(table | (option := random.choice(options)), asked, findings, counted=False)
        _agrees(report, other, findings, f"with {option}", both_ways=False)


def _closed_form_errors(forms, setting, bandit, population, shares):
    """The closed forms are for peers or samples drawn from the shares. A protocol has its own in its state."""
    f, names = setting.f(bandit, shares), claims.about(bandit) | ({"p": shares} if setting.samples else {})
    each = forms["f"] if isinstance(forms["f"], list) else [forms["f"]] * len(f)
    yield from (setting.value(formula, i=k, **names) - f[k] for k, formula in enumerate(each, 1))
    yield setting.value(forms.get("g") or forms["eip"], **names) - gain_of(f, bandit)
    if "population_eip" in forms:
        yield setting.value(forms["population_eip"], **names) - setting.gain(bandit, population)
    if "B" in forms and not (setting.forgone or setting.samples):
        kept = {key: setting.table[key] for key in ("kind", "payoffs")} | {key: forms[key] for key in "AB"}
        affine = Setting(kept, len(f), setting.values | {"sigma": setting.names["sigma"]})
        for seen in ((j, x) for j in f for x in bandit[j]):
            yield from (affine.response(seen)[i] - setting.response(seen)[i] for i in f)


def _derived(table, asked, report, random, findings):
    if report["valid"].verdict != "proved":
        return
    population = (1, *[2] * max(2, samples_of(table))) if table["kind"] == "imitation" else ()
    try:
        forms = sl.derive(read_rule(table), population=population, timeout=SECONDS).to_json()
    except sl.TimeLimit:
        return
    findings.counts["derived"] += 1
    for setting in itertools.islice(attacks.settings(table, random), 4):
        values = attacks.payoffs(setting, random)
        means = [setting.low + (setting.high - setting.low) * place for place in random.sample(attacks.INSIDE, 3)]
        bandit = {k: attacks.arm(setting, random.choice(means), values, random) for k in setting.actions}
        bandit = coupled(bandit, random) if setting.forgone else bandit
        shares = attacks.shares_with_zeros(random, len(bandit), 2 if costs.is_slow(setting) else None)
        if costs.of_bandit(setting, (bandit, shares)) > 4 * costs.BUDGET:
            continue
        try:
            if any(map(sign, _closed_form_errors(forms, setting, bandit, population, shares))):
                return findings.wrong(f"the closed forms {forms} are wrong at {setting.values}, {bandit}")
        except Undefined:
            return findings.wrong(f"the closed forms {forms} are undefined at {setting.values}, {bandit}")


def check_rule(table, random, follow_ups=None, asked=UNASKED):
    """Attacks what is proved, replays what is refuted, and asks one further question about the same rule."""
    report = _checked(table, asked, findings := Findings())
    verdicts = [result.verdict for claim, result in report.items() if claim not in oracle.ORDERS]
    findings.counts["all proved"] += all(verdict == "proved" for verdict in verdicts)
    if size_of(table) and is_algebraic(table):
        findings.counts.update(algebraic=1, algebraic_unknown="unknown" in verdicts)
    if proved := _with_verdict(report, "proved"):
        for claim, point in attacks.attack(table, proved, random).items():
            findings.wrong(f"{claim} is proved, but fails at {point}")
    if not findings.faults and "unknown" not in verdicts:
        for follow_up in follow_ups or [random.choice(FOLLOW_UPS)]:
            follow_up(table, asked, report, random, findings)
    return findings


FOLLOW_UPS = (_rewritten, _narrowed, _derived)


def _together(table, other):
    return table | {
        key: list(dict.fromkeys([*table.get(key, ()), *other.get(key, ())])) for key in ("parameters", "assume")
    }


def _lead(first, second, bandit, population):
    """How much more the first rule gains. In a group, a rule with fewer samples picks some of the others at random."""
    return first.gain(bandit, population) - second.gain(bandit, population)


def _falls_behind(first, second, random):
    """The points are those for the rule that sees more."""
    seeing_more = max((first, second), key=lambda table: (samples_of(table), table.get("forgone", False)))
    for setting in attacks.settings(seeing_more, random):
        lead = partial(_lead, *(Setting(table, len(setting.actions), setting.values) for table in (first, second)))
        for case in attacks.bandits(setting, random, lead):
            if sign(lead(*case)) < 0:
                return setting.values, case
    return None


def _shows_a_loss(first, second, case):
    values, bandit, _ = oracle.read_case(case)
    settings = [setting_of(table, case.actions, values) for table in (first, second)]
    return all(settings) and settings[0].allows_bandit(bandit) and sign(_lead(*settings, bandit, case.population)) < 0


def compare_rules(pair, random):
    findings, tables = Findings(), (_together(*pair), _together(*pair[::-1]))
    try:
        comparison = findings.timed(sl.compare, *map(read_rule, pair), timeout=SECONDS)
    except sl.InputError as error:
        if "not a valid rule" not in str(error):
            raise
        return findings
    for (claim, result), order in zip(comparison.items(), (tables, tables[::-1]), strict=True):
        findings.note(claim, result)
        if result.verdict == "proved" and (point := _falls_behind(*order, random)):
            findings.wrong(f"{claim} is proved, but fails at {point}")
        if result.verdict == "refuted" and not _shows_a_loss(*order, result.counterexample):
            findings.wrong(f"{claim}: {result.counterexample.to_json()} is no counterexample")
    return findings


def _contains(intervals, value):
    def beyond(end, closed, way):
        return end is None or sign(way * (value - number(str(end)))) > -closed

    return any(beyond(span.low, span.low_closed, 1) and beyond(span.high, span.high_closed, -1) for span in intervals)


def find_region(table, random):
    """A value inside is attacked, and one outside must not be proved. The values are at and next to the ends."""
    findings, claim = Findings(), random.choice(read_rule(table).properties)
    region = findings.timed(sl.region, read_rule(table), "a", claim, timeout=SECONDS)
    findings.counts["unknown" if region.unknown_on else "settled"] += 1
    findings.unknown += [f"{claim}: unknown on {span}" for span in region.unknown_on]
    ends = [number(str(end)) for span in region.holds_on for end in (span.low, span.high) if end is not None]
    near = {end.limit_denominator(1000) + Fraction(step, 1000) for end in ends for step in (-1, 0, 1)}
    for value in sorted(near | {Fraction(-1), Fraction(1, 2)}):
        if _contains(region.holds_on, value):
            if found := attacks.attack(table, {"valid", claim}, random, a=value):
                findings.wrong(f"a = {value} is inside the region of {claim}, but {found}")
        elif not _contains(region.unknown_on, value):
            report = sl.check(read_rule(table), claim, set={"a": str(value)}, advice=False, timeout=SECONDS)
            if report[claim].verdict == "proved":
                findings.wrong(f"a = {value} is outside the region of {claim}, which is proved there")
    return findings


def prove_falsehood(formulas, random):
    findings, claim = Findings(), claims.planted(formulas, random)
    names = {"parameters": claims.PARAMETERS, "define": claims.DEFINITIONS}
    result = findings.timed(sl.prove, claim, for_actions="i j", for_payoffs="x", timeout=SECONDS / 5, **names)
    findings.note("claim", result)
    if result.verdict == "proved":
        findings.wrong(f"a false claim is proved: {claim}")
    if case := result.counterexample:
        values, bandit, _ = oracle.read_case(case)
        if not claims.fails_at(claim, case.actions, values, bandit):
            findings.wrong(f"{case.to_json()} is no counterexample to {claim}")
    return findings


def prove_about_motion(question, random):
    findings, table = Findings(), question[0]
    claim, is_false = motions.stated(question, random)
    result = findings.timed(sl.prove, claim, read_rule(table), for_actions="i j", timeout=SECONDS / 2)
    findings.note(claim, result)
    if result.verdict == "proved" and (
        point := "a planted point" if is_false else motions.attack(table, claim, random)
    ):
        findings.wrong(f"{claim} is proved, but fails at {point}")
    if case := result.counterexample:
        values, bandit, _ = oracle.read_case(case)
        setting = setting_of(table, case.actions, values)
        if not (setting and setting.allows_bandit(bandit) and motions.fails_at(setting, claim, bandit)):
            findings.wrong(f"{case.to_json()} is no counterexample to {claim}")
    return findings
