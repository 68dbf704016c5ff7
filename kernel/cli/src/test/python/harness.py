"""Drives Kindling as its users' tools do: by its command line and through jupyter_client."""

import base64
import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import psutil
from jupyter_client import KernelManager

CHECKOUT = Path(__file__).resolve().parents[5]
DISTRIBUTION = CHECKOUT / "kernel/cli/target/kindling"

# Only so that a hang fails. No test asserts on speed.
PATIENCE = 90


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}"
        time.sleep(0.05)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def jdk(version):
    """The home of a JDK of this version, if one is installed in a usual place."""
    folders = [Path("/usr/lib/jvm"), Path("/Library/Java/JavaVirtualMachines")]
    for folder in folders:
        for release in sorted([*folder.glob("*/release"), *folder.glob("*/*/Home/release")]):
            is_wanted = re.search(rf'JAVA_VERSION="{version}\b', release.read_text())
            if is_wanted and (release.parent / "bin/jshell").exists():
                return release.parent
    return None


def texts(picture):
    return ["".join(node.itertext()).strip() for node in picture.findall(".//{*}text")]


class Installation:
    def __init__(self, home):
        self.home = home
        self.command = home / ".local/bin/kindling"
        self.release = home / ".local/share/kindling/current"
        self.output = ""

    def install(self):
        """Installs from a copy of the distribution, and deletes that copy."""
        copy = shutil.copytree(DISTRIBUTION, self.home / "download")
        done = subprocess.run(
            [CHECKOUT / "install.sh", "--from", copy], capture_output=True, text=True
        )
        shutil.rmtree(copy)
        self.output = done.stdout + done.stderr
        assert done.returncode == 0, self.output

    def run(self, *arguments, **options):
        """Runs the `kindling` command."""
        return subprocess.run([self.command, *arguments], capture_output=True, text=True, **options)


@dataclass
class Outcome:
    """What one request produced. `outputs` has (type, content) in order.

    The live progress line comes and goes with the machine's speed, so it is kept apart.
    """

    reply: dict
    outputs: list = field(default_factory=list)
    progress: list = field(default_factory=list)

    def of_type(self, kind):
        return [content for found, content in self.outputs if found == kind]

    def stream(self, name):
        return "".join(c["text"] for c in self.of_type("stream") if c["name"] == name)

    @property
    def data(self):
        assert self.reply["status"] == "ok", self.traceback
        results = self.of_type("execute_result")
        return results[0]["data"] if results else {}

    @property
    def result(self):
        return self.data.get("text/plain")

    @property
    def notes(self):
        return "\n".join(c["data"]["text/plain"] for c in self.of_type("display_data"))

    @property
    def html(self):
        return "".join(
            content["data"].get("text/html", "") for _, content in self.outputs if "data" in content
        )

    @property
    def pictures(self):
        """The drawings, each parsed as the XML that a browser needs it to be."""
        found = re.findall(r'"data:image/svg\+xml;base64,([^"]*)"', self.html)
        return [ElementTree.fromstring(base64.b64decode(each)) for each in found]

    @property
    def traceback(self):
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(self.reply.get("traceback", [])))


class Kernel:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.manager = KernelManager(kernel_name="kindling")
        self.manager.start_kernel(cwd=str(folder), env={**os.environ, **environment})
        self.process = psutil.Process(self.manager.provisioner.pid)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=PATIENCE)
        self.by_request = {}
        self._replies = {}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def published(self, request, until):
        """The request's iopub messages, once one of them satisfies `until`."""
        while not any(until(message) for message in self.by_request.get(request, [])[-1:]):
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            self.by_request.setdefault(message["parent_header"].get("msg_id"), []).append(message)
        return self.by_request[request]

    def reply(self, request):
        while request not in self._replies:
            message = self.client.get_shell_msg(timeout=PATIENCE)
            self._replies[message["parent_header"]["msg_id"]] = message
        return self._replies[request]

    def finish(self, request):
        reply = self.reply(request)["content"]
        messages = self.published(request, lambda m: m["content"].get("execution_state") == "idle")
        chatter = ("status", "execute_input")
        outcome = Outcome(reply)
        for kind, content in ((m["msg_type"], m["content"]) for m in messages):
            if (content.get("transient") or {}).get("display_id", "").startswith("progress"):
                outcome.progress.append((kind, content))
            elif kind not in chatter:
                outcome.outputs.append((kind, content))
        return outcome

    def run(self, code, **options):
        return self.finish(self.client.execute(code, **{"allow_stdin": False, **options}))

    def value(self, *cells):
        """Runs cells that must succeed, and returns the last one's result as text."""
        return [self.run(cell).result for cell in cells][-1]

    def error(self, code):
        """Runs a cell that must fail, and returns its report without colours."""
        outcome = self.run(code)
        assert outcome.reply["status"] == "error", outcome.outputs
        return outcome.traceback

    def complete(self, code):
        """Completes at the bar in the code."""
        request = self.client.complete(code.replace("|", ""), code.index("|"))
        return self.reply(request)["content"]

    def inspect(self, code):
        request = self.client.inspect(code.replace("|", ""), code.index("|"))
        return self.reply(request)["content"]["data"].get("text/plain", "")

    def family(self):
        """The kernel's process and its executors."""
        return [self.process, *self.process.children(recursive=True)]
