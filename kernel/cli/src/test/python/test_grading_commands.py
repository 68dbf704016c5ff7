"""`kindling run`, and the stubs and refusals of `kindling release`."""

import subprocess
import sys

import nbformat
import pytest
from coursework import answer, cell, code, graded, notebook, save
from harness import CHECKOUT


def test_run_saves_valid_outputs_and_stops_at_a_failure(installation, tmp_path):
    (tmp_path / "near.txt").write_text("né")
    expected = code("1 / 0")
    expected.metadata.tags = ["raises-exception"]
    skipped = code("unknown()")
    skipped.metadata.tags = ["skip-execution"]
    last = code("2")
    earlier = [nbformat.v4.new_output("stream", text="earlier")]
    expected.outputs = skipped.outputs = last.outputs = earlier
    book = notebook(
        code('System.out.println("a"); Thread.sleep(300); System.out.println("b"); 1 + 1'),
        code('Files.readString(Path.of("near.txt"))'),
        code('display(html("<b>x</b>"))'),
        expected,
        code('check("sum", 1, () -> assertEquals(3, 1 + 1));'),
        skipped,
        code("unknown()"),
        last,
    )
    done = installation.run("run", save(book, tmp_path / "in.ipynb"), "--out", tmp_path / "out")
    assert done.returncode == 1
    assert 'failed its check "sum"' in done.stderr
    assert "Cell 7 of" in done.stderr
    saved = nbformat.read(tmp_path / "out", 4)
    nbformat.validate(saved)
    assert nbformat.writes(saved) + "\n" == (tmp_path / "out").read_text(encoding="utf-8")
    assert [c.execution_count for c in saved.cells] == [1, 2, 3, 4, 5, None, 6, None]
    assert saved.cells[0].outputs[0] == {
        "output_type": "stream",
        "name": "stdout",
        "text": "a\nb\n",
    }
    assert saved.cells[1].outputs[0].data == {"text/plain": "né"}
    assert saved.cells[2].outputs[0].data["text/html"] == "<b>x</b>"
    assert saved.cells[3].outputs[0].ename == "ArithmeticException"
    assert saved.cells[5].outputs == saved.cells[7].outputs == earlier


def test_every_kind_of_stub_compiles(installation, tmp_path):
    book = notebook(
        answer(
            "lambda",
            """
            var doubled = udf("long", (Long n) -> {
              // BEGIN SOLUTION
              return 2 * n;
              // END SOLUTION
            });
            """,
        ),
        graded("lambda_test", 1, "assertEquals(4L, doubled.call(2L));"),
        answer(
            "whole",
            """
            int helper(int n) { return n; }
            <T> int size(List<T> items) throws Exception { return helper(items.size()); }
            var tripled = udf("long", (Long n) -> 3 * n);
            """,
        ),
        graded("whole_test", 1, "assertEquals(3L, tripled.call((long) size(List.of(1))))"),
        answer("value", "long total =\n  // BEGIN SOLUTION\n  6 * 7;\n  // END SOLUTION"),
        code("long half = total / 2;\nlong twice() { return 2 * total; }"),
        graded("value_test", 1, "assertEquals(21, half); assertEquals(84, twice());"),
        answer("mean", "double mean = 2;"),
        graded("mean_test", 1, "assertEquals(2, mean, 0.1);"),
        answer("sql", "%%sql one\n-- HINT: Select it.\nselect 1 as n"),
        graded("sql_test", 1, "assertEquals(1, one.count());"),
    )
    done = installation.run("release", save(book, tmp_path / "m.ipynb"), "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert cell(nbformat.read(tmp_path / "out/m.ipynb", 4), "whole").source.splitlines() == [
        "<T> int size(List<T> items) throws Exception {",
        "  // YOUR CODE HERE",
        "  throw notAttempted();",
        "}",
        "// YOUR CODE HERE",
        "Udf<Long> tripled = todo();",
    ]


@pytest.mark.parametrize(
    ("solution", "test", "message"),
    [
        ("int n = 1;", "assertEquals(2, 1 + 1);", "the untouched release earns 1"),
        ("record Point(int x) {}", "new Point(1);", "the release does not compile"),
        ("int n = 1;", "// BEGIN HIDDEN TESTS\nassert n == 1;", "has no END"),
        ("int n = 1;", "// BEGIN HIDDEN CHECKS\nassert n == 1;", "is not a marker"),
    ],
)
def test_release_refuses_and_writes_nothing(installation, tmp_path, solution, test, message):
    master = save(notebook(answer("q", solution), graded("t", 1, test)), tmp_path / "m.ipynb")
    done = installation.run("release", master, "--out", tmp_path / "out")
    assert done.returncode == 1
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_release_replaces_no_master(installation, tmp_path):
    book = notebook(answer("q", "int n = 1;"), graded("t", 1, "assert n == 1;"))
    other = save(book, tmp_path / "last year/m.ipynb")
    before = other.read_bytes()
    done = installation.run("release", save(book, tmp_path / "m.ipynb"), "--out", other.parent)
    assert done.returncode == 1
    assert "is a master" in done.stderr
    assert other.read_bytes() == before


def test_the_sample_submissions_are_of_todays_exercise(tmp_path):
    def contents(folder):
        return {file.name: file.read_bytes() for file in folder.glob("*.ipynb")}

    subprocess.run([sys.executable, CHECKOUT / "scripts/make-samples.py", tmp_path], check=True)
    assert contents(tmp_path), "no sample was written"
    assert contents(CHECKOUT / "samples") == contents(tmp_path), "Run scripts/make-samples.py"
