"""Keeps Kindling's side of the benchmarks alive. At this size their times mean nothing."""

import subprocess
import sys

import pytest
from harness import CHECKOUT

BENCH = CHECKOUT / "kernel/bench"


@pytest.mark.long
def test_every_workload_runs(installation):
    names = sorted(file.stem for file in BENCH.glob("workloads/*.jsh"))
    tiny = ["--scale=0.001", "--runs=1", "--warm-up=0", "--one-kernel", "--memory=1g", "--alone"]
    done = subprocess.run(
        [sys.executable, BENCH / "bench.py", *tiny, *names], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"| {name}" in done.stdout for name in names)
