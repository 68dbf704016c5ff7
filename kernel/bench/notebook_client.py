"""A kernel as the benchmarks drive it: through a Jupyter client, with its memory watched."""

import contextlib
import os
import re
import sys
import threading
import time
from typing import Any

import psutil
from jupyter_client.manager import start_new_kernel


class Notebook:
    def __init__(self, kernel: str, **environment: str) -> None:
        self.kernel = kernel
        with open(os.devnull, "w") as quiet:
            self.manager, self.client = start_new_kernel(
                kernel_name=kernel, env={**os.environ, **environment}, stdout=quiet, stderr=quiet
            )
        self.process = psutil.Process(self.manager.provisioner.pid)

    def __enter__(self) -> "Notebook":
        return self

    def __exit__(self, *error: object) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def printed(self, code: str) -> str:
        """Runs a cell, and ends the benchmark if it fails."""
        texts = []

        def keep(message: dict[str, Any]) -> None:
            if message["content"].get("name") == "stdout":
                texts.append(message["content"]["text"])

        reply = self.client.execute_interactive(code, output_hook=keep)["content"]
        if reply["status"] != "ok":
            sys.exit(f"{self.kernel} failed on\n{code}\n" + "\n".join(reply["traceback"]))
        return "".join(texts)

    def numbers(self, code: str) -> list[float]:
        return [float(number) for number in re.findall(r"[^\s,\[\]]+", self.printed(code))]

    def seconds(self, code: str) -> float:
        start = time.perf_counter()
        self.printed(code)
        return time.perf_counter() - start

    def resident_bytes(self) -> int:
        """Of the kernel and all that it started: JVMs and Python workers."""
        total = 0
        for process in self.process, *self.process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total


class PeakMemory:
    """The most that a notebook's processes held during a `with` block, sampled five times a second."""

    def __init__(self, notebook: Notebook) -> None:
        self.bytes = 0
        self._notebook = notebook
        self._done = threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def _watch(self) -> None:
        last = False
        while not last:
            last = self._done.wait(0.2)
            self.bytes = max(self.bytes, self._notebook.resident_bytes())

    def __enter__(self) -> "PeakMemory":
        self._watcher.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._watcher.join()
