"""Times notebook cells in the installed Kindling and in PySpark, and checks that they agree.

A workload is NAME.jsh and its twin NAME.py in workloads/. The first cell sets up, the last prints
numbers from `result`, and each one between is a case that is timed. SCALE and DATA are set for
them. Both sides first run NAME.sql if there is one, in which {1000} is 1000 times SCALE. A twin too
slow for all the data sets SHARE to the part that it takes, and its time is divided by that.
"""

import argparse
import contextlib
import json
import math
import os
import re
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from notebook_client import Notebook, PeakMemory

WORKLOADS = Path(__file__).parent / "workloads"
CELL_BREAK = re.compile(r"^(?://|#) %% ?(.*)\n", re.MULTILINE)
PARTITIONS = max(4, 2 * (os.cpu_count() or 1))
ON_EXECUTORS = "to_frame_from_executors"
WITHOUT_SPARK = "frame_operations"
CASE_SECONDS = 30

# PySpark at its best: Arrow on for every path, no limit on what it may collect, and the settings
# that Kindling changes for speed.
PYSPARK_START = """
import os
from pyspark.sql import SparkSession
spark = (SparkSession.builder.master(os.environ["KINDLING_MASTER"])
    .config("spark.driver.memory", os.environ["KINDLING_MEMORY"])
    .config("spark.driver.maxResultSize", "0")
    .config("spark.sql.shuffle.partitions", "{partitions}")
    .config("spark.broadcast.blockSize", "256k")
    .config("spark.shuffle.checksum.algorithm", "CRC32C")
    .config("spark.shuffle.file.buffer", "128k")
    .config("spark.sql.execution.arrow.pyspark.enabled", "true")
    .config("spark.sql.execution.arrow.pyspark.fallback.enabled", "false")
    .config("spark.sql.execution.pythonUDF.arrow.enabled", "true")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate())
SCALE, DATA = {scale}, "{data}"
print(spark.range(1000).selectExpr("sum(id)").first()[0])
"""
KINDLING_START = """
System.out.println(spark.range(1000).selectExpr("sum(id)").first().get(0));
spark.conf().set("spark.sql.shuffle.partitions", "{partitions}");
spark.conf().set("spark.sql.session.timeZone", "UTC");
double SCALE = {scale}; String DATA = "{data}";
"""


@dataclass(frozen=True)
class Measurement:
    seconds: list[float]
    numbers: list[float]
    peak_bytes: int

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        low, high = min(self.seconds), max(self.seconds)
        return f"{self.median:.2f} s ({low:.2f}–{high:.2f}) | {self.peak_bytes / 2**30:.1f} GB"


class Engine:
    def __init__(self, kernel: str, suffix: str, start: str, options: argparse.Namespace) -> None:
        self.kernel, self.suffix, self.options = kernel, suffix, options
        self.start = start.format(partitions=PARTITIONS, **vars(options))

    def open(self, master: str = "local[*]") -> Notebook:
        return Notebook(
            self.kernel,
            KINDLING_MASTER=master,
            KINDLING_MEMORY=self.options.memory,
            PYSPARK_PYTHON=sys.executable,
            SPARK_LOCAL_IP="127.0.0.1",
            SPARK_SCALA_VERSION="2.13",
        )

    def launch(self) -> Measurement:
        seconds = []
        for _ in range(self.options.runs):
            start = time.perf_counter()
            with self.open() as notebook:
                numbers = notebook.numbers(self.start)
                seconds.append(time.perf_counter() - start)
                resident = notebook.resident_bytes()
        return Measurement(seconds, numbers, resident)

    def measure(self, name: str, notebook: Notebook) -> dict[str, Measurement]:
        text = (WORKLOADS / f"{name}{self.suffix}").read_text()
        set_up, *named, _, check = CELL_BREAK.split(text)
        share = float(next(iter(re.findall(r"^SHARE = (.*)", text, re.MULTILINE)), 1))
        notebook.printed(self.start)
        for statement in self.statements(name):
            notebook.printed(f"spark.sql({json.dumps(statement)});")
        notebook.printed(set_up)
        found = {}
        for case, code in zip(named[::2], named[1::2]):
            if re.search(self.options.cases, case):
                with PeakMemory(notebook) as peak:
                    seconds = [each / share for each in self.repeat(notebook, code)]
                label = f"{name}: {case}" if case else name
                found[label] = Measurement(seconds, notebook.numbers(check), peak.bytes)
        return found

    def statements(self, name: str) -> list[str]:
        file = WORKLOADS / f"{name}.sql"
        text = re.sub(r"--.*", "", file.read_text() if file.exists() else "")
        text = re.sub(r"{(\d+)}", lambda n: str(max(1, int(int(n[1]) * self.options.scale))), text)
        return [
            each for each in text.replace("{DATA}", self.options.data).split(";") if each.strip()
        ]

    def repeat(self, notebook: Notebook, code: str) -> list[float]:
        """A case that has used up its time ends after one run that counts."""
        seconds: list[float] = []
        warm_up = self.options.warm_up
        while len(seconds) < warm_up + self.options.runs:
            seconds.append(notebook.seconds(code))
            if len(seconds) > 1 and sum(seconds) > CASE_SECONDS:
                break
        return seconds[min(warm_up, len(seconds) - 1) :]


def agree(ours: list[float], theirs: list[float]) -> bool:
    # The engines add floating-point numbers in different orders.
    same = (math.isclose(a, b, rel_tol=1e-9) for a, b in zip(ours, theirs))
    return len(ours) == len(theirs) > 0 and all(same)


def run(options: argparse.Namespace, kernels: contextlib.ExitStack) -> None:
    engines = [Engine("kindling", ".jsh", KINDLING_START, options)]
    if not options.alone:
        engines.append(Engine("python3", ".py", PYSPARK_START, options))
    shared = {e: kernels.enter_context(e.open()) for e in engines if options.one_kernel}

    def measure(name: str, engine: Engine) -> dict[str, Measurement]:
        if name == "launch":
            return {name: engine.launch()}
        if engine in shared:
            return engine.measure(name, shared[engine])
        master = "local-cluster[2,1,2048]" if name == ON_EXECUTORS else "local[*]"
        with engine.open(master) as notebook:
            return engine.measure(name, notebook)

    print("| Workload | Kindling | Peak | PySpark | Peak | Ratio |\n|---|---|---|---|---|---|")
    ratios = []
    for name in options.workloads:
        kindling, *peers = (measure(name, engine) for engine in engines)
        for label, ours in kindling.items():
            row = f"| {label} | {ours} |"
            for theirs in (peer[label] for peer in peers):
                if not agree(ours.numbers, theirs.numbers):
                    sys.exit(f"{label}: Kindling gave {ours.numbers} and PySpark {theirs.numbers}")
                ratios += [theirs.median / ours.median] * (name != WITHOUT_SPARK)
                row += f" {theirs} | {theirs.median / ours.median:.1f}x |"
            print(row, flush=True)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(
            f"\nOver {len(ratios)} Spark cases: geometric mean {mean:.1f}x, least {min(ratios):.1f}x"
        )


def main() -> None:
    names = ["launch", *sorted(file.stem for file in WORKLOADS.glob("*.jsh"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=names, help=f"from: {' '.join(names)}")
    parser.add_argument("--cases", default="", help="only those that match this pattern")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of rows")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--warm-up", type=int, default=2, help="runs that are not counted")
    parser.add_argument("--memory", default="6g", help="the heap of each engine's JVM")
    parser.add_argument("--alone", action="store_true", help="leave PySpark out")
    parser.add_argument(
        "--one-kernel", action="store_true", help="for a quick trial: not a fresh one each workload"
    )
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(names):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as options.data, contextlib.ExitStack() as kernels:
        run(options, kernels)


if __name__ == "__main__":
    main()
