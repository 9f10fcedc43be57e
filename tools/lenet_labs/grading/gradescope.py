"""One student's marks as Gradescope's results.json."""

from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import files, terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import roster
from lenet_labs.grading.marking import Grader, Mark, Marked
from lenet_labs.grading.scheme import Scheme


def _test(mark: Mark) -> dict[str, object]:
    checked = f"From {mark.source.path}\n\n" if mark.source else ""
    return {
        "name": mark.exercise.name,
        "score": mark.points,
        "max_score": mark.out_of,
        "status": "passed" if mark.status == "pass" else "failed",
        "output": checked + mark.feedback.text,
        "visibility": "visible",
    }


def results(student: Marked) -> dict[str, object]:
    return {
        "score": student.total,
        "output": "\n".join(student.submission.notes),
        "output_format": "text",  # so that nothing a student wrote is taken for HTML
        "test_output_format": "text",
        "tests": [_test(mark) for mark in student.marks],
    }


def grade(upload: Path, output: Path, scheme: Scheme, *, jobs: int, sandboxed: bool) -> None:
    files.check_output(output)
    with TemporaryDirectory() as cache:
        grader = Grader(scheme, Path(cache), jobs=jobs, sandboxed=sandboxed)
        (student,) = grader.mark([roster.one_student(upload)])
    if troubles := [f"{mark.exercise.name}: {mark.feedback.text}" for mark in student.unchecked]:
        lines = ["the grader failed, so no results were written.", *troubles]
        raise UserError("\n  ".join(map(terminal.printable, lines)))
    files.write_json(output, results(student))
