"""The installed lessons and exercises."""

import csv
import shutil

import nbformat
import pytest
from harness import CHECKOUT

LESSONS = sorted(path.name for path in (CHECKOUT / "notebooks").glob("*.ipynb"))
MASTERS = sorted(path.name for path in (CHECKOUT / "solutions").glob("*.ipynb"))


def errors(notebook):
    outputs = [cell.get("outputs", []) for cell in notebook.cells]
    return [[output.ename for output in each if output.output_type == "error"] for each in outputs]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_fails_only_where_it_means_to(installation, tmp_path, name):
    lesson = installation.release / "course/notebooks" / name
    done = installation.run("run", shutil.copy(lesson, tmp_path), "--out", tmp_path / "ran.ipynb")
    assert done.returncode == 0, done.stdout + done.stderr
    saved, ran = (nbformat.read(path, 4) for path in (lesson, tmp_path / "ran.ipynb"))
    assert errors(ran) == errors(saved)
    assert [bool(c.get("outputs")) for c in ran.cells] == [
        bool(c.get("outputs")) for c in saved.cells
    ]
    assert not any(text in lesson.read_text() for text in ("/tmp/", "/home/", "token="))


def test_the_exercises_are_what_release_makes_of_the_solutions(installation, tmp_path):
    course = installation.release / "course"
    done = installation.run("release", course / "solutions", "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    made = {path.name: path.read_text() for path in tmp_path.glob("*.ipynb")}
    assert sorted(made) == MASTERS
    assert made == {path.name: path.read_text() for path in (course / "exercises").glob("*.ipynb")}


@pytest.mark.parametrize("name", MASTERS)
def test_a_master_earns_full_marks_and_its_exercise_none(installation, tmp_path, name):
    course = installation.release / "course"
    (tmp_path / "in").mkdir()
    for folder in "solutions", "exercises":
        shutil.copy(course / folder / name, tmp_path / "in" / f"{folder}.ipynb")
    master = course / "solutions" / name
    done = installation.run("grade", tmp_path / "in", "--master", master, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stdout + done.stderr
    with open(tmp_path / "out/grades.csv", encoding="utf-8-sig") as sheet:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(sheet)}
    cells = nbformat.read(master, 4).cells
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
    assert points > 0 and scores == {"solutions": points, "exercises": 0}
