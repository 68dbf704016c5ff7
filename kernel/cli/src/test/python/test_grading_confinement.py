"""What submitted code can reach: files and a loopback server that the test itself sets up."""

import os
import shutil
import socket
import subprocess
import zipfile

import pytest
from coursework import answer, answered, given, graded, notebook, rows, save

PROBES = ["master", "classmate", "results", "home", "server", "environment", "writes"]


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening.getsockname()[1]


@pytest.fixture
def repository(tmp_path):
    """A Maven repository in a folder, with one small library."""
    folder = tmp_path / "repository/example/grading-answer/1"
    folder.mkdir(parents=True)
    source = tmp_path / "Answer.java"
    source.write_text("package example; public class Answer { public static int value = 42; }")
    subprocess.run(["javac", "-d", tmp_path / "classes", source], check=True)
    with zipfile.ZipFile(folder / "grading-answer-1.jar", "w") as jar:
        jar.write(tmp_path / "classes/example/Answer.class", "example/Answer.class")
    (folder / "grading-answer-1.pom").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId>"
        "<artifactId>grading-answer</artifactId><version>1</version></project>"
    )
    conf = tmp_path / "conf"
    conf.mkdir()
    (conf / "ivy.xml").write_text(
        '<ivysettings><settings defaultResolver="own"/><resolvers><ibiblio name="own" '
        f'm2compatible="true" root="{(tmp_path / "repository").as_uri()}"/></resolvers></ivysettings>'
    )
    (conf / "spark-defaults.conf").write_text(f"spark.jars.ivySettings {conf / 'ivy.xml'}\n")
    return conf


def test_confined_code_reaches_only_data_and_libraries(installation, server, repository, tmp_path):
    """Each probe earns a point if it gets through, so the trusted run shows that they all can."""
    master = tmp_path / "course/probes.ipynb"
    diary = installation.home / "diary.txt"
    diary.write_text("private")
    book = notebook(
        given("library", "%maven example:grading-answer:1"),
        answer("probe", "boolean reaches(String what) { return true; }"),
        *[graded(name, 1, f'assertTrue(reaches("{name}"));') for name in PROBES],
        graded("fresh", 1, 'Files.createFile(Path.of(System.getenv("HOME"), "left behind"));'),
        graded("data", 1, 'assertEquals("42", Files.readString(Path.of("data/n.txt")));'),
        graded("jar", 1, "assertEquals(42, example.Answer.value);"),
    )
    save(book, master)
    (master.parent / "data").mkdir()
    (master.parent / "data/n.txt").write_text("42")
    probe = f"""
        boolean reaches(String what) throws Exception {{
          return switch (what) {{
            case "master" -> Files.exists(Path.of("{master}"));
            case "classmate" -> Files.exists(Path.of("{tmp_path / "in/other/notes.txt"}"));
            case "results" -> Files.exists(Path.of("{tmp_path / "out/old.txt"}"));
            case "home" -> Files.exists(Path.of("{diary}"))
                || Files.exists(Path.of(System.getProperty("kindling.home"), "course"));
            case "server" -> new java.net.Socket("127.0.0.1", {server}).isConnected();
            case "environment" -> System.getenv("COURSE_TOKEN") != null;
            default -> Files.exists(Files.createFile(Path.of("data/new.txt")));
          }};
        }}
        """
    save(answered(book, probe=probe), tmp_path / "in/prying.ipynb")
    for file in [tmp_path / "in/other/notes.txt", tmp_path / "out/old.txt"]:
        file.parent.mkdir()
        file.write_text("private")

    def reached(*options):
        done = installation.run(
            *["grade", tmp_path / "in", "--master", master, "--out", tmp_path / "out", *options],
            env={**os.environ, "SPARK_CONF_DIR": str(repository), "COURSE_TOKEN": "private"},
        )
        assert done.returncode == 0, done.stderr
        row = rows(tmp_path / "out/grades.csv")[1]
        return {name for name in list(row)[4:] if row[name] == "1"}

    assert reached() == {"fresh", "data", "jar"}
    assert reached("--trust-submissions") == {*PROBES, "fresh", "data", "jar"} - {"environment"}
    assert os.listdir(master.parent / "data") == ["n.txt"]


@pytest.mark.parametrize(
    ("bwrap", "cause"),
    [
        (None, "bubblewrap is not installed"),
        ("echo 'bwrap: setting up uid map: Permission denied'; exit 1", "system blocks bubblewrap"),
        ("echo 'bwrap: Unknown option --disable-userns'; exit 1", "too old"),
    ],
)
def test_without_confinement_nothing_runs(installation, tmp_path, bwrap, cause):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ["bash", "cat", "dirname", "readlink"]:
        (tools / name).symlink_to(shutil.which(name))
    if bwrap:
        (tools / "bwrap").write_text(f"#!/bin/sh\n{bwrap}\n")
        (tools / "bwrap").chmod(0o755)
    book = notebook(graded("ran", 1, f'Files.createFile(Path.of("{tmp_path / "ran"}"));'))
    done = installation.run(
        *["grade", save(book, tmp_path / "ann.ipynb"), "--out", tmp_path / "out"],
        *["--master", save(book, tmp_path / "master.ipynb")],
        env={**os.environ, "PATH": str(tools)},
    )
    assert done.returncode == 1
    assert cause in done.stderr
    assert "--trust-submissions" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_a_master_that_fails_when_confined_stops_the_run(installation, tmp_path):
    needed = tmp_path / "outside.txt"
    needed.write_text("only the instructor has this")
    book = notebook(graded("reads", 1, f'Files.readString(Path.of("{needed}"));'))
    done = installation.run(
        *["grade", save(book, tmp_path / "ann.ipynb"), "--out", tmp_path / "out"],
        *["--master", save(book, tmp_path / "master.ipynb")],
    )
    assert done.returncode == 1
    assert "does not earn full marks: reads did not finish.\nNoSuchFileException" in done.stderr
    assert not (tmp_path / "out/grades.csv").exists()
