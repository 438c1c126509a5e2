import subprocess
import sys

import pytest


@pytest.fixture
def run(tmp_path):
    def symlearn(*words, stdout=subprocess.PIPE):
        command = [sys.executable, "-m", "symlearn", *words]
        return subprocess.run(command, cwd=tmp_path, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8")

    return symlearn
