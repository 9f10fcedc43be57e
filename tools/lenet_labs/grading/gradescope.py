"""One student's marks as Gradescope's results.json."""

from lenet_labs.grading.marking import Mark, Marked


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
