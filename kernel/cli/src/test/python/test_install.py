"""The archives, install.sh and `kindling doctor`.

The session's own install is the only one that makes a class data archive, which is slow.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest
from harness import CHECKOUT, DISTRIBUTION, PATIENCE, Installation, Kernel, eventually

INSTALLER = CHECKOUT / "install.sh"


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def script(file, body):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/usr/bin/env bash\n{body}\n")
    file.chmod(0o755)
    return file


def archive(edition):
    (found,) = DISTRIBUTION.parent.glob(f"kindling-*-{edition}.tar")
    return found


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


def findings(report):
    """What the doctor said, by subject."""
    found = re.findall(r"^(ok|note|FAULT) +(.{13})(.*(?:\n .*)*)", report, re.MULTILINE)
    return {subject.strip(): f"{grade}: {text}" for grade, subject, text in found}


class Home(Installation):
    """Another user, who installs without the trial run."""

    def install(self, *options):
        return run(INSTALLER, "--from", DISTRIBUTION, "--no-trial", *options)

    def releases(self):
        return set(self.release.parent.glob("release.*"))


@pytest.fixture
def user(installation, tmp_path, monkeypatch):
    home = tmp_path / "Zoë's home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    yield Home(home)
    shutil.rmtree(tmp_path)  # Each release takes over 300 MB.


def test_the_installer_shows_progress_and_the_full_command(installation):
    assert re.findall(r"\[(\d)/5]", installation.output) == list("12345")
    escaped = str(installation.command).replace(" ", "\\ ")
    assert f"To open the course: {escaped} lab" in installation.output


def test_one_message_lists_all_that_is_missing(tmp_path):
    tools = tmp_path / "bin"
    script(tools / "java", "echo '    java.specification.version = 1.8' >&2")
    script(tools / "jupyter-lab", "echo 'pyenv: jupyter-lab: command not found'; exit 127")
    for name in "bash", "dirname", "sed":
        (tools / name).symlink_to(shutil.which(name))
    said = run(INSTALLER, status=1, env={"HOME": str(tmp_path), "PATH": str(tools)})
    for text in "this one is 1.8", "apt install maven", "python3-venv":
        assert text in said
    assert list(tmp_path.iterdir()) == [tools]


def test_the_archives_differ_by_the_masters_alone():
    def names(edition):
        with tarfile.open(archive(edition)) as tar:
            return {Path(*Path(entry.name).parts[1:]) for entry in tar if entry.isfile()}

    full = names("full")
    assert full == {path.relative_to(DISTRIBUTION) for path in files_in(DISTRIBUTION)}
    masters = {Path("course/solutions", book.name) for book in CHECKOUT.glob("solutions/*.ipynb")}
    assert masters and names("student") == full - masters != full


def test_the_student_archive_installs_for_everyone_into_jupyters_environment(user, monkeypatch):
    shared = user.home / "hub env"
    venv.create(shared, symlinks=True)
    (packages,) = shared.glob("lib/python*/site-packages")
    (packages / "jupyter.pth").write_text("\n".join(sys.path))
    script(shared / "bin/mvn", "exit 1")
    script(shared / "bin/jupyter-lab", 'echo "Kernels are in $JUPYTER_PATH"')
    monkeypatch.setenv("PATH", f"{shared / 'bin'}{os.pathsep}{os.environ['PATH']}")
    before = files_in(user.home)
    user.home.chmod(0o700)

    run("tar", "xf", archive("student"), cwd=user.home, umask=0o077)
    (unpacked,) = user.home.glob("kindling-*")
    said = run(unpacked / "install.sh", "--sys-prefix", "--no-trial", umask=0o077)
    shutil.rmtree(unpacked)

    assert f"as {user.home} is closed to them" in said
    added = [shared / "share", *(shared / "share").rglob("*")]
    assert [path for path in added if path.stat().st_mode & 0o026 != 0o004] == []
    assert not (user.home / ".local").exists()
    listed = run(shared / "bin/python", "-m", "jupyter_client.kernelspecapp", "list", "--json")
    spec = json.loads(listed)["kernelspecs"]["kindling"]["spec"]
    command = shared / "bin/kindling"
    assert command.samefile(spec["argv"][0])

    work = user.home / "work"
    assert f"Kernels are in {shared / 'share/jupyter'}" in run(command, "lab", work)
    assert "students' edition" in run(command, "check", work, "--full", status=1)
    copied = files_in(work)
    assert work / "exercises/04-udfs.ipynb" in copied
    # The installed copy knows its own prefix.
    run(shared / "share/kindling/current/install.sh", "--uninstall")
    assert files_in(user.home) == before | copied


def test_a_failed_or_interrupted_install_changes_nothing(user):
    user.install()
    first = user.release.resolve()
    faulty = user.home / "faulty"
    shutil.copytree(DISTRIBUTION, faulty, ignore=shutil.ignore_patterns("*.jar"))
    assert "An earlier install, if any, is unchanged" in run(INSTALLER, "--from", faulty, status=1)
    assert user.releases() == {first}

    trying = user.home / "trying"
    script(faulty / "bin/kindling", 'touch "$HOME/trying"; exec sleep 600')
    for ending, releases_left in (signal.SIGTERM, 1), (signal.SIGKILL, 2):
        with subprocess.Popen([INSTALLER, "--from", faulty], start_new_session=True) as installer:
            eventually(trying.exists, "the installer tries the kernel")
            os.killpg(installer.pid, ending)
        trying.unlink()
        assert user.release.resolve() == first
        assert len(user.releases()) == releases_left

    assert "Kindling" in run(user.command, "--version")
    run(user.release / "install.sh", "--no-trial")
    assert user.releases() == {user.release.resolve()} != {first}


def test_a_kernel_outlives_its_jdk_an_upgrade_and_an_uninstall(installation, user):
    user.install()
    first = user.release.resolve()
    gone = user.home / "removed jdk"
    (first / "conf/java-home").write_text(f"{gone}\n")
    # An archive that was made for other jars is as stale as one from another JDK.
    (stale,) = installation.release.glob("kernel.*")
    (first / stale.name).symlink_to(stale)
    too_old = script(user.home / "jdk8/bin/java", "echo 'java.specification.version = 1.8'")
    with Kernel(user.home, JAVA_HOME=str(too_old.parents[1])) as kernel:
        assert "Running kernels keep the earlier release" in user.install()
        assert "Kindling is running" in run(INSTALLER, "--uninstall", status=1)
        assert user.releases() == {first, user.release.resolve()} != {first}
        assert kernel.value("spark.range(3).count()") == "3"

    work = [user.home / "kindling-course/mine.ipynb", user.release.parent / "astray.ipynb"]
    for file in work:
        script(file, "My work")
    shutil.rmtree(user.release / "jars")  # A damaged copy can be removed too.
    run(INSTALLER, "--uninstall")
    logs = files_in(user.home / ".local/state")
    assert files_in(user.home) - logs == {*work, too_old}


def test_the_installer_refuses_what_it_would_spoil(user):
    def refusal(*options):
        return run(INSTALLER, "--from", DISTRIBUTION, *options, status=1)

    other = script(user.command, "echo Not Kindling")
    assert "is another program" in refusal()
    assert "colon" in refusal("--prefix", user.home / "a:b")
    assert "not installed" in refusal("--uninstall")
    assert files_in(user.home) == {other}


def test_the_doctor_passes_a_good_install(installation):
    path = f"{installation.command.parent}{os.pathsep}{os.environ['PATH']}"
    found = findings(run("kindling", "doctor", env={**os.environ, "PATH": path}))
    assert [text for text in found.values() if not text.startswith("ok")] == []
    assert "on local[2]" in found["Kernel"]


def test_the_doctor_names_each_fault_and_its_cure(user, monkeypatch):
    prefix = user.home / "tools"
    user.install("--prefix", prefix)
    release = prefix / "share/kindling/current"
    doctor = prefix / "bin/kindling", "doctor"
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+UseSerialGC")
    found = findings(run(*doctor, status=1))
    assert "Other users cannot reach" in found["Install"]
    assert f'export PATH="{prefix}/bin:$PATH"' in found["Command"]
    assert "no class data archive" in found["Start-up"]
    assert f'export JUPYTER_PATH="{prefix}/share/jupyter"' in found["Kernel spec"]
    assert re.match(r"FAULT.*collectors.*unset.*JAVA_TOOL_OPTIONS", found["Kernel"], re.DOTALL)

    (release.parent / "install.log").touch()
    (release / "conf/java-home").write_text("/removed/jdk\n")
    (release / "java-version").write_text("17.0.1+12\n")
    (release / "kernel.jsa").touch()
    (release / "jupyter-lab").unlink()
    (release / "jupyter-lab").symlink_to(script(user.home / "jupyter-lab", "exit 1"))
    (prefix / "share/jupyter/kernels/kindling/kernel.json").unlink()
    monkeypatch.setenv("TMPDIR", str(user.home / "nowhere"))
    found = findings(run(*doctor, status=1))
    cure = f'Run "{release}/install.sh".'
    assert "failed or was interrupted" in found["Install"]
    assert "/removed/jdk has gone" in found["JDK"]
    assert re.match(f"note.*stale.*{re.escape(cure)}", found["Start-up"])
    assert re.match(f"FAULT.*does not run.*{re.escape(cure)}", found["JupyterLab"])
    assert re.match(f"FAULT.*missing.*{re.escape(cure)}", found["Kernel spec"])
    assert re.match("FAULT.*Set TMPDIR", found["Temporary"])
