"""A kernel that is used for long, or loses an executor. KINDLING_TEST_CELLS=2000 is a long day."""

import os
import time
from pathlib import Path

import pytest
from harness import eventually
from test_interrupts import interrupt

CELLS = int(os.environ.get("KINDLING_TEST_CELLS", 600))
BLOCK_MB = 8

# A cell, how it ends, and a part of its result or error. The round's number replaces each #.
ROUND = [
    (f"var dayBlock = new byte[{BLOCK_MB} << 20]; int day = #; day", "ok", "#"),
    ("long dayPlus(long x) { return x + day + 0 * #; } dayPlus(0)", "ok", "#"),
    ("record Day(int n) { int more() { return n + #; } } new Day(0).more()", "ok", "#"),
    ('var dayUdf = udf("long", (Long x) -> dayPlus(x)); dayUdf.call(0L)', "ok", "#"),
    ('var dayRows = spark.range(0, 99, 1, 2).select(dayUdf.apply("id").as("v")); 1', "ok", "1"),
    ('dayRows.agg(min("v")).first()', "ok", "[#]"),
    ('int dayText = "#";', "error", "incompatible types"),
    ('var dayFrame = toFrame(dayRows); dayFrame.longColumn("v").getLong(0)', "ok", "#"),
    ('applyInFrames(toSpark(dayFrame).groupBy("v"), g -> g, "v long").count()', "ok", "99"),
    ('throw new IllegalStateException("day #");', "error", "day #"),
    ("{ STARTED; while (day == #) {} }", "interrupted", "Interrupted"),
    ("%%sql\nselect # as n", "ok", "#"),
    ("long dayCount = cacheNow(dayRows).count(); dayRows.unpersist(); dayCount", "ok", "99"),
    ("sc.parallelize(List.of(0)).map(x -> day / x).first()", "error", "/ by zero"),
    ('dayRows.select(vectorUdf("long", (LongColumn v) -> v).apply("v"))', "ok", "#"),
    ('for (int i = 0; i < 999; i++) System.out.println("line " + i); #', "ok", "#"),
    ('dayRows.select("no#")', "error", "no#"),
    ("dayRows.foreach((ForeachFunction<Row>) r -> { STARTED; for (;;); });", "interrupted", "kept"),
    ('check("day", 1, () -> assertEquals(#, day));', "ok", "1"),
    ("%time IntStream.range(0, #).parallel().count()", "ok", "#"),
]

# A pool's thread that waits for work with a time limit ends when that is up.
LASTING_THREADS = """
    Thread.getAllStackTraces().entrySet().stream().filter(thread ->
        thread.getKey().getState() != Thread.State.TIMED_WAITING
            || Stream.of(thread.getValue()).noneMatch(frame -> frame.getMethodName().equals("getTask"))).count()"""


def play(kernel, number):
    for cell, end, expected in ROUND:
        code, expected = (text.replace("#", str(number)) for text in (cell, expected))
        if end == "interrupted":
            shown = interrupt(kernel, code).traceback
        else:
            shown = kernel.value(code) if end == "ok" else kernel.error(code)
        assert expected in shown, code
    assert "dayFrame" in kernel.complete("dayFr|")["matches"]


def usage(kernel):
    """What the kernel holds once Spark's cleaner has seen what is garbage."""
    kernel.value("System.gc(); Thread.sleep(300); System.gc();")
    memory = "java.lang.management.ManagementFactory.getMemoryMXBean()"
    scratch = Path(kernel.value('System.getProperty("kindling.scratch")'))
    folders = list(os.walk(scratch))
    return {
        "heap MB": int(kernel.value(f"{memory}.getHeapMemoryUsage().getUsed() >> 20")),
        "other MB": int(kernel.value(f"{memory}.getNonHeapMemoryUsage().getUsed() >> 20")),
        "threads": kernel.process.num_threads(),
        "lasting threads": int(kernel.value(LASTING_THREADS)),
        "open files": kernel.process.num_fds(),
        # Spark spreads its blocks over up to 64 folders with names of two digits.
        "folders": sum(len(Path(path).name) > 2 for path, _, _ in folders),
        "files": sum(not name.endswith(".class") for _, _, names in folders for name in names),
    }


def test_a_kernel_answers_rightly_through_cells_errors_and_interrupts(kernel):
    play(kernel, 999)


@pytest.mark.long
def test_a_kernel_stays_bounded_through_cells_errors_and_interrupts(kernel):
    play(kernel, 1000)
    first = usage(kernel)
    print(f"After {len(ROUND)} cells: {first}")
    rounds = CELLS // len(ROUND)
    start = time.monotonic()
    for number in range(1, rounds + 1):
        play(kernel, 1000 + number)
        if number % 10 == 0:
            seconds = time.monotonic() - start
            print(f"{number * len(ROUND)} more, at {seconds:.0f} s: {usage(kernel)}", flush=True)
    # Each cell's text and classes are kept, as objects made by it may still use them.
    room = {
        "heap MB": 40 + CELLS // 50,
        "other MB": 60 + CELLS // 10,
        "threads": 600,  # Spark's pools grow on demand, each to a limit.
        "lasting threads": 25,
        "open files": 20,
        "folders": 5,
        "files": 25,
    }
    # One block, thread, file or folder that each round left behind would be too much.
    assert rounds * BLOCK_MB > 2 * room["heap MB"]
    assert all(
        rounds > room[name] for name in ["lasting threads", "open files", "folders", "files"]
    )
    last = usage(kernel)
    print(f"At the end: {last}")
    assert all(last[name] <= first[name] + room[name] for name in room), (first, last)


@pytest.mark.parametrize(
    "rows",
    [
        'applyInFrames(ids.groupBy("k"), (key, g) -> { stallOnce(key.getLong(0) == 77); return g; }, ids.schema())',
        'ids.select(udf("long", (Long n) -> { stallOnce(n == 290_000); return n; }).apply("id").as("id"), col("k"))',
    ],
    ids=["in a frame function", "in toFrame"],
)
def test_the_answer_is_exact_when_an_executor_is_killed(cluster, tmp_path, rows):
    marker = tmp_path / "pid"
    cluster.value(
        f"""
        var ids = spark.range(0, 300_000, 1, 4).withColumn("k", col("id").mod(100));
        void stallOnce(boolean now) throws Exception {{
          if (now && !Files.exists(Path.of("{marker}"))) {{
            Files.writeString(Path.of("{marker}"), "" + ProcessHandle.current().pid());
            Thread.sleep(999_000);
          }}
        }}"""
    )
    request = cluster.client.execute(f"var survived = toFrame({rows});")
    pid = int(eventually(lambda: marker.exists() and marker.read_text(), "a task is under way"))
    (executor,) = [child for child in cluster.family()[1:] if child.pid == pid]
    executor.kill()
    assert cluster.finish(request).result is None
    exact = """
        var survivors = survived.longColumn("id").asLongArray();
        assertArrayEquals(LongStream.of(survivors).map(n -> n % 100).toArray(), survived.longColumn("k").asLongArray());
        assertArrayEquals(LongStream.range(0, 300_000).toArray(), LongStream.of(survivors).sorted().toArray());"""
    cluster.value(exact)
    executors = "sc.sc().statusTracker().getExecutorInfos().length - 1"
    eventually(lambda: cluster.value(executors) == "2", "another executor takes its place")
