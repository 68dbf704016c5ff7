"""install.sh and `kindling lab`."""

import re
import shutil
import subprocess

from harness import CHECKOUT, Installation, Kernel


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
