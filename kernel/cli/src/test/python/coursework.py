"""Builds masters and submissions for the grading tests."""

import copy
import csv
import html
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def code(source):
    return new_code_cell(dedent(source).strip())


def with_role(cell, name, **role):
    flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    cell.metadata.nbgrader = {**flags, "grade_id": name, **role}
    return cell


def given(name, source):
    return with_role(code(source), name, locked=True)


def answer(name, source):
    return with_role(code(source), name, solution=True)


def graded(name, points, source):
    return with_role(code(source), name, grade=True, locked=True, points=points)


def written(name, points, text):
    return with_role(new_markdown_cell(text), name, grade=True, solution=True, points=points)


def notebook(*cells):
    spec = {"name": "kindling", "language": "java", "display_name": "Java (Spark)"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": spec})


def save(book, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(book), encoding="utf-8")
    return path


def cell(book, name):
    return next(c for c in book.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)


def answered(book, **answers):
    """A copy with these cells' text replaced."""
    book = copy.deepcopy(book)
    for name, source in answers.items():
        cell(book, name).source = dedent(source).strip()
    return book


def insert_after(book, name, added):
    book.cells.insert(book.cells.index(cell(book, name)) + 1, added)
    return book


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Results:
    """A results folder as it is now. Pages are as a reader sees their text."""

    def __init__(self, folder):
        def page(file):
            return html.unescape(file.read_text(encoding="utf-8"))

        self.folder = folder
        self.grades = {row["student"]: row for row in rows(folder / "grades.csv")}
        self.marks = rows(folder / "marks.csv") if (folder / "marks.csv").exists() else []
        self.pages = {file.stem: page(file) for file in (folder / "feedback").iterdir()}
        self.class_page = page(folder / "class.html")
        self._flags = rows(folder / "flags.csv")

    def flags(self, student):
        return [row["flag"] for row in self._flags if row["student"] == student]

    def edit_marks(self, changes):
        """Sets cells of the rows with these (student, question) keys, and adds any that is new."""
        table = {(row["student"], row["question"]): dict(row) for row in self.marks}
        for key, cells in changes.items():
            table.setdefault(key, {"student": key[0], "question": key[1]}).update(cells)
        with open(self.folder / "marks.csv", "w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, self.marks[0].keys())
            writer.writeheader()
            writer.writerows(table.values())


# The hidden tests' values, 271 and 73441, must appear in nothing that a student gets.
MASTER = notebook(
    new_markdown_cell("# Rooms"),
    given(
        "rooms",
        'var rooms = spark.read().schema("room int, age int").csv("data/guests.csv");',
    ),
    answer(
        "square",
        """
        // HINT: Multiply.
        // HINT: Multiply n by itself.
        long square(long n) {
          // BEGIN SOLUTION
          return n * n;
          // END SOLUTION
        }
        """,
    ),
    graded(
        "square_test",
        2,
        """
        assertEquals(4, square(2));
        // BEGIN HIDDEN TESTS
        assertEquals(73441, square(271));
        // END HIDDEN TESTS
        """,
    ),
    answer(
        "adults",
        """
        // BEGIN SOLUTION
        int secretAge = 18;
        var adults = rooms.filter(col("age").geq(secretAge));
        // END SOLUTION
        """,
    ),
    graded(
        "adults_test",
        3,
        """
        check("rows", 1.5, () -> assertRowsEqual(toSpark("room int, age int", row(1, 18), row(2, 40)), adults));
        check("built in", 1, () -> assertNoUdf(adults));
        // BEGIN HIDDEN TESTS
        check("lazy 73441", 0.5, () -> assertScansAtMost(1, () -> assertEquals(2, adults.count())));
        // END HIDDEN TESTS
        """,
    ),
    answer("limit", "int limit = 18;"),
    graded("limit_test", 1, 'assert limit == 18 : "not the age of majority";'),
    written("why", 2, "Because the optimiser can see into it."),
)
GUESTS = "1,17\n1,18\n2,40\n"
RIGHT = {
    "square": "long square(long n) { return n * n; }",
    "adults": 'var adults = rooms.filter("age >= 18");',
    "limit": "int limit = 18;",
}
