"""symlearn rules and show"""

import json
from typing import Any

from click import argument, command

import symlearn as sl
from symlearn.cli.options import option, shared


@command()
@option("--verdicts", is_flag=True, help="Check every rule, and print a page of Markdown tables.")
@shared
def rules(verdicts: bool, options: Any, as_json: bool) -> None:
    """List the catalogue.

    It takes the options of every command, but narrows no rule by them.
    """
    print(_verdicts(options["timeout"], as_json) if verdicts else _listing(as_json))


def _listing(as_json: bool) -> str:
    from symlearn.files.reading import read_text, toml_table
    from symlearn.rules.files import CATALOGUE
    from symlearn.rules.schema import KINDS

    tables = {name: toml_table(read_text(CATALOGUE / f"{name}.toml")) for name in sl.catalogue()}
    if as_json:
        keys = ("name", "kind", "description", "source")
        return json.dumps({"rules": [{"id": name} | {key: t[key] for key in keys} for name, t in tables.items()]})
    lines = []
    for kind in KINDS:
        rows = [f"  {name:22}{table['description']}" for name, table in tables.items() if table["kind"] == kind]
        lines += [f"{kind.capitalize()} rules", *rows, ""]
    return "\n".join([*lines, "`symlearn show NAME` prints one as a file to start from."])


def _verdicts(timeout: float, as_json: bool) -> str:
    from symlearn.render.catalogue import page
    from symlearn.rules.environments import ENVIRONMENTS
    from symlearn.rules.files import CATALOGUE

    files = {name: CATALOGUE / f"{name}.toml" for name in sl.catalogue()}
    found = {
        name: [sl.check(file, environments=each, advice=False, timeout=timeout) for each in ENVIRONMENTS]
        for name, file in files.items()
    }
    return (
        json.dumps({name: [report.to_json() for report in found[name]] for name in found}) if as_json else page(found)
    )


@command()
@argument("rule")
@shared
def show(rule: str, options: Any, as_json: bool) -> None:
    """Print a rule as a file to start from."""
    from symlearn.rules.reading import narrowed

    found = narrowed(sl.load(rule), options["actions"], options["set"], options["assume"], options["environments"])
    print(json.dumps(found.table) if as_json else sl.dumps(found).rstrip("\n"))
