"""symlearn rules and show"""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

from click import argument, command

import symlearn as sl
from symlearn.cli.options import option, output_option, shared
from symlearn.cli.printing import say
from symlearn.files.output import checked_output

if TYPE_CHECKING:
    from symlearn.api import Options

LISTED_KEYS = ("name", "kind", "description", "source")


@command()
@option("--verdicts", is_flag=True, help="Check every rule, and print a page of Markdown tables.")
@shared
def rules(verdicts: bool, options: Options, as_json: bool) -> None:
    """List the catalogue.

    It takes the options of every command, but narrows no rule by them.
    """
    if verdicts:
        print(_verdicts(options["timeout"], as_json))
    elif as_json:
        print(_listing(as_json))
    else:
        say(_listing(as_json), sys.stdout)


def _listing(as_json: bool) -> str:
    from symlearn.files.reading import read_text, toml_table
    from symlearn.render.table import table
    from symlearn.rules.files import CATALOGUE
    from symlearn.rules.schema import KINDS

    files = {name: toml_table(read_text(CATALOGUE / f"{name}.toml")) for name in sl.catalogue()}
    if as_json:
        entries = [{"id": name} | {key: file[key] for key in LISTED_KEYS} for name, file in files.items()]
        return json.dumps({"rules": entries})
    width = max(map(len, files)) + 1  # the same for every kind of rule, so that all the descriptions line up
    lines = []
    for kind, holds in KINDS.items():
        rows = [[name, file["description"]] for name, file in files.items() if file["kind"] == kind]
        if rows:
            lines += [f"{holds.noun.capitalize()}s", *table(rows, indent="  ", gap=1, least_width=width), ""]
    return "\n".join([*lines, "`symlearn show NAME` prints one as a file to start from."])


def _verdicts(timeout: float, as_json: bool) -> str:
    from symlearn.render.catalogue import page
    from symlearn.rules.environments import ENVIRONMENTS
    from symlearn.rules.files import CATALOGUE

    found = {}
    for name in sl.catalogue():
        rule = sl.load(CATALOGUE / f"{name}.toml")
        environments = [None] if rule.model.observes.means else list(ENVIRONMENTS)
        found[name] = [sl.check(rule, environments=each, advice=False, timeout=timeout) for each in environments]
    if not as_json:
        return page(found)
    return json.dumps({name: [report.to_json() for report in reports] for name, reports in found.items()})


@command()
@argument("rule")
@output_option("Write to a file.")
@shared
def show(rule: str, output: str | None, options: Options, as_json: bool) -> None:
    """Print a rule as a file to start from."""
    from symlearn.rules.reading import narrowed

    found = narrowed(sl.load(rule), options["actions"], options["set"], options["assume"], options["environments"])
    place = checked_output("-" if output is None else output, [".json" if as_json else ".toml"], [found.file])
    text = json.dumps(found.table) if as_json else sl.dumps(found).rstrip("\n")
    place.write(text + "\n")
