"""The imports between modules point one way, and every one of them can be seen."""

import pickle
import subprocess
import sys
from pathlib import Path

import grimp

import symlearn as sl

PACKAGE = Path(sl.__file__).parent


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("symlearn", exclude_type_checking_imports=False, cache_dir=None)
    circles = set()
    for module in graph.modules:
        others = graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
        if others:
            circles.add(tuple(sorted({module, *others})))
    assert not circles


def test_only_the_root_imports_a_module_by_its_name():
    """No tool can follow such an import, so it could hide a circle."""
    users = [path for path in PACKAGE.rglob("*.py") if "import_module" in path.read_text(encoding="utf-8")]
    assert users == [PACKAGE / "__init__.py"]


def test_a_record_shows_itself_in_a_process_that_has_only_unpickled_it():
    program = """
import pickle, sys
derivation = pickle.load(sys.stdin.buffer)
assert not {"sympy", "symlearn.render"} & set(sys.modules)
assert "Cross" in str(derivation) and "$" in derivation._repr_markdown_() and derivation.g.free_symbols
"""
    subprocess.run([sys.executable, "-c", program], input=pickle.dumps(sl.derive("cross")), check=True)
