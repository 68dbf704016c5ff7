"""Times notebook cells in the installed Kindling and in PySpark, and checks that they agree.

A workload is two files in workloads/, NAME.jsh and NAME.py. Each has three cells: the set-up, the
cell that is timed, and one that prints numbers from its result. SCALE and DATA are set for them.
"""

import argparse
import math
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from jupyter_client.manager import start_new_kernel

WORKLOADS = Path(__file__).parent / "workloads"
CELL_BREAK = re.compile(r"^(?://|#) %%.*\n", re.MULTILINE)
PARTITIONS = max(4, 2 * (os.cpu_count() or 1))

# PySpark at its best: Arrow on for every path, and no limit on what it may collect.
PYSPARK_START = """
from pyspark.sql import SparkSession
spark = (SparkSession.builder.master("local[*]")
    .config("spark.driver.memory", "{memory}")
    .config("spark.driver.maxResultSize", "0")
    .config("spark.sql.shuffle.partitions", "{partitions}")
    .config("spark.sql.execution.arrow.pyspark.enabled", "true")
    .config("spark.sql.execution.arrow.pyspark.fallback.enabled", "false")
    .config("spark.sql.execution.pythonUDF.arrow.enabled", "true")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate())
SCALE, DATA = {scale}, "{data}"
print(spark.range(1000).selectExpr("sum(id)").first()[0])
"""
KINDLING_START = """
System.out.println(spark.range(1000).selectExpr("sum(id)").first().get(0));
spark.conf().set("spark.sql.shuffle.partitions", "{partitions}");
double SCALE = {scale}; String DATA = "{data}";
"""


@dataclass(frozen=True)
class Engine:
    kernel: str
    suffix: str
    start: str


@dataclass(frozen=True)
class Measurement:
    seconds: list[float]
    numbers: list[float]

    def __str__(self) -> str:
        low, high = min(self.seconds), max(self.seconds)
        return f"{statistics.median(self.seconds):.2f} s ({low:.2f}–{high:.2f})"


@contextmanager
def notebook(engine: Engine, memory: str) -> Iterator[Callable[[str], list[float]]]:
    """Starts a kernel, and gives a function that runs a cell and returns the numbers it printed."""
    environment = {
        **os.environ,
        "KINDLING_MASTER": "local[*]",
        "KINDLING_MEMORY": memory,
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    with open(os.devnull, "w") as quiet:
        manager, client = start_new_kernel(kernel_name=engine.kernel, env=environment, stderr=quiet)

    def run(code: str) -> list[float]:
        printed = []

        def keep(message: dict[str, Any]) -> None:
            if message["content"].get("name") == "stdout":
                printed.append(message["content"]["text"])

        reply = client.execute_interactive(code, output_hook=keep)["content"]
        if reply["status"] != "ok":
            sys.exit(f"{engine.kernel} failed:\n" + "\n".join(reply["traceback"]))
        return [float(number) for number in re.findall(r"[^\s,\[\]]+", "".join(printed))]

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def launch(engine: Engine, options: argparse.Namespace) -> Measurement:
    seconds = []
    for _ in range(options.runs):
        start = time.perf_counter()
        with notebook(engine, options.memory) as run:
            numbers = run(engine.start)
            seconds.append(time.perf_counter() - start)
    return Measurement(seconds, numbers)


def measure(name: str, engine: Engine, options: argparse.Namespace) -> Measurement:
    """Each workload has a fresh kernel, so that none gains from another's warm-up."""
    if name == "launch":
        return launch(engine, options)
    set_up, timed, check = CELL_BREAK.split((WORKLOADS / f"{name}{engine.suffix}").read_text())
    seconds = []
    with notebook(engine, options.memory) as run:
        run(engine.start)
        run(set_up)
        for _ in range(options.warm_up + options.runs):
            start = time.perf_counter()
            run(timed)
            seconds.append(time.perf_counter() - start)
        return Measurement(seconds[options.warm_up :], run(check))


def agree(ours: list[float], theirs: list[float]) -> bool:
    # The engines add floating-point numbers in different orders.
    same = (math.isclose(a, b, rel_tol=1e-9) for a, b in zip(ours, theirs))
    return len(ours) == len(theirs) > 0 and all(same)


def main() -> None:
    names = ["launch", *sorted(file.stem for file in WORKLOADS.glob("*.jsh"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=names, help=f"from: {' '.join(names)}")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of rows")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--warm-up", type=int, default=2, help="runs that are not counted")
    parser.add_argument("--memory", default="6g", help="the heap of each engine's JVM")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(names):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")

    print("| Workload | Kindling | PySpark | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as data:
        values = {**vars(options), "partitions": PARTITIONS, "data": data}
        kindling = Engine("kindling", ".jsh", KINDLING_START.format(**values))
        pyspark = Engine("python3", ".py", PYSPARK_START.format(**values))
        for name in options.workloads:
            ours, theirs = measure(name, kindling, options), measure(name, pyspark, options)
            if not agree(ours.numbers, theirs.numbers):
                sys.exit(f"{name}: Kindling gave {ours.numbers} and PySpark {theirs.numbers}")
            ratio = statistics.median(theirs.seconds) / statistics.median(ours.seconds)
            print(f"| {name} | {ours} | {theirs} | {ratio:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
