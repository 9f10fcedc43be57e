"""Marks one student within Gradescope's time and memory, and writes its results.json."""

import multiprocessing
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import files, terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import roster, submission
from lenet_labs.grading.examiner import OUT_OF_TIME
from lenet_labs.grading.marking import Grader, Mark, Marked
from lenet_labs.grading.scheme import Scheme
from lenet_labs.grading.watchdog import DeadlineError, LimitError, Watchdog, own_bytes

SECONDS = 555  # of Gradescope's 600
READING_SHARE = 0.1  # of that time
READING_BYTES = 160 << 20  # with our own 50 MB and a check's 512, this fits in Gradescope's 768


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


def _results(score: float, notes: list[str], marks: list[Mark]) -> dict[str, object]:
    return {
        "score": score,
        "output": "\n".join(notes),
        "output_format": "text",  # so that nothing a student wrote is taken for HTML
        "test_output_format": "text",
        "tests": [_test(mark) for mark in marks],
    }


def results(student: Marked) -> dict[str, object]:
    notes = [*student.submission.notes]
    if names := ", ".join(mark.exercise.name for mark in student.unchecked):
        notes.append(f"These could not be checked, and have no points yet: {names}.")
    return _results(student.total, notes, student.marks)


def _try_reading(student: roster.Student, scheme: Scheme, seconds: float) -> None:
    """Reads the upload in a process that can be stopped, so that a huge one cannot stop ours."""
    reader = multiprocessing.get_context("fork").Process(
        target=submission.collect, args=(student.uploads, scheme.exercises)
    )
    reader.start()
    with (
        TemporaryDirectory() as scratch,
        Watchdog(Path(scratch), time.monotonic() + seconds, own_bytes() + READING_BYTES),
    ):
        reader.join()


def grade(
    upload: Path,
    output: Path,
    scheme: Scheme,
    *,
    jobs: int,
    sandboxed: bool,
    seconds: float = SECONDS,
) -> None:
    """If the grader fails on an answer, it writes the results and then raises UserError."""
    deadline = time.monotonic() + seconds
    files.check_output(output)
    student = roster.one_student(upload)
    try:
        _try_reading(student, scheme, READING_SHARE * seconds)
    except (LimitError, DeadlineError) as error:
        note = (
            f"Your upload is too large to read ({error}), so nothing was checked. "
            "Send only the zip that ./lab submit writes."
        )
        files.write_json(output, _results(0, [note], []))
        return
    with TemporaryDirectory() as cache:
        grader = Grader(scheme, Path(cache), jobs=jobs, sandboxed=sandboxed, deadline=deadline)
        (marked,) = grader.mark([student])
    files.write_json(output, results(marked))
    if failed := [mark for mark in marked.unchecked if mark.feedback is not OUT_OF_TIME]:
        lines = [f"the grader failed on {terminal.plural(len(failed), 'answer')}."]
        lines += [f"{mark.exercise.name}: {mark.feedback.text}" for mark in failed]
        raise UserError("\n  ".join(map(terminal.printable, lines)))
