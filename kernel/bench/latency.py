"""Times the installed kernel itself: round trips beside other kernels, interrupts and listening."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from notebook_client import Notebook, PeakMemory

# The same source runs as a cell, whose loops can be interrupted, and as a class from javac.
LOOPS = """
public class NAME {
  static long step(long x) { return x * 6364136223846793005L + (x >>> 29); }
  public static long run() {
    long[] cells = new long[4096];
    long x = 1;
    for (int round = 0; round < 40_000; round++) {
      for (int i = 0; i < cells.length; i++) cells[i] += x = step(x);
    }
    return cells[7];
  }
}"""
BUSY = {
    "a sleep": "Thread.sleep(99_000);",
    "a loop": "while (true) {}",
    "a loop inside a library": "LongStream.range(0, Long.MAX_VALUE).asDoubleStream().sum()",
    "loops in tasks": "sc.parallelize(List.of(1, 2), 2).foreach(x -> { while (true) {} });",
}
COMPLETED = {"kindling": '"text".toUp', "java": '"text".toUp', "python3": "str.upp"}
IDLE_SECONDS = 5
JOB = "sc.parallelize(List.of(1, 2), 2).count()"

# The time that Spark's bus spends in Kindling's listener, and in nothing else, during a job of many
# short tasks. Spark times each delivery; the reservoir of its timer is swapped for a plain sum.
LISTENING = """
var listened = new java.util.concurrent.atomic.AtomicLong();
var timer = sc.sc().env().metricsSystem().getSourcesByName("LiveListenerBus").head()
    .metricRegistry().timer("listenerProcessingTime.kindling.metrics.spark.Listener");
org.apache.commons.lang3.reflect.FieldUtils.writeField(timer, "histogram",
    new com.codahale.metrics.Histogram(null) { public void update(long nanos) { listened.addAndGet(nanos); } }, true);
void listen(int tasks) throws Exception {
  double before = listened.get(), start = System.nanoTime();
  spark.range(0, 20_000_000, 1, tasks).selectExpr("sum(id)").collectAsList();
  sc.sc().listenerBus().waitUntilEmpty();
  System.out.println(100 * (listened.get() - before) / (System.nanoTime() - start));
}"""


def round_trips(notebook: Notebook) -> None:
    times = [notebook.seconds(f"1 + {n}") for n in range(1005)]
    early, late = (statistics.median(times[cell - 5 : cell + 5]) * 1000 for cell in (10, 1000))
    completions = []
    for _ in range(20):
        start = time.perf_counter()
        assert notebook.client.complete(COMPLETED[notebook.kernel], reply=True)["content"][
            "matches"
        ]
        completions.append((time.perf_counter() - start) * 1000)
    print(
        f"{notebook.kernel}: cell 10 in {early:.0f} ms, cell 1,000 in {late:.0f} ms,",
        f"a completion in {statistics.median(completions):.0f} ms",
    )


def interrupts(notebook: Notebook) -> None:
    for name, code in BUSY.items():
        notebook.client.execute(code)
        time.sleep(3)
        start = time.perf_counter()
        notebook.manager.interrupt_kernel()
        assert notebook.client.get_shell_msg()["content"]["ename"] == "Interrupted"
        notebook.printed(JOB)
        print(f"From interrupting {name} to the end of the next job: ", end="")
        print(f"{time.perf_counter() - start:.2f} s")


def hot_loop(notebook: Notebook) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "Plain.java")
        source.write_text("package plain;" + LOOPS.replace("NAME", "Plain"))
        subprocess.run(["javac", "--release", "17", "-d", folder, source], check=True)
        notebook.printed(f"%classpath {folder}")
    notebook.printed(LOOPS.replace("NAME", "Linked"))
    pairs = [
        [notebook.seconds(f"{name}.run();") for name in ("Linked", "plain.Plain")]
        for _ in range(12)
    ]
    linked, plain = (statistics.median(times[3:]) for times in zip(*pairs))
    print(f"Hot loop: {linked:.3f} s from a cell, {plain:.3f} s from javac")


def listening(notebook: Notebook) -> None:
    notebook.printed(LISTENING)
    for name, cell in ("Listening", "listen(2000);"), ("Profiling", "%%profile\nlisten(2000);"):
        shares = [notebook.numbers(cell)[0] for _ in range(3)]
        print(f"{name} to a job of 2,000 tasks: {statistics.median(shares):.2f}% of its time")


def frame_memory(notebook: Notebook) -> None:
    """Four columns of 8 bytes in the frame, whichever way the plan gives them."""
    rows = 20_000_000
    before = notebook.resident_bytes()
    with PeakMemory(notebook) as peak:
        notebook.printed(
            f'var large = toFrame(spark.range({rows}).selectExpr("id", "-id a", "id / 2 b", "id / 3 c"));'
        )
    print(f"toFrame took {(peak.bytes - before) / (rows * 32):.1f} times the frame's size")
    notebook.printed("large = null;")


def idle_memory(notebook: Notebook) -> None:
    time.sleep(IDLE_SECONDS + 5)
    print(f"Idle after this: {notebook.resident_bytes() >> 20} MB")


def main() -> None:
    for peer in "python3", "java":
        with Notebook(peer) as notebook:
            round_trips(notebook)
    with Notebook(
        "kindling", KINDLING_JAVA_OPTIONS=f"-Dkindling.idle.seconds={IDLE_SECONDS}"
    ) as notebook:
        notebook.printed(JOB)
        parts = round_trips, idle_memory, frame_memory, interrupts, hot_loop, listening, idle_memory
        for part in parts:
            part(notebook)


if __name__ == "__main__":
    main()
