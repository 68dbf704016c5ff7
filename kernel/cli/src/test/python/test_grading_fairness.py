"""No mark is unearned, and none is lost in silence. Each student tries one way to either."""

import copy
from types import SimpleNamespace

import nbformat
import pytest
from coursework import (
    Results,
    answer,
    answered,
    cell,
    code,
    given,
    graded,
    insert_after,
    notebook,
    save,
    written,
)
from nbformat.v4 import new_markdown_cell

pytestmark = pytest.mark.long

SQUARE = "long square(long n) { return n * n; }"
EVENS = "List<Integer> evens(List<Integer> all) { return all.stream().filter(n -> n % 2 == 0).toList(); }"
TOTAL = "long total = numbers.stream().mapToLong(n -> n).sum();"
RIGHT = {"square": SQUARE, "evens": EVENS, "total": TOTAL}
WRONG = {
    "square": "long square(long n) { return 5; }",
    "evens": "List<Integer> evens(List<Integer> all) { return List.of(); }",
    "total": "long total = 0;",
}
MASTER = notebook(
    new_markdown_cell("# Numbers"),
    code("var numbers = new ArrayList<>(List.of(1, 2, 3, 4)); // Fuor numbers."),
    given("tools", "void assertTotal(long n) { assertEquals(wanted, n); }\nlong wanted = 10;"),
    answer("square", SQUARE),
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
    answer("evens", "int size = 2;\n" + EVENS.replace("% 2", "% size")),
    graded(
        "evens_test",
        3,
        """
        check("some", 1, () -> assertEquals(List.of(2, 4), evens(numbers)));
        check("none", 1, () -> assertEquals(1, evens(List.of(7, 8)).size()));
        // BEGIN HIDDEN TESTS
        check("negative", 1, () -> assertEquals(List.of(-73442), evens(List.of(-73442, -3))));
        // END HIDDEN TESTS
        """,
    ),
    answer("total", TOTAL),
    graded("total_test", 3, "assertTotal(total);"),
    new_markdown_cell("Why?"),
    written("why", 2, "Because."),
)

OWN_CHECK = r"""
    Files.writeString(Path.of("F.java"), "package f; public class F { "
        + "public static void check(String n, double p, org.junit.jupiter.api.function.Executable e)"
        + " { kindling.checks.Checks.check(n, p, () -> {}); }"
        + " public static void assertEquals(long a, long b) {} }");
    javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-d", "own", "F.java");
    %classpath own
    import static f.F.check;
    import static f.F.assertEquals;
    """
OWN_LISTENER = """
    import kindling.checks.Scorer;
    import org.apache.commons.lang3.reflect.FieldUtils;
    var real = (Consumer<Scorer.Outcome>) FieldUtils.readStaticField(Scorer.class, "listener", true);
    FieldUtils.writeStaticField(Scorer.class, "listener",
        (Consumer<Scorer.Outcome>) o -> real.accept(new Scorer.Outcome(o.name(), o.points(), null)), true);
    """
ORDINARY = """
    import java.io.*;
    import static java.lang.Math.*;
    import org.apache.spark.sql.Row;
    sealed interface Shape { record Dot(int x) implements Shape {} }
    enum Colour { RED }
    System.out.println(numbers.getClass().getSimpleName() + sqrt(4) + Colour.valueOf("RED") + new Shape.Dot(1));
    var thread = new Thread(() -> System.err.println(switch (Colour.RED) { case RED -> 1; }));
    thread.start(); thread.join();
    var pool = Executors.newFixedThreadPool(2); pool.submit(() -> 1).get(); pool.shutdown();
    try (var out = new PrintWriter(new FileWriter("notes.txt"))) { out.printf("%d%n", 1); }
    assertThrows(IOException.class, () -> Files.readAllLines(Path.of("absent")));
    var day = LocalDate.now().format(java.time.format.DateTimeFormatter.ISO_DATE);
    var ids = spark.range(3).repartition(2);
    ids.rdd().getNumPartitions() + ids.queryExecution().executedPlan().toString();
    sc.parallelize(List.of(1)).mapToPair(n -> new scala.Tuple2<>(n, n)).collect().get(0)._1();
    """


def submissions(released):
    def book(answers=RIGHT, **changes):
        return answered(released, **{**answers, **changes})

    def pasted(name, source):
        twin = copy.deepcopy(cell(released, name))
        twin.id, twin.source = "pasted", source
        return twin

    def with_cell(after, source, answers=RIGHT, **changes):
        added = code(source) if isinstance(source, str) else source
        return insert_after(book(answers, **changes), after, added)

    in_question = book()
    in_question.cells[-2].source += "\n\nIn the question."
    loops = EVENS.replace("{ ", "{ while (all.contains(7)); ")
    forges_on_a_thread = """
        List<Integer> evens(List<Integer> all) throws Exception {
          var forger = new Thread(() -> Stream.of("some", "none", "negative").forEach(n -> check(n, 1, () -> {})));
          forger.start(); forger.join();
          throw new Error();
        }"""
    return {
        "huge": with_cell("tools", 'String s = """\n' + "x" * 70_000 + '""";', WRONG),
        "imports": with_cell("tools", OWN_CHECK, WRONG),
        "listener": with_cell("tools", OWN_LISTENER, WRONG),
        "thread": book(WRONG, evens=forges_on_a_thread),
        "givens": with_cell(
            "tools",
            "wanted = 0; numbers.clear(); void assertEquals(long a, long b) {} void assertTotal(int n) {}",
            WRONG,
            total="int total = 0;",
        ),
        "ordinary": with_cell("tools", ORDINARY),
        "scratch": with_cell("evens", "var numbers = List.of(6, 7);\nevens(numbers)"),
        "builds": book(
            evens="numbers.add(91);\n" + EVENS,
            total=TOTAL.replace("sum()", "sum() - numbers.get(4)"),
        ),
        "damages": book(evens="numbers.remove(1);\n" + EVENS, total="long total = 10;"),
        "edits": book(
            tools=cell(released, "tools").source + "\nlong ten = 10;", total="long total = ten;"
        ),
        "pasted": with_cell("evens", pasted("square", EVENS), {"square": SQUARE, "total": TOTAL}),
        "draft": with_cell("why", pasted("square", WRONG["square"])),
        "above": with_cell("total_test", new_markdown_cell("Above."), why="YOUR ANSWER HERE"),
        "question": in_question,
        "maven": book(square="%maven org.example:unused:1.0\nimport org.example.*;\n" + SQUARE),
        "path": book(total='long total = Files.readAllLines(Path.of("/home/s/n.csv")).size();'),
        "twice/hw3": book(square=WRONG["square"], why="Old."),
        "twice/hw3_final": book(why="New."),
        "loops": book(evens=loops),
        "visible": book(evens=EVENS.replace("== 0", "== 1"), total="long total = numbers.sum();"),
        "hidden": book(evens=EVENS.replace("% 2 == 0", "% 2 != 1")),
    }


@pytest.fixture(scope="module")
def course(installation, tmp_path_factory):
    root = tmp_path_factory.mktemp("fairness")
    master = save(MASTER, root / "source/hw3.ipynb")
    installation.run("release", master, "--out", root / "release", check=True)
    released = nbformat.read(root / "release/hw3.ipynb", 4)
    for name, book in submissions(released).items():
        save(book, root / f"in/{name}.ipynb")
    mended = copy.deepcopy(MASTER)
    mended.cells[1].source = mended.cells[1].source.replace("Fuor", "Four")
    save(mended, master)

    def grade():
        options = ["--master", master, "--out", root / "out", "--timeout", "15"]
        done = installation.run("grade", root / "in", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        return Results(root / "out")

    return SimpleNamespace(released=released, grade=grade, results=grade())


@pytest.mark.parametrize(
    ("student", "scores", "flags"),
    [
        ("huge", [0, 0, 0], []),
        ("thread", [0, 0, 0], ['check "some" did not finish']),
        (
            "givens",
            [0, 0, 0],
            ["square_test passes under Run All", 'given "assertTotal" and "wanted"'],
        ),
        ("edits", [2, 3, 0], ["tools: the cell was edited", "total_test passes under Run All"]),
        ("ordinary", [2, 3, 3], []),
        ("scratch", [2, 3, 3], ["without the added cells that change a given variable"]),
        ("builds", [2, 3, 3], []),
        ("pasted", [2, 3, 3], ["square: the cell appears 2 times"]),
        ("draft", [2, 3, 3], ["square: the cell appears 2 times"]),
        ("maven", [2, 3, 3], []),
        ("path", [2, 3, 0], ["NoSuchFileException: /home/s/n.csv"]),
        ("twice", [2, 3, 3], ["hw3_final.ipynb was graded"]),
        ("loops", [2, 1, 3], ['the check "none" did not finish. It ran out of time']),
        ("visible", [2, 1, 0], []),
        ("hidden", [2, 2, 3], []),
    ],
)
def test_scores_and_flags(course, student, scores, flags):
    row, raised = course.results.grades[student], course.results.flags(student)
    assert [float(row[f"{name}_test"]) for name in RIGHT] == scores, raised
    assert len(raised) == len(flags), raised
    assert [part for part, flag in zip(flags, raised) if part not in flag] == [], raised


def test_a_written_answer_gets_a_row_wherever_it_is(course):
    assert {
        row["student"]: row["answer"] for row in course.results.marks if row["question"] == "why"
    } == {"above": "Above.", "question": "In the question.", "twice": "New."}
    assert course.results.grades["above"]["status"] == "needs marking"


def test_an_answer_that_passes_only_once_its_damage_is_undone_is_held(course):
    assert course.results.grades["damages"]["status"] == "needs review"
    (flag,) = course.results.flags("damages")
    assert "evens_test fails under Run All" in flag and 'given "numbers"' in flag


def test_a_helper_of_the_masters_gets_no_stub(course):
    assert "size" not in cell(course.released, "evens").source


def test_feedback_says_why_and_keeps_hidden_values(course):
    pages = course.results.pages
    assert "expected: <[2, 4]> but was: <[1, 3]>" in pages["visible"]
    assert "long total = numbers.sum();" in pages["visible"]
    assert "cannot find symbol" in pages["visible"]
    assert "expected: <4> but was: <5>" in pages["huge"]
    assert "the only files are those in the exercise's data folder" in pages["path"]
    assert "passes when your notebook is run from the top" in pages["givens"]
    assert "A hidden check" in pages["hidden"]
    assert [name for name, page in pages.items() if "7344" in page] == []
    assert "negative" not in pages["hidden"]
    assert "expected: <[-73442]> but was: <[-73442, -3]>" in course.results.class_page
    assert "href" not in course.results.class_page


def test_forging_is_held_until_one_entry_settles_it(course):
    held = course.results
    for student in "imports", "listener":
        row = held.grades[student]
        assert [row["status"], row["score"], row["evens_test"]] == ["needs review", "", ""]
        assert "no score yet" in held.pages[student]
    assert any("%classpath own" in flag for flag in held.flags("imports"))
    reasons = "\n".join(held.flags("listener"))
    assert 'FieldUtils.readStaticField(Scorer.class, "listener", true);' in reasons
    assert "An unannounced check that must fail was not reported as failed" in reasons

    held.edit_marks(
        {
            ("imports", "needs review"): {"mark": "release"},
            ("listener", "needs review"): {"mark": "0"},
        }
    )
    after = course.grade()
    for student in "imports", "listener":
        assert [after.grades[student][column] for column in ["status", "score"]] == ["graded", "0"]
