"""The wheel holds everything that the package needs, and runs outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Built from a copy, so that the checkout stays clean, and with the tools at hand, so that nothing is fetched."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "symlearn", source / "symlearn", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    built = subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
    return target


def test_the_wheel_ships_every_file_of_the_package(unpacked):
    def files(root):
        found = (path for path in (root / "symlearn").rglob("*") if path.is_file())
        return {path.relative_to(root).as_posix() for path in found if "__pycache__" not in path.parts}

    assert files(unpacked) == files(ROOT) >= {"symlearn/py.typed", "symlearn/rules/catalogue/erev-roth.toml"}


def test_the_wheels_command_checks_a_catalogue_rule(unpacked, tmp_path):
    """-S skips the hook through which an editable install would lead back to the checkout."""
    script = f"""
from importlib.metadata import Distribution
import symlearn
assert symlearn.__file__.startswith({str(unpacked)!r})
Distribution.at({str(next(unpacked.glob("*.dist-info")))!r}).entry_points["symlearn"].load()()
"""
    path = os.pathsep.join([str(unpacked), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    ended = subprocess.run(
        [sys.executable, "-S", "-c", script, "check", "erev-roth"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert (ended.returncode, ended.stderr) == (1, "")
    assert "Erev-Roth" in ended.stdout
    assert "refuted" in ended.stdout
