"""Whatever a cell does, the user gets the kernel back with its variables."""

import time

import pytest
from harness import Kernel, eventually

# A loop that never calls back into notebook code.
IN_A_LIBRARY = "LongStream.range(0, Long.MAX_VALUE).asDoubleStream().sum();"


@pytest.fixture(scope="module")
def kernel(installation, tmp_path_factory):
    """With the optimising compiler on, as it is what could take the polls out of a loop."""
    with Kernel(tmp_path_factory.mktemp("work"), KINDLING_JAVA_OPTIONS="") as started:
        yield started


def interrupt(kernel, code):
    """Interrupts the code once it has created the file whose path stands for STARTED."""
    marker = kernel.folder.parent / f"started-{time.monotonic_ns()}"
    started = f'Files.writeString(Path.of("{marker}"), "")'
    request = kernel.client.execute(code.replace("STARTED", started))
    eventually(marker.exists, "the code starts")
    time.sleep(0.2)  # Lets it get past that write and into its loop.
    kernel.manager.interrupt_kernel()
    return kernel.finish(request)


def is_idle(kernel):
    def cpu():
        return sum(sum(process.cpu_times()[:2]) for process in kernel.family())

    before = cpu()
    time.sleep(0.5)
    return cpu() - before < 0.05


@pytest.mark.parametrize(
    "code",
    [
        "STARTED; Thread.sleep(99_000);",
        "STARTED; while (true) {}",
        "STARTED; while (true) { try { Thread.sleep(99_000); } catch (Throwable t) {} }",
        "STARTED; fib(90);",
        "STARTED; LongStream.range(0, Long.MAX_VALUE).parallel().map(x -> x * x).sum();",
        "STARTED; " + IN_A_LIBRARY,
    ],
)
def test_the_driver_stops(kernel, code):
    kernel.value("var kept = List.of(1);")
    kernel.value("long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }")
    # In one block, or the interrupt would come while the loop was still being compiled.
    assert "data are kept" in interrupt(kernel, "{" + code + "}").traceback
    eventually(lambda: is_idle(kernel), "the processors are idle")
    assert kernel.value("kept") == "[1]"


@pytest.mark.parametrize("body", ["Thread.sleep(99_000);", "while (x >= 0) {}", IN_A_LIBRARY])
def test_tasks_stop_and_the_cache_survives(either, body):
    either.value("var warm = spark.range(0, 4, 1, 2).cache(); warm.count()")
    job = f'warm.select(udf("long", (Long x) -> {{ STARTED; {body} return x; }}).apply("id")).collect()'
    assert interrupt(either, job).reply["ename"] == "Interrupted"
    eventually(lambda: is_idle(either), "the processors are idle")
    cached = (
        "Arrays.stream(sc.sc().getRDDStorageInfo()).mapToInt(i -> i.numCachedPartitions()).sum()"
    )
    assert int(either.value(cached)) >= 2
    assert either.value("long n = warm.count(); warm.unpersist(); n") == "4"


def test_an_interrupt_between_cells_is_harmless(kernel):
    kernel.client.control_channel.send(kernel.client.session.msg("interrupt_request", {}))
    assert kernel.client.get_control_msg(timeout=60)["content"] == {"status": "ok"}
    assert kernel.value("Thread.sleep(100); 1") == "1"


def test_exit_and_stack_overflow(either):
    assert "would end the kernel" in either.error("System.exit(0)")
    assert "would end the kernel" in either.error(
        "sc.parallelize(List.of(1)).foreach(x -> System.exit(x));"
    )
    either.value("int forever(int n) { return forever(n + 1); }")
    in_udf = 'spark.range(1).select(udf("int", (Long x) -> forever(0)).apply("id"))'
    for code in "forever(0)", "sc.parallelize(List.of(1)).map(x -> forever(x)).collect()", in_udf:
        report = either.error(code)
        assert report.startswith("StackOverflowError") and "base case" in report
        assert len(report.splitlines()) < 10
    assert either.value("spark.range(3).count()") == "3"


@pytest.fixture(scope="module")
def spare(installation, tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("work"), KINDLING_MEMORY="600 MB") as started:
        started.value("var kept = spark.range(3).count();")
        yield started


def test_a_loop_inside_a_library_gives_the_kernel_back(spare):
    endless = "STARTED; BigInteger.ONE.shiftLeft(200_000).nextProbablePrime()"
    assert interrupt(spare, endless).reply["ename"] == "Interrupted"
    assert spare.value("spark.range(kept).count()") == "3"


def test_a_loop_inside_a_library_frees_its_task(kernel):
    job = "sc.parallelize(List.of(1)).map(x -> { STARTED; return BigInteger.ONE.shiftLeft(200_000).nextProbablePrime(); }).count()"
    assert interrupt(kernel, job).reply["ename"] == "Interrupted"
    eventually(lambda: is_idle(kernel), "the processors are idle")
    assert kernel.value("spark.range(3).count()") == "3"


def test_running_out_of_memory(spare):
    report = spare.error(
        "var hoard = new ArrayList<long[]>(); while (true) hoard.add(new long[100_000]);"
    )
    assert report.startswith("OutOfMemoryError") and "KINDLING_MEMORY" in report
    assert spare.value("hoard = null;", "spark.range(kept).count()") == "3"
    in_task = "sc.parallelize(List.of(1)).map(x -> new long[1 << 30].length).collect()"
    assert spare.error(in_task).startswith("OutOfMemoryError")
    assert spare.value("spark.range(kept).count()") == "3"


def test_stopping_spark(spare):
    spare.value("var before = spark.range(3);")
    notes = spare.run("spark.stop();").notes
    assert "starts a new session" in notes and "Make these again: before." in notes
    assert spare.value("spark.range(kept).count()") == "3"
    assert "session that has ended" in spare.error("before.count()")
