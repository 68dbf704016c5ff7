"""The installed lessons and exercises. `-k 05` tries one lesson and its exercise alone."""

import copy
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from coursework import answered, code, notebook, rows, save
from harness import CHECKOUT
from nbgrader.utils import compute_checksum

LESSONS = sorted(path.stem for path in (CHECKOUT / "notebooks").glob("*.ipynb"))
MASTERS = sorted(path.stem for path in (CHECKOUT / "solutions").glob("*.ipynb"))
ANSWERS = CHECKOUT / "kernel/cli/src/test/python/answers"
KINDS = "other", "hard-coded", "mistake"


def read(folder, name):
    return nbformat.read(CHECKOUT / folder / f"{name}.ipynb", 4)


def role(cell):
    return cell.metadata.get("nbgrader", {})


def questions(book):
    """Each answer cell's id, with the ids and points of the tests up to the next answer."""
    found = {}
    for each in map(role, book.cells):
        if each.get("solution") and not each["grade"]:
            tests = found[each["grade_id"]] = {}
        elif each.get("grade") and not each["solution"]:
            tests[each["grade_id"]] = each["points"]
    return found


def answers(name):
    """The trial answers by (cell id, kind)."""
    text = (ANSWERS / f"{name}.txt").read_text(encoding="utf-8")
    parts = re.split(r"^=== (\S+) (\S+)\n", text, flags=re.MULTILINE)
    return dict(zip(zip(parts[1::3], parts[2::3]), parts[3::3]))


def sources(name, student):
    """What this student wrote in the exercise's answer cells."""
    return {cell: text for (cell, kind), text in answers(name).items() if kind == student}


def joined(books):
    """One notebook of several, which saves a kernel start for each. Ids get the book's name."""
    cells = []
    for name, book in books.items():
        for cell in copy.deepcopy(book.cells):
            cell.id = f"cell-{len(cells)}"
            if role(cell):
                role(cell).grade_id = f"{name}-{role(cell).grade_id}"
            cells.append(cell)
        cells.append(code(f"uncacheAll(); // The end of {name}."))
    return notebook(*cells)


def apart(book):
    """A release's other cells, and the lines that load its hints."""
    cells = [cell for cell in book.cells if cell.id != "kindling-hints"]
    hints = "".join(cell.source for cell in book.cells if cell.id == "kindling-hints")
    return cells, [line for line in hints.splitlines() if line.startswith("loadHints")]


def content(cell, prefix):
    """All of a cell but what joining changes: its ids, and the checksum that covers one."""
    cell = copy.deepcopy(cell)
    del cell["id"]
    if role(cell):
        assert role(cell).pop("checksum") == compute_checksum(cell)
        role(cell).grade_id = role(cell).grade_id.removeprefix(prefix)
    cell.source = cell.source.replace(f'hint("{prefix}', 'hint("')
    return cell


class Runs:
    """Runs the commands that the selected tests need, two at a time."""

    def __init__(self, installation, folder, pool, selected):
        self.installation = installation
        self.course = installation.release / "course"
        self.folder = folder
        self.pool = pool
        # The longest job goes first.
        if selected("grades"):
            self.grading = self.grade(selected("grades"))
        if selected("released"):
            self.releasing = self.release(selected("released"))
        self.lessons = {name: self.run(name) for name in selected("ran")}

    def start(self, *arguments):
        """Returns a function that waits until the command has succeeded."""
        # These kernels end too soon for the optimising compiler to pay.
        environment = {**os.environ, "KINDLING_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1"}
        job = self.pool.submit(self.installation.run, *arguments, cwd=self.folder, env=environment)

        def wait():
            done = job.result()
            assert done.returncode == 0, done.stdout + done.stderr

        return wait

    def run(self, name):
        lesson = shutil.copy(self.course / f"notebooks/{name}.ipynb", self.folder)
        return self.start("run", lesson, "--out", lesson)

    def release(self, names):
        """The first master is also released alone, to compare a whole file."""
        masters = {
            name: nbformat.read(self.course / f"solutions/{name}.ipynb", 4) for name in names
        }
        save(joined(masters), self.folder / "masters/course.ipynb")
        self.alone = names[0]
        shutil.copy(self.course / f"solutions/{self.alone}.ipynb", self.folder / "masters")
        return self.start("release", "masters", "--out", "released")

    def grade(self, names):
        masters = {name: read("solutions", name) for name in names}
        master = save(joined(masters), self.folder / "master/course.ipynb")
        for student in KINDS:
            work = {name: answered(masters[name], **sources(name, student)) for name in names}
            save(joined(work), self.folder / f"class/{student}.ipynb")
        return self.start("grade", "class", "--master", master, "--out", "grades", "--jobs", "1")


@pytest.fixture(scope="module")
def runs(request, installation, tmp_path_factory):
    def selected(fixture):
        tests = [test for test in request.session.items if test.module is request.module]
        return sorted({t.callspec.params["name"] for t in tests if fixture in t.fixturenames})

    with ThreadPoolExecutor(2) as pool:
        yield Runs(installation, tmp_path_factory.mktemp("course"), pool, selected)
        pool.shutdown(cancel_futures=True)


@pytest.fixture
def ran(runs, name):
    runs.lessons[name]()
    return nbformat.read(runs.folder / f"{name}.ipynb", 4)


@pytest.fixture
def released(runs, name):
    """The cells that the exercise has in the release of the whole course, and its hints."""
    runs.releasing()
    cells, hints = apart(nbformat.read(runs.folder / "released/course.ipynb", 4))
    ends = [i for i, cell in enumerate(cells) if cell.source.startswith("uncacheAll(); // The end")]
    end = next(i for i in ends if name in cells[i].source)
    start = max(i for i in [-1, *ends] if i < end) + 1
    own = [line.replace(f'"{name}-', '"') for line in hints if f'"{name}-' in line]
    return cells[start:end], own


@pytest.fixture
def grades(runs, name):
    """Gives, for one student, each question's share of its points and its feedback."""
    runs.grading()

    def of(student):
        row = next(r for r in rows(runs.folder / "grades/grades.csv") if r["student"] == student)
        assert row["status"] == "graded", rows(runs.folder / "grades/flags.csv")
        page = (runs.folder / f"grades/feedback/{student}.html").read_text(encoding="utf-8")
        feedback = dict(re.findall(r"<h2>(\S+) (.*?)</section>", page, flags=re.DOTALL))
        shares, remarks = {}, {}
        for question, tests in questions(read("solutions", name)).items():
            ids = [f"{name}-{test}" for test in tests]
            shares[question] = sum(float(row[each]) for each in ids) / sum(tests.values())
            remarks[question] = "".join(feedback[each] for each in ids)
        return shares, remarks

    return of


def errors(book):
    outputs = [cell.get("outputs", []) for cell in book.cells]
    return [[output.ename for output in each if output.output_type == "error"] for each in outputs]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_reads_well_unexecuted(name):
    lesson = read("notebooks", name)
    assert all(cell.execution_count for cell in lesson.cells if cell.cell_type == "code")
    assert not re.search(r"/tmp/|/home/|/Users/|token=", nbformat.writes(lesson))
    for cell in lesson.cells:
        pictures = cell.get("attachments", {})
        assert set(re.findall(r"attachment:([\w.-]+)", cell.source)) == set(pictures)
        # JupyterLab refuses to draw an attachment that is SVG.
        assert all(list(forms) == ["image/png"] for forms in pictures.values())


@pytest.mark.long
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_fails_only_where_it_means_to(name, ran):
    saved = read("notebooks", name)
    assert errors(ran) == errors(saved)
    assert [bool(c.get("outputs")) for c in ran.cells] == [
        bool(c.get("outputs")) for c in saved.cells
    ]


def test_links_between_notebooks_lead_somewhere():
    for file in [*CHECKOUT.glob("notebooks/*.ipynb"), *CHECKOUT.glob("exercises/*.ipynb")]:
        links = re.findall(r"]\(([\w./-]+\.ipynb)\)", file.read_text(encoding="utf-8"))
        assert links and [link for link in links if not (file.parent / link).exists()] == [], file


def test_every_exercise_has_a_master():
    assert sorted(path.stem for path in (CHECKOUT / "exercises").glob("*.ipynb")) == MASTERS


@pytest.mark.long
@pytest.mark.parametrize("name", MASTERS)
def test_a_master_earns_full_marks_and_releases_as_its_exercise(runs, name, released):
    """`release` fails unless the master earns full marks and the untouched exercise none."""
    exercise = runs.course / f"exercises/{name}.ipynb"
    cells, hints = apart(nbformat.read(exercise, 4))
    assert [content(c, f"{name}-") for c in released[0]] == [content(c, "") for c in cells]
    assert released[1] == hints
    if name == runs.alone:
        assert (runs.folder / "released" / exercise.name).read_bytes() == exercise.read_bytes()


@pytest.mark.parametrize("name", MASTERS)
def test_every_question_has_trial_answers_of_each_kind(name):
    asked = questions(read("solutions", name))
    assert asked and all(asked.values())
    assert set(answers(name)) == {(cell, kind) for cell in asked for kind in KINDS}


@pytest.mark.long
@pytest.mark.parametrize("name", MASTERS)
def test_other_correct_answers_earn_full_marks(name, grades):
    shares, remarks = grades("other")
    assert {question: remarks[question] for question in shares if shares[question] < 1} == {}


@pytest.mark.long
@pytest.mark.parametrize("name", MASTERS)
@pytest.mark.parametrize("kind", ["hard-coded", "mistake"])
def test_each_wrong_answer_loses_points(name, kind, grades):
    shares, remarks = grades(kind)
    assert [question for question in shares if shares[question] == 1] == []
    # An answer that does not even run would say nothing about the checks.
    assert [text for text in remarks.values() if re.search("Your cell|CompileError", text)] == []
