"""One assignment from release to regrade. KINDLING_TEST_STUDENTS=100 makes it a whole class."""

import csv
import itertools
import os
import subprocess
import zipfile
from dataclasses import dataclass, field
from typing import Callable, Optional

import nbformat
import psutil
import pytest
from coursework import answer, answered, cell, code, graded, notebook, rows, save, written
from harness import eventually, has_ended

RIGHT = {
    "square": "long square(long n) { return n * n; }",
    "sign": "int sign(int n) { return n < 0 ? -1 : 1; }",
}
MASTER = notebook(
    answer("square", RIGHT["square"]),
    graded("square_test", 2, "assertEquals(4, square(2));"),
    answer("sign", RIGHT["sign"]),
    graded(
        "sign_test",
        3,
        """
        check("above", 1, () -> assertEquals(1, sign(5)));
        check("below", 2, () -> assertEquals(-1, sign(-5)));
        """,
    ),
    written("why", 2, "Because."),
)
STRICTER = """
    assertEquals(4, square(2));
    // BEGIN HIDDEN TESTS
    assertEquals(9, square(-3));
    // END HIDDEN TESTS
    """


def as_saved(book):
    return nbformat.v4.writes(book).encode()


def from_windows(book):
    return b"\xef\xbb\xbf" + as_saved(book).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")


def without_metadata(book):
    for each in book.cells:
        each.metadata = {}
    return as_saved(book)


def rearranged(book):
    book.cells.remove(cell(book, "sign_test"))
    book.cells.reverse()
    book.cells.append(code("this is not Java"))
    return as_saved(book)


@dataclass
class Kind:
    """`tests` has the points of square_test, of its stricter form and of sign_test."""

    tests: Optional[tuple]
    answers: dict = field(default_factory=dict)
    content: Callable = as_saved
    file: str = "hw1.ipynb"


SUM = "long square(long n) { return n + n; }"
ONE = "int sign(int n) { return 1; }"
KINDS = [
    Kind((2, 2, 3)),
    Kind(None, content=lambda book: as_saved(book)[:-40]),
    Kind((2, 0, 1), {"square": SUM, "sign": ONE}, file="hw1-2.ipynb"),
    Kind((2, 2, 3), content=from_windows, file="01_2027_HW 1 (final).IPYNB"),
    Kind((0, 0, 3), {"square": "long square(long n) { Thread.sleep(1L << 40); return 4; }"}),
    Kind(None, content=lambda book: b"%PDF-1.7", file="hw1.pdf"),
    Kind((0, 0, 3), {"square": "long square(long n) { return n * ; }"}),
    Kind((2, 2, 3), content=without_metadata),
    Kind((2, 2, 2), {"sign": "int sign(int n) { return -1; }"}, file="hw1.ipynb.txt"),
    Kind(None, content=lambda book: b""),
    Kind((2, 2, 1), {"sign": ONE}, content=rearranged),
    Kind((0, 0, 0), {"square": "", "sign": "", "why": ""}),
    Kind((2, 0, 3), {"square": SUM}),
    Kind(None, content=lambda book: as_saved(notebook(code("1 + 1")))),
    Kind((2, 2, 0), {"sign": "int sign(int n) { return sign(n); }"}),
    Kind((2, 2, 3), {"square": RIGHT["square"] + " System.exit(1);"}),
    Kind((0, 0, 1), {"square": "", "sign": ONE, "square_test": "", "sign_test": ""}),
    Kind(None, content=lambda book: as_saved(book).decode().encode("utf-16")),
    Kind((2, 2, 3), {"sign": RIGHT["sign"] + ' System.err.println("x".repeat(2_000_000));'}),
    Kind((2, 2, 1), {"sign": "int sign(int n) { return 1 / (n + 5) + 1; }"}),
    Kind((2, 2, 3), {"why": ""}),
    Kind(None, content=lambda book: b'{"cells": 3}'),
    Kind((2, 2, 0), {"sign": "while (true) {}"}),
    Kind((2, 0, 0), {"square": SUM, "sign": "int Sign(int n) { return 1; }"}),
    Kind((2, 2, 3), file="Untitled.ipynb"),
]
STUDENTS = int(os.environ.get("KINDLING_TEST_STUDENTS", len(KINDS)))


@dataclass
class Student:
    number: int
    kind: Kind

    @property
    def id(self):
        return str(4000 + self.number)

    @property
    def name(self):
        """Many share the part before the id, as namesakes do."""
        return ["student", "étudiant", "学生", "under_score"][self.number % 4] + "_" + self.id

    @property
    def is_late(self):
        return self.number % 5 == 2

    @property
    def wrote(self):
        return self.kind.tests is not None and self.kind.answers.get("why") != ""

    @property
    def mark(self):
        return self.number % 4 / 2 + 0.5 if self.wrote else 0

    def hand_in(self, released, download):
        answers = {**RIGHT, "why": f'Reason {self.number},\n"quoted"', **self.kind.answers}
        prefix = self.name.replace("_" + self.id, "_LATE_" * self.is_late or "_") + self.id
        file = f"{prefix}_{90000 + self.number}_{self.kind.file}"
        download.writestr(file, self.kind.content(answered(released, **answers)))

    def row(self, marked, stricter):
        """The status, the score and each question's points."""
        if self.kind.tests is None:
            return ["unreadable", None, None, None, None]
        square, sign = self.kind.tests[stricter], self.kind.tests[2]
        if self.wrote and not marked:
            return ["needs marking", square + sign, square, sign, None]
        return ["graded", square + sign + self.mark, square, sign, self.mark]


def number(text):
    return float(text) if text else None


def write(path, table, **dialect):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows(table)


@pytest.mark.long
def test_every_grade_is_right_through_a_kill_marking_and_a_regrade(installation, tmp_path):
    master = save(MASTER, tmp_path / "source/hw1.ipynb")
    installation.run("release", master, "--out", tmp_path / "release", check=True)
    released = nbformat.read(tmp_path / "release/hw1.ipynb", 4)
    students = [Student(*each) for each in zip(range(STUDENTS), itertools.cycle(KINDS))]
    readable = [student for student in students if student.kind.tests]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        for student in students:
            student.hand_in(released, download)
    sheet = [
        ["Student", "ID", "Section", "Quiz (7)", "hw1 (8)"],
        ["Points Possible", "", "", 5, 14],
    ]
    sheet += [["Student, A", student.id, "A", 4, ""] for student in students]
    write(tmp_path / "canvas.csv", [*sheet, ["Absent, A", 1, "A", 4, ""]])

    out = tmp_path / "results"
    command = ["grade", tmp_path / "submissions.zip", "--master", master, "--out", out]
    command += ["--sheet", tmp_path / "canvas.csv", "--timeout", "20", "--memory", "600"]

    def grade(marked, stricter):
        """Returns how many results were reused."""
        done = installation.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        expected = {student.name: student.row(marked, stricter) for student in students}
        columns = ["score", "square_test", "sign_test", "why"]
        assert {
            row["student"]: [row["status"], *(number(row[column]) for column in columns)]
            for row in rows(out / "grades.csv")
        } == {**expected, "Absent, A_1": ["missing", None, None, None, None]}
        upload = rows(out / "upload.csv")
        assert list(upload[0]) == ["Student", "ID", "Section", "hw1 (8)"]
        assert {row["ID"]: number(row["hw1 (8)"]) for row in upload} == {
            "": 14,
            **{s.id: 2 * expected[s.name][1] for s in students if expected[s.name][0] == "graded"},
        }
        return done.stdout.count("kept from an earlier run")

    half = len(readable) // 2
    with subprocess.Popen([installation.command, *command], stdout=subprocess.PIPE) as first:
        marked = (line for line in first.stdout if b"from tests" in line)
        assert len(list(itertools.islice(marked, half))) == half
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    eventually(lambda: all(map(has_ended, family)), "the killed run's kernels end")
    assert not (out / "grades.csv").exists()
    assert half <= grade(marked=False, stricter=False) < len(readable)
    late = {row["student"] for row in rows(out / "flags.csv") if "LATE" in row["flag"]}
    assert late == {student.name for student in students if student.is_late}

    # The marks come back from a European spreadsheet, in another order and with a column added.
    by_name = {student.name: student for student in students}
    marks = rows(out / "marks.csv")[::-1]
    for row in marks:
        student = by_name[row["student"]]
        assert row["answer"] == f'Reason {student.number},\n"quoted"'
        row.update(mark=str(student.mark).replace(".", ","), comment=f"<{student.id}>", marker="B")
    write(out / "marks.csv", [marks[0].keys(), *(row.values() for row in marks)], delimiter=";")
    saved = (out / "marks.csv").read_bytes()
    save(answered(MASTER, why="A better model answer."), master)
    assert grade(marked=True, stricter=False) == len(readable)

    save(answered(MASTER, square_test=STRICTER), master)
    assert grade(marked=True, stricter=True) == 0
    assert {
        row["student"]: number(row["after"]) - number(row["before"])
        for row in rows(out / "changes.csv")
    } == {s.name: -2 for s in readable if s.kind.tests[0] != s.kind.tests[1]}
    assert (out / "marks.csv").read_bytes() == saved
    for student in students:
        page = (out / f"feedback/{student.name}.html").read_text(encoding="utf-8")
        assert (f"&lt;{student.id}&gt;" in page) == student.wrote
    flags = rows(out / "flags.csv")
    assert not any("has changed since" in row["flag"] for row in flags)
    edited = {row["student"] for row in flags if "square_test: the cell was edited" in row["flag"]}
    assert edited == {s.name for s in readable if "square_test" in s.kind.answers} != set()
