"""Works f out by a formula whose loops over the actions are run once, and not once for each action.

Algebra takes out of a sum whatever does not depend on its variable. So Σⱼ σⱼ σᵢ (πᵢ − πⱼ), which is another sum for
each i, becomes σᵢ (πᵢ − Σⱼ σⱼ πⱼ). The interpreter remembers the value of a loop, and so adds that one up once.
"""

from symlearn.core.definitions import Play
from symlearn.core.reals import Number
from symlearn.derivation.confirming import first_confirmed
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.inlining import labels_every_action
from symlearn.derivation.means_only import needs_only_means
from symlearn.derivation.motion_forms import MotionForms
from symlearn.derivation.trials import scope_at
from symlearn.language.interpreter import Interpreter
from symlearn.language.syntax import BINDERS, LOOPS, Node, free_names
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Derivation
from symlearn.records.results import Verdict


def f_in_one_pass(prover: Prover, play: Play) -> list[Number] | None:
    """f, or None if no such formula is confirmed. The prover's rule must be valid, and must cover the play's point."""
    formula = _formula(prover)
    if formula is None:
        return None
    code, scope = Interpreter({}).compile(formula), scope_at(play)
    return [code(scope | {"i": i}, play.domain) for i in play.actions]


def _formula(prover: Prover) -> Node | None:
    """A formula that equals f wherever f's definition is defined. For a valid rule, that is throughout its scope."""
    by_means = needs_only_means(prover)
    if labels_every_action(prover) or (prover.subject.observes.forgone and not by_means):
        return None
    forms = MotionForms(prover, by_means)
    found = first_confirmed(prover, forms.f, filter(_takes_one_pass, forms.proposed(forms.f)))
    if found is not None:
        CrossCheck(prover).checked(Derivation(forms.rule, {"f": found}, valid=Verdict.PROVED))
    return found


def _takes_one_pass(formula: Node, varying: frozenset[str] = frozenset("i")) -> bool:
    """Whether no loop over the actions reads a variable that changes around it."""
    if formula.op in LOOPS and free_names(formula) & varying:
        return False
    if formula.op in BINDERS:
        varying |= {formula.value}
    return all(_takes_one_pass(part, varying) for part in formula.args)
