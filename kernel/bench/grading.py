"""Times `kindling grade` beside nbgrader on a PySpark twin of the UDF exercise.

Both grade the same class, in which five students in six each leave a question undone, and
they must give the same scores. Run it with the Python that run.sh makes.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

HERE = Path(__file__).parent
MASTER = HERE.parents[1] / "solutions/04-udfs.ipynb"
TWIN_CELL = re.compile(r"^# %% (\w+)\n", re.MULTILINE)


def twin() -> NotebookNode:
    """The master's graded cells, with the Python of the same ids after a cell that starts Spark."""
    parts = TWIN_CELL.split((HERE / "grading_twin.txt").read_text())
    sources = dict(zip(parts[1::2], parts[2::2]))
    cells = [nbformat.v4.new_code_cell(parts[0])]
    for cell in nbformat.read(MASTER, 4).cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if name in sources:
            cells.append(nbformat.from_dict({**cell, "source": sources[name]}))
    spec = {"name": "python3", "language": "python", "display_name": "Python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": spec})


def hand_in(master: NotebookNode, released: Path, folder: Path, students: int) -> None:
    answers = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in master.cells
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution")
    }
    for student in range(students):
        work = nbformat.read(released, 4)
        undone = [*answers, None][student % (len(answers) + 1)]
        for cell in work.cells:
            name = cell.metadata.get("nbgrader", {}).get("grade_id")
            if name in answers and name != undone:
                cell.source = answers[name]
        target = folder / f"s{student:02}/hw/{released.name}"
        target.parent.mkdir(parents=True)
        nbformat.write(work, target)


def timed(folder: Path, *command: object) -> float:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def with_kindling(folder: Path, students: int) -> tuple[float, list[float]]:
    command = Path.home() / ".local/bin/kindling"
    timed(folder, command, "release", MASTER, "--out", "out")
    hand_in(nbformat.read(MASTER, 4), folder / "out" / MASTER.name, folder / "in", students)
    seconds = timed(folder, command, "grade", "in", "--master", MASTER, "--out", "results")
    with open(folder / "results/grades.csv") as file:
        return seconds, [float(row["score"]) for row in csv.DictReader(file)]


def with_nbgrader(folder: Path, students: int) -> tuple[float, list[float]]:
    (folder / "source/hw").mkdir(parents=True)
    nbformat.write(twin(), folder / "source/hw/twin.ipynb")
    timed(folder, "nbgrader", "generate_assignment", "hw")
    hand_in(twin(), folder / "release/hw/twin.ipynb", folder / "submitted", students)
    seconds = timed(folder, "nbgrader", "autograde", "hw", "--ExecutePreprocessor.timeout=300")
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        return seconds, [book.find_submission("hw", f"s{n:02}").score for n in range(students)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    students = parser.parse_args().students
    with tempfile.TemporaryDirectory() as folder:
        ours, our_scores = with_kindling(Path(folder), students)
        theirs, their_scores = with_nbgrader(Path(folder), students)
    if our_scores != their_scores:
        sys.exit(f"Kindling gave {our_scores} and nbgrader {their_scores}")
    print(f"| grade {students} | {ours:.0f} s | {theirs:.0f} s | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
