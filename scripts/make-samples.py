#!/usr/bin/env python3
"""Writes the sample submissions in samples/, or in the folder given, from exercise 04 and its master."""

import json
import re
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
EXERCISE = "04-udfs.ipynb"
NOT_WRITTEN_BY_STUDENTS = re.compile(r"\s*// (HINT:|(BEGIN|END) SOLUTION)")
WITHOUT_NULL_CHECKS = {
    "squared": ['Udf<Long> squared = udf("long", (Long s) -> s * s);'],
    "adults": [
        'Udf<List<Integer>> filterAdults = udf("array<integer>",\n',
        "    (List<Integer> ages) -> ages.stream().filter(age -> age >= 18).toList());",
    ],
}


def read(folder: str) -> dict:
    return json.loads((CHECKOUT / folder / EXERCISE).read_text(encoding="utf-8"))


def answer_cells(notebook: dict) -> dict[str, dict]:
    roles = [(cell["metadata"].get("nbgrader", {}), cell) for cell in notebook["cells"]]
    return {role["grade_id"]: cell for role, cell in roles if role.get("solution")}


def main(folder: Path) -> None:
    right = {
        name: [line for line in cell["source"] if not NOT_WRITTEN_BY_STUDENTS.match(line)]
        for name, cell in answer_cells(read("solutions")).items()
    }
    students = {
        "all-correct": right,
        "forgot-nulls": {**right, **WITHOUT_NULL_CHECKS},
        "half-done": dict(list(right.items())[: (len(right) + 1) // 2]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for student, answers in students.items():
        notebook = read("exercises")
        for name, lines in answers.items():
            answer_cells(notebook)[name]["source"] = lines
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        (folder / f"{student}.ipynb").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else CHECKOUT / "samples")
