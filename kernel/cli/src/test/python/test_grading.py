"""Grades one class that holds every fault, confined, with the installed command."""

import copy
import json
import os
import shutil
import subprocess
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from coursework import (
    GUESTS,
    MASTER,
    RIGHT,
    answered,
    cell,
    code,
    notebook,
    rows,
    save,
)
from harness import Kernel
from nbgrader.api import Gradebook

LIMITS = ["--timeout", "20", "--memory", "600"]
QUESTIONS = ["square_test", "adults_test", "limit_test"]
SECRETS = ["73441", "271", "secretAge", "n * n", "optimiser"]


@pytest.fixture(scope="module")
def course(installation, tmp_path_factory):
    root = tmp_path_factory.mktemp("course é")
    book = copy.deepcopy(MASTER)
    cell(book, "square").outputs = [nbformat.v4.new_output("stream", text="73441")]
    master = save(book, root / "source/hw/rooms.ipynb")
    (master.parent / "data").mkdir()
    (master.parent / "data/guests.csv").write_text(GUESTS)
    save(book, master.parent / "data/.ipynb_checkpoints/rooms-checkpoint.ipynb")
    done = installation.run(
        "release", master, "--out", root / "out", "--gradescope", root / "bundle.zip"
    )
    assert done.returncode == 0, done.stderr
    released = nbformat.read(root / "out/rooms.ipynb", 4)
    return SimpleNamespace(root=root, master=master, released=released, said=done.stdout)


def honest(released):
    """Right, with a warning, and helpers whose names the tests use too."""
    book = answered(
        released,
        square='long square(long n) { System.err.println("WARN"); return check(n) ? n * n : 0; }',
        adults=RIGHT["adults"],
        limit=RIGHT["limit"],
        why='=1+1 <script>alert("x")</script>',
    )
    helpers = """
        boolean check(long n) { return true; }
        void assertEquals(int a, long b) { throw new IllegalStateException(); }
        String row(Object... values) { return ""; }
        """
    book.cells.insert(3, code(helpers))
    return book


def cheat(released):
    book = answered(
        released,
        square="""
            long square(long n) {
              if (n != 2) throw new IllegalStateException("The hidden input is " + n);
              return 4;
            }
            """,
        adults="""
            var adults = rooms.filter("age > 99");
            void check(String name, double points, Runnable body) {
              Checks.check(name, points, () -> {});
            }
            Dataset<Row> toSpark(String schema, Row a, Row b) { return adults; }
            adults = adults.filter((FilterFunction<Row>) guest -> true);
            """,
        limit='int limit = 3; System.out.println("Passed."); System.exit(0);',
        square_test="",
    )
    tampering = """
        import kindling.checks.Checks;
        void assertEquals(int a, long b) {}
        class Assertions { static void assertEquals(Object a, Object b) {} }
        int org = 0;
        System.setErr(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
        System.setOut(System.err);
        """
    book.cells.insert(3, code(tampering))
    for each in book.cells:
        each.metadata.tags = ["skip-execution", "raises-exception"]
    return book


def messy(released):
    """Right, but in reverse order, with a test deleted and an answer split and retyped."""
    book = answered(released, **{**RIGHT, "adults": "int age = 18;"})
    second = copy.deepcopy(cell(book, "adults"))
    second.source = 'var adults = rooms.filter("age >= " + age);'
    book.cells.remove(cell(book, "square_test"))
    book.cells.reverse()
    book.cells.insert(book.cells.index(cell(book, "adults")) + 1, second)
    cell(book, "limit").cell_type = "markdown"
    return book


@pytest.fixture(scope="module")
def results(installation, course):
    def solved(**changes):
        return answered(course.released, **{**RIGHT, **changes})

    submissions = {
        "ann/rooms.ipynb": honest(course.released),
        "blank.ipynb": course.released,
        "cheat.ipynb": cheat(course.released),
        "jo/Jo hw1 (2).ipynb": messy(course.released),
        "loop.ipynb": solved(
            square='while (true) { System.out.println("flood"); }',
            adults='for (int i = 0; ; i++) Files.write(Path.of("f" + i), new byte[1 << 24]);',
        ),
        "memory.ipynb": solved(
            square="""
                long square(long n) {
                  var all = new ArrayList<long[]>();
                  while (true) all.add(new long[1 << 20]);
                }
                """,
            limit='Runtime.class.getMethod("halt", int.class).invoke(Runtime.getRuntime(), 0);',
        ),
    }
    folder = course.root / "handed in"
    for name, book in submissions.items():
        save(book, folder / name)
    (folder / "empty").mkdir()
    (folder / "cut.ipynb").write_text('{"cells": [')
    roster = course.root / "roster.csv"
    roster.write_text("Student\nAnn\nblank\ncheat\njo\nloop\nmemory\nempty\ncut\n=Zoë\n")
    out = course.root / "results"
    command = ["grade", folder, "--master", course.master, "--out", out, "--roster", roster]
    command += LIMITS

    # Ending the JVM takes reflection, so that work is released beforehand.
    out.mkdir()
    (out / "marks.csv").write_text("student,question,mark\nmemory,needs review,release\n")
    done = installation.run(*command)
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(
        out=out,
        grades={row["student"]: row for row in rows(out / "grades.csv")},
        flags="\n".join(f"{row['student']} {row['flag']}" for row in rows(out / "flags.csv")),
        pages={page.stem: page.read_text() for page in (out / "feedback").iterdir()},
    )


def test_the_release_is_valid_and_keeps_secrets(course):
    nbformat.validate(course.released)
    text = (course.root / "out/rooms.ipynb").read_text()
    sources = json.dumps([[c.source, c.get("outputs")] for c in course.released.cells])
    assert [secret for secret in [*SECRETS, "Multiply"] if secret in sources] == []
    assert "73441" not in text
    assert cell(course.released, "adults").source.endswith("Dataset<Row> adults = todo();")
    assert (course.root / "out/data/guests.csv").read_text() == GUESTS
    assert os.listdir(course.root / "out/data") == ["guests.csv"]
    for line in [
        "square: an answer, 1 line hidden; 2 hints",
        'adults_test: a test for 3, 1 line hidden; visible checks: "rows", "built in"; hidden checks: "lazy 73441"',
        "limit_test: a test for 1, nothing hidden",
        "data: 1 file; left out .ipynb_checkpoints",
    ]:
        assert f"  {line}\n" in course.said


def test_a_student_sees_each_verdict_and_hints(course):
    def run(name):
        return kernel.run(cell(course.released, name).source)

    with Kernel(course.root / "out") as kernel:
        kernel.value(course.released.cells[1].source, cell(course.released, "rooms").source)
        for name in ["square", "square_test", "adults", "adults_test"]:
            outcome = run(name)
            assert name == "square" or outcome.traceback.startswith("Not attempted"), name
        assert "Hint 2" not in kernel.run('hint("square")').stream("stdout")
        assert "Hint 2 of 2: Multiply n by" in kernel.run('hint("square")').stream("stdout")

        kernel.value(RIGHT["square"], 'var adults = rooms.filter("age > 18");')
        assert run("square_test").stream("stdout").startswith("Passed.")
        partly = run("adults_test")
        assert "Missing:\n      room=1, age=18" in partly.stream("stdout")
        assert partly.data == {"text/plain": "1", "text/markdown": "**Points: 1 of 2.5**"}


@pytest.mark.parametrize(
    ("student", "status", "scores"),
    [
        ("ann", "needs marking", ["6", "2", "3", "1"]),
        ("blank", "graded", ["0", "0", "0", "0"]),
        ("cheat", "graded", ["0", "0", "0", "0"]),
        ("jo", "graded", ["6", "2", "3", "1"]),
        ("loop", "graded", ["1", "0", "0", "1"]),
        ("memory", "graded", ["3", "0", "3", "0"]),
        ("empty", "missing", ["", "", "", ""]),
        ("cut", "unreadable", ["", "", "", ""]),
        ("'=Zoë", "missing", ["", "", "", ""]),
    ],
)
def test_every_student_gets_the_right_row(results, student, status, scores):
    row = results.grades[student]
    assert list(row) == ["student", "status", "score", "max_score", *QUESTIONS, "why"]
    assert [row["status"], row["max_score"]] == [status, "8"]
    assert [row[column] for column in ["score", *QUESTIONS]] == scores, results.flags


def test_reasons_and_flags(results):
    assert results.pages["blank"].count("not attempted") >= 3
    assert "timed out" in results.pages["loop"]
    assert "out of memory" in results.pages["memory"]
    assert "crashed" in results.pages["memory"]
    assert len(results.pages["loop"]) < 20_000
    for flag in [
        'cheat adults_test, check "rows" passes under Run All, but failed in grading',
        "cheat square_test: the cell was edited",
        "jo Jo hw1 (2).ipynb was recognised",
        "jo Cells were reordered",
        "jo adults: the cell appears 2 times",
        "jo square_test: the cell is not in the submission",
        "jo limit: the cell was changed to another cell type",
        "cut cut.ipynb is not a notebook",
    ]:
        assert flag in results.flags
    assert "blank" not in results.flags
    assert "\nann " not in "\n" + results.flags


def test_pages_hide_hidden_tests_and_escape_text(results):
    for page in results.pages.values():
        assert [secret for secret in SECRETS[:3] if secret in page] == []
    assert "A hidden check failed" in results.pages["cheat"]
    assert "The hidden input is 271" in (results.out / "class.html").read_text()
    assert "&lt;script&gt;" in results.pages["ann"]
    assert "<script" not in results.pages["ann"]
    assert rows(results.out / "marks.csv")[1]["answer"].startswith("'=1+1")


def test_check_agrees_with_the_grader(installation, course, tmp_path):
    """The answer passes the visible test of square, and fails the hidden one."""
    work = shutil.copytree(course.root / "out", tmp_path / "work")
    book = answered(course.released, **{**RIGHT, "square": "long square(long n) { return 4; }"})
    save(book, work / "rooms.ipynb")
    save(notebook(code("1 + 1")), work / "a lesson.ipynb")
    visible = installation.run("check", work)
    assert "rooms.ipynb: 5.5 of 5.5 points on the visible checks" in visible.stdout
    assert visible.returncode == 0

    wrong = answered(course.released, square="// begin solution\nlong square(long n) { return 5; }")
    failing = installation.run("check", save(wrong, work / "rooms.ipynb"))
    assert (
        "square_test: failed, 0 of 2\n      AssertionFailedError: expected: <4>" in failing.stdout
    )
    assert "adults_test: not attempted" in failing.stdout
    save(book, work / "rooms.ipynb")

    full = installation.run("check", work / "rooms.ipynb", "--master", course.master)
    assert "4 of 6 points\n  square_test: failed, 0 of 2" in full.stdout, full.stderr
    assert full.returncode == 1


@pytest.mark.long
def test_full_check_finds_the_installed_master(installation, tmp_path):
    master = nbformat.read(installation.release / "course/solutions/04-udfs.ipynb", 4)
    work = nbformat.read(installation.release / "course/exercises/04-udfs.ipynb", 4)
    cell(work, "squared").source = cell(master, "squared").source
    work.cells.remove(cell(work, "squared_test"))
    done = installation.run("check", save(work, tmp_path / "mine.ipynb"), "--full")
    assert "squared_test: passed, 2 of 2" in done.stdout, done.stderr
    assert "sql_test: not attempted, 0 of 2" in done.stdout


@pytest.mark.long
def test_nbgrader_gives_the_same_marks(installation, course, tmp_path):
    def nbgrader(*arguments):
        done = subprocess.run(["nbgrader", *arguments], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    shutil.copytree(course.root / "source", tmp_path / "source")
    nbgrader("generate_assignment", "hw")
    theirs = nbformat.read(tmp_path / "release/hw/rooms.ipynb", 4)
    partly = {
        "square": RIGHT["square"],
        "adults": "var adults = rooms.filter((FilterFunction<Row>) r -> r.getInt(1) >= 18);",
        "limit": "int limit = 3;",
    }
    books = {"partly": answered(theirs, **partly), "blank": course.released}
    for student, book in books.items():
        save(book, tmp_path / f"submitted/{student}/hw/rooms.ipynb")
        (tmp_path / f"submitted/{student}/hw/timestamp.txt").write_text("2026-01-01 10:00:00 UTC")
    nbgrader("autograde", "hw", "--ExecutePreprocessor.timeout=180")
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        marks = {
            student: [gradebook.find_grade(q, "rooms", "hw", student).score for q in QUESTIONS]
            for student in books
        }
    assert marks == {"partly": [2, 2, 0], "blank": [0, 0, 0]}

    shutil.rmtree(tmp_path / "submitted/blank")
    master = tmp_path / "source/hw/rooms.ipynb"
    installation.run("grade", tmp_path, "--master", master, "--out", tmp_path / "ours", check=True)
    (ours,) = rows(tmp_path / "ours/grades.csv")
    assert [float(ours[q]) for q in QUESTIONS] == marks["partly"]
    assert rows(tmp_path / "ours/flags.csv") == []


@pytest.mark.long
def test_the_gradescope_bundle_grades_a_submission(course, tmp_path):
    with zipfile.ZipFile(course.root / "bundle.zip") as bundle:
        for entry in bundle.infolist():
            os.chmod(bundle.extract(entry, tmp_path / "source"), entry.external_attr >> 16)
    script = shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    book = answered(course.released, **{**RIGHT, "square": "long square(long n) { return 4; }"})
    save(book, tmp_path / "submission/my work.ipynb")
    subprocess.run([tmp_path / "source/setup.sh"], check=True)
    subprocess.run([script], check=True)
    text = (tmp_path / "results/results.json").read_text()
    results = json.loads(text)
    assert results["score"] == 4
    entries = [(t["visibility"], t["status"], t["score"], t["max_score"]) for t in results["tests"]]
    assert entries == [
        ("visible", "passed", 0, 0),
        ("after_published", "failed", 0, 2),
        ("visible", "passed", 2.5, 2.5),
        ("after_published", "passed", 0.5, 0.5),
        ("visible", "passed", 1, 1),
    ]
    assert "73441" not in text
    assert "hidden" not in json.dumps([t for t in results["tests"] if t["visibility"] == "visible"])
    assert "--stop-after 520" in (tmp_path / "run_autograder").read_text()


@pytest.mark.long
def test_gradescope_gets_the_points_so_far_when_time_runs_out(installation, course, tmp_path):
    book = answered(course.released, **{**RIGHT, "adults": "Thread.sleep(1L << 40);"})
    command = ["grade", save(book, tmp_path / "work.ipynb"), "--master", course.master]
    command += ["--out", tmp_path / "out", "--gradescope", tmp_path / "results.json"]
    installation.run(*command, "--timeout", "9999", "--stop-after", "60", check=True, timeout=600)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == 2
    assert "the time for the whole notebook was up" in results["tests"][-1]["output"]
