"""Times the installed kernel itself: a trivial cell, an interrupt, and what a hot loop pays."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from jupyter_client import BlockingKernelClient, KernelManager
from jupyter_client.manager import start_new_kernel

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
    "loops in tasks": "sc.parallelize(List.of(1, 2), 2).foreach(x -> { while (true) {} });",
}


def seconds(client: BlockingKernelClient, code: str) -> float:
    start = time.perf_counter()
    reply = client.execute_interactive(code, output_hook=lambda message: None)["content"]
    assert reply["status"] == "ok", reply
    return time.perf_counter() - start


def round_trips(client: BlockingKernelClient) -> None:
    times = [seconds(client, f"1 + {n}") for n in range(1005)]
    for cell in 10, 1000:
        print(f"Cell {cell}: {statistics.median(times[cell - 5 : cell + 5]) * 1000:.0f} ms")


def interrupts(manager: KernelManager, client: BlockingKernelClient) -> None:
    for name, code in BUSY.items():
        client.execute(code)
        time.sleep(3)
        start = time.perf_counter()
        manager.interrupt_kernel()
        assert client.get_shell_msg()["content"]["ename"] == "Interrupted"
        seconds(client, "sc.parallelize(List.of(1, 2), 2).count()")
        print(f"From interrupting {name} to the end of the next job: ", end="")
        print(f"{time.perf_counter() - start:.2f} s")


def hot_loop(client: BlockingKernelClient) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "Plain.java")
        source.write_text("package plain;" + LOOPS.replace("NAME", "Plain"))
        subprocess.run(["javac", "--release", "17", "-d", folder, source], check=True)
        seconds(client, f"%classpath {folder}")
    seconds(client, LOOPS.replace("NAME", "Linked"))
    pairs = [
        [seconds(client, f"{name}.run();") for name in ("Linked", "plain.Plain")] for _ in range(12)
    ]
    linked, plain = (statistics.median(times[3:]) for times in zip(*pairs))
    print(f"Hot loop: {linked:.3f} s from a cell, {plain:.3f} s from javac")


def main() -> None:
    manager, client = start_new_kernel(kernel_name="kindling")
    try:
        seconds(client, "sc.parallelize(List.of(1, 2), 2).count()")
        round_trips(client)
        interrupts(manager, client)
        hot_loop(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


if __name__ == "__main__":
    main()
