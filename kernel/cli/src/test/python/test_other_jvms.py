"""Most tests run without the optimising compiler, on the build's JDK. These run the main cases
again from installs of their own."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import jdk

MAIN_CASES = ["protocol", "errors", "editing", "display", "magics", "executors", "frames"]


def run(jvm, names, tmp_path):
    files = [Path(__file__).with_name(f"test_{name}.py") for name in names]
    command = [sys.executable, "-m", "pytest", "--jvm", jvm, "--basetemp", tmp_path, *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.long
def test_with_the_options_that_ship(tmp_path):
    run("shipped", MAIN_CASES, tmp_path)


@pytest.mark.long
@pytest.mark.skipif(not jdk(25), reason="JDK 25 is not installed")
def test_on_jdk_25(tmp_path):
    """Keeping tests apart from students' code reaches into JShell, so that runs here too."""
    run("25", [*MAIN_CASES, "interrupts", "grading_fairness"], tmp_path)
