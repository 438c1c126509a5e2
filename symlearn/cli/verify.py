"""symlearn verify"""

from click import argument, command

import symlearn as sl
from symlearn import input_limits
from symlearn.cli.options import option, steps_option
from symlearn.cli.printing import show


@command()
@argument("rule")
@argument("file")
@steps_option
@option("--timeout", default=input_limits.SECONDS, metavar="SECONDS", help="A hard limit on the replay.")
@option("--json", "as_json", is_flag=True, help="Print JSON.")
def verify(rule: str, file: str, steps: bool, timeout: float, as_json: bool) -> None:
    """Replay a certificate against a rule, with no search.

    `symlearn check RULE --certificate FILE` writes one. The options that narrowed the rule are read from it, and shown.

    Exit status: 0 verified, 2 bad input, 3 out of time, 4 the certificate is damaged or is of another rule.
    """
    show(sl.verify(rule, file, timeout=timeout), as_json, steps)
