"""Puts one question to symlearn and holds the answer against the oracle."""

import itertools
import math
import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import attacks, claims, oracle
from tests.differential.arithmetic import Undefined, number, sign
from tests.differential.rewriting import REWRITINGS

SECONDS = 10


@dataclass
class Findings:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)  # wrong answers and crashes
    unknown: list = field(default_factory=list)  # why

    def wrong(self, what):
        self.counts["wrong"] += 1
        self.faults.append(what)

    def note(self, claim, result, counted=True):
        self.counts[result.verdict.value] += counted
        if result.verdict == "unknown" and counted:
            self.unknown.append(f"{claim}: {result.reason}")

    def crashed(self, what):
        self.counts["crashed"] += 1
        self.faults.append(what)


def is_algebraic(table):
    """No exp, log or tanh, and no power with a variable exponent."""
    return not re.search(r"\b(exp|log|tanh)\(|\^\((?!\d+/\d+\))", str(table))


def _checked(table, findings, counted=True):
    """The verdicts, with each counterexample replayed."""
    report = sl.check(read_rule(table), read_rule(table).properties, advice=False, timeout=SECONDS)
    for claim, result in report.items():
        findings.note(claim, result, counted)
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


def _rewritten(table, report, random, findings):
    rewriting, other = random.choice([(way, found) for way in REWRITINGS if (found := way(table))])
    findings.counts["rewritten"] += 1
    _agrees(report, _checked(other, findings, counted=False), findings, f"after {rewriting.__name__}: {other}")


def _narrowed(table, report, random, findings):
    """What is proved for every n, or for every bandit, is not refuted for some of them."""
    sizes = (
        [] if oracle.size_of(table) else [size for size in (2, 3, 4, 5) if attacks.random_setting(table, size, random)]
    )
    options = [{"actions": size} for size in sizes]
    options += [] if "environments" in table else [{"environments": "sure"}, {"environments": "binary"}]
    if options and _with_verdict(report, "proved"):
        findings.counts["narrowed"] += 1
        other = _checked(table | (option := random.choice(options)), findings, counted=False)
        _agrees(report, other, findings, f"with {option}", both_ways=False)


def _exact_motion(setting, bandit, random):
    """f, and the names that its closed form reads. An imitating population is infinite."""
    if not setting.samples:
        return setting.f(bandit), claims.about(bandit)
    shares = attacks.shares(random, len(setting.actions))
    groups = itertools.product(setting.actions, repeat=1 + setting.samples)
    f = setting.motion(bandit, {group: math.prod(shares[k] for k in group) for group in groups})
    return f, claims.about(bandit) | {"p": shares}


def _closed_form_errors(forms, setting, bandit, population, random):
    f, names = _exact_motion(setting, bandit, random)
    each = forms["f"] if isinstance(forms["f"], list) else [forms["f"]] * len(f)
    yield from (setting.value(formula, i=k, **names) - f[k] for k, formula in enumerate(each, 1))
    yield setting.value(forms.get("g") or forms["eip"], **names) - sum(f[k] * names["pi"][k] for k in f)
    if "population_eip" in forms:
        yield setting.value(forms["population_eip"], **names) - setting.gain(bandit, population)
    if "B" in forms:
        kept = {key: setting.table[key] for key in ("kind", "payoffs")} | {key: forms[key] for key in "AB"}
        affine = oracle.Setting(kept, len(f), setting.values | {"sigma": setting.names["sigma"]})
        for seen in ((j, x) for j in f for x in bandit[j]):
            yield from (affine.response(seen)[i] - setting.response(seen)[i] for i in f)


def _derived(table, report, random, findings):
    if report["valid"].verdict != "proved":
        return
    population = (1, 2, 2) if table["kind"] == "imitation" else ()
    try:
        forms = sl.derive(read_rule(table), population=population, timeout=SECONDS).to_json()
    except sl.TimeLimit:
        return
    findings.counts["derived"] += 1
    for setting in itertools.islice(attacks.settings(table, random), 4):
        values = attacks.payoffs(setting, random)
        means = [setting.low + (setting.high - setting.low) * place for place in random.sample(attacks.INSIDE, 3)]
        bandit = {k: attacks.arm(setting, random.choice(means), values, random) for k in setting.actions}
        try:
            if any(map(sign, _closed_form_errors(forms, setting, bandit, population, random))):
                return findings.wrong(f"the closed forms {forms} are wrong at {setting.values}, {bandit}")
        except Undefined:
            return findings.wrong(f"the closed forms {forms} are undefined at {setting.values}, {bandit}")


def check_rule(table, random, follow_ups=None):
    """Attacks what is proved, replays what is refuted, and asks one further question about the same rule."""
    report = _checked(table, findings := Findings())
    findings.counts["all proved"] += all(result.verdict == "proved" for result in report.values())
    if oracle.size_of(table) and is_algebraic(table):
        findings.counts.update(algebraic=1, algebraic_unknown=bool(findings.unknown))
    if proved := _with_verdict(report, "proved"):
        for claim, point in attacks.attack(table, proved, random).items():
            findings.wrong(f"{claim} is proved, but fails at {point}")
    if not findings.faults and not findings.unknown:
        for follow_up in follow_ups or [random.choice(FOLLOW_UPS)]:
            follow_up(table, report, random, findings)
    return findings


FOLLOW_UPS = (_rewritten, _narrowed, _derived)


def _together(table, other):
    return table | {
        key: list(dict.fromkeys([*table.get(key, ()), *other.get(key, ())])) for key in ("parameters", "assume")
    }


def _lead(first, second, bandit, population):
    """How much more the first rule gains. With three individuals, a one-sample rule picks one of the two others."""
    return first.gain(bandit, population) - second.gain(bandit, population)


def _falls_behind(first, second, random):
    members = 1 + max(map(oracle.samples_of, (first, second)))
    for setting in attacks.settings(first, random):
        lead = partial(_lead, setting, oracle.Setting(second, len(setting.actions), setting.values))
        for case in attacks.bandits(setting, random, lead, members):
            if sign(lead(*case)) < 0:
                return setting.values, case
    return None


def _shows_a_loss(first, second, case):
    values, bandit, _ = oracle.read_case(case)
    settings = [oracle.setting_of(table, case.actions, values) for table in (first, second)]
    return all(settings) and settings[0].allows_bandit(bandit) and sign(_lead(*settings, bandit, case.population)) < 0


def compare_rules(pair, random):
    findings, tables = Findings(), (_together(*pair), _together(*pair[::-1]))
    try:
        comparison = sl.compare(*map(read_rule, pair), timeout=SECONDS)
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
    region = sl.region(read_rule(table), "a", claim, timeout=SECONDS)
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
    result = sl.prove(claim, for_actions="i j", for_payoffs="x", timeout=SECONDS / 5, **names)
    findings.note("claim", result)
    if result.verdict == "proved":
        findings.wrong(f"a false claim is proved: {claim}")
    if case := result.counterexample:
        values, bandit, _ = oracle.read_case(case)
        if not claims.fails_at(claim, case.actions, values, bandit):
            findings.wrong(f"{case.to_json()} is no counterexample to {claim}")
    return findings
