"""symlearn lean"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from click import argument, command

import symlearn as sl
from symlearn.cli.options import option, output_option, refuse_json_beside, shared
from symlearn.cli.printing import show, tell
from symlearn.files.output import checked_output

if TYPE_CHECKING:
    from symlearn.api import Options


@command()
@argument("rule")
@option("--property", "properties", multiple=True, metavar="P", help="Write only this. Repeatable.")
@output_option("Write to a file.")
@shared
def lean(rule: str, properties: Sequence[str], output: str | None, options: Options, as_json: bool) -> None:
    """Write the verdicts as theorems for Lean 4. It checks them with no trust in symlearn.

    A verdict that cannot be written is listed, with the reason.

    Exit status: 0 it was written, whatever the verdicts; 2 bad input.
    """
    from symlearn.rules.files import locate

    place = checked_output("-" if output is None else output, [".lean"], [locate(rule)])
    if as_json and output is not None:
        refuse_json_beside(place)
    file = sl.export_lean(rule, properties, **options)
    if not (as_json and place.is_standard):
        place.write(file.text)
    if place.is_standard and not as_json:
        tell(f"{claim} is not exported: {why}" for claim, why in file.not_exported.items())
    else:
        show(file, as_json)
