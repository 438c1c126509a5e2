import os
import shutil
import subprocess
from functools import cache
from types import SimpleNamespace

import pytest

import symlearn as sl
from symlearn.lean import modules

OPTIONS = ["-DautoImplicit=false", "-Dlinter.all=false"]


@pytest.fixture(scope="session")
def exported():
    return cache(lambda rule, *properties: sl.export_lean(rule, properties, timeout=120))


@pytest.fixture(scope="session")
def lean(tmp_path_factory):
    """Has Lean check a file. To save time, each module of the library is compiled once, unless `whole` is asked for."""
    if not shutil.which("lean"):
        pytest.skip("Lean is not installed, so no exported file is checked; see CONTRIBUTING.md")
    folder = tmp_path_factory.mktemp("lean")

    def run(name, text, *options):
        (folder / f"{name}.lean").write_text(text, "utf-8")
        environment = os.environ | {"LEAN_PATH": str(folder)}
        command = ["lean", *OPTIONS, *options, f"{name}.lean"]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)

    @cache
    def compile_module(module):
        done = run(module, modules.source(module), "-o", f"{module}.olean")
        assert done.returncode == 0, done.stdout

    def check(text, whole=False):
        used = (
            []
            if whole
            else [module for module in modules.with_imports(modules.every()) if modules.text(module) in text]
        )
        for module in used:
            compile_module(module)
            text = text.replace(modules.text(module), "")
        text = "".join(f"import {module}\n" for module in used) + text
        done = run("Rule", text)
        return SimpleNamespace(returncode=done.returncode, stdout=done.stdout, checked=text)

    return check
