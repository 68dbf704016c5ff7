"""install.sh and `kindling lab`."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import urllib.request

from harness import CHECKOUT, Installation, Kernel, eventually


def test_the_installer_shows_progress_and_the_full_command(installation):
    assert re.findall(r"\[(\d)/5]", installation.output) == list("12345")
    escaped = str(installation.command).replace(" ", "\\ ")
    assert f"To open the course: {escaped} lab" in installation.output


def test_one_message_lists_all_that_is_missing(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "bash", "dirname", "sed":
        (tools / name).symlink_to(shutil.which(name))
    (tools / "java").write_text(
        "#!/usr/bin/env bash\necho '    java.specification.version = 1.8' >&2"
    )
    (tools / "java").chmod(0o755)
    environment = {"HOME": str(tmp_path), "PATH": str(tools)}
    done = subprocess.run(
        [CHECKOUT / "install.sh"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    for text in "this one is 1.8", "apt install maven", "python3-venv":
        assert text in done.stderr
    assert list(tmp_path.iterdir()) == [tools]


def test_installing_again_upgrades_and_a_failure_changes_nothing(
    installation, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    second = Installation(tmp_path)
    second.install()
    first_release = second.release.resolve()
    broken = tmp_path / "broken"
    (broken / "conf").mkdir(parents=True)
    failed = subprocess.run(
        [CHECKOUT / "install.sh", "--from", broken], capture_output=True, text=True
    )
    assert failed.returncode == 1 and "failed" in failed.stderr
    assert list(second.release.parent.glob("release.*")) == [first_release]
    second.install()
    assert (
        list(second.release.parent.glob("release.*"))
        == [second.release.resolve()]
        != [first_release]
    )
    with Kernel(tmp_path) as kernel:
        assert kernel.value("spark.range(3).count()") == "3"


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) == 0


def test_lab_serves_the_course_and_stops_on_ctrl_c(installation, tmp_path):
    command = [installation.command, "lab", tmp_path / "work", "--no-browser", "--port=0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as lab:
        try:
            found = (
                re.search(r"(http://127.0.0.1:[1-9]\d*)/lab\S*(\?token=\w+)", line)
                for line in lab.stdout
            )
            address, token = next(filter(None, found)).groups()
            # The server prints its address a moment before it listens.
            eventually(lambda: is_listening(address), "JupyterLab listens")
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            listing = json.load(browser.open(f"{address}/api/contents{token}"))
            kernels = json.load(browser.open(f"{address}/api/kernelspecs{token}"))
        finally:
            os.killpg(lab.pid, signal.SIGINT)
            lab.communicate(timeout=60)
    assert sorted(item["name"] for item in listing["content"]) == ["exercises", "notebooks"]
    assert kernels["default"] == "kindling"
    assert kernels["kernelspecs"]["kindling"]["spec"]["display_name"] == "Java (Spark)"
