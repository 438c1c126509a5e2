"""symlearn rules and show"""

import json
from typing import Annotated

from typer import Option

import symlearn as sl
from symlearn import limits
from symlearn.cli.options import Actions, AsJson, Assume, Environments, RuleName, Timeout, Values, shared


def rules(
    verdicts: Annotated[
        bool, Option("--verdicts", help="Check every rule, and print a page of Markdown tables.")
    ] = False,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """List the catalogue.

    It takes the options of every command, and only --json changes the list.
    """
    if verdicts:
        from symlearn.render.catalogue import page
        from symlearn.rules.rule import ENVIRONMENTS

        found = {
            name: [sl.check(name, environments=each, advice=False, timeout=timeout) for each in ENVIRONMENTS]
            for name in sl.catalogue()
        }
        print(
            json.dumps({name: [r.to_json() for r in reports] for name, reports in found.items()})
            if as_json
            else page(found)
        )
        return
    from symlearn.rules.files import CATALOGUE
    from symlearn.rules.tables import read_text, toml_table

    tables = {name: toml_table(read_text(CATALOGUE / f"{name}.toml")) for name in sl.catalogue()}
    if as_json:
        keys = ("name", "kind", "description", "source")
        print(
            json.dumps({"rules": [{"id": name} | {key: table[key] for key in keys} for name, table in tables.items()]})
        )
        return
    for kind in ("learning", "imitation"):
        print(f"{kind.capitalize()} rules")
        print(
            "".join(f"  {name:22}{table['description']}\n" for name, table in tables.items() if table["kind"] == kind)
        )
    print("`symlearn show NAME` prints one as a file to start from.")


def show(
    rule: RuleName,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Print a rule as a file to start from."""
    from symlearn.api import prepared

    found = prepared(rule, shared(actions, values, assume, environments, timeout))
    print(json.dumps(found.table) if as_json else sl.dumps(found).rstrip("\n"))
