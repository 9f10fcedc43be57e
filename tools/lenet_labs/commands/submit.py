"""Packs your exercises with your own headers, and your report with its pictures, to hand in.

The report is REPORT.md. A README that you wrote, a PDF or another document is packed too.
"""

import argparse
import os
import zipfile
from collections import Counter
from pathlib import Path, PurePosixPath

from lenet_labs import answers, catalogue, files, paths, progress, terminal
from lenet_labs.errors import SUCCESS, UserError
from lenet_labs.grading import tree
from lenet_labs.workspace import marker, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("submission.zip"),
        metavar="FILE.zip",
        help="default: submission.zip",
    )
    parser.add_argument(
        "--with-course",
        action="store_true",
        help="add the rest of the workspace, so that notebooks/run_on_gpu.ipynb needs nothing else",
    )


def own_reports(from_course: dict[str, str]) -> list[Path]:
    """The files that the student wrote, and that the grader would take for a report."""
    found = []
    for folder, inside, names in os.walk(paths.HOME):
        inside[:] = [name for name in inside if not tree.is_clutter(tree.Folder(name, list))]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    return [
        path
        for path in sorted(found)
        if (
            report.is_text(name := PurePosixPath(path.relative_to(paths.HOME)))
            or report.is_document(name)
        )
        and path.is_file()
        and marker.digest(path.read_bytes()) != from_course.get(str(name))
    ]


def files_to_pack(reports: list[Path], extra: list[str]) -> list[Path]:
    wanted = [exercise.path for exercise in catalogue.exercises()]
    wanted += [paths.HOME / report.NAME, *reports]
    for path in reports:
        if report.is_text(PurePosixPath(path.name)):
            wanted += [path.parent / name for name in report.pictures(files.read_text(path))]
    for exercise in catalogue.exercises():
        if exercise.path.is_file():
            wanted += [part.path for part in answers.on_disk(exercise, exercise.path)]
    wanted = list(dict.fromkeys(wanted + [paths.HOME / name for name in extra]))
    for path in wanted:
        if not path.is_file():
            terminal.note(f"{paths.display(path)} is missing, and is left out.")
    return [path for path in wanted if path.is_file()]


def run(args: argparse.Namespace) -> int:
    from_course = marker.of_this_workspace("submit").digests
    if args.output.suffix.lower() != ".zip":
        raise UserError(f"{args.output}: the name must end in .zip")
    reports = own_reports(from_course)
    packed = files_to_pack(
        reports, [*from_course, paths.WORKSPACE_MARKER] if args.with_course else []
    )
    with (
        files.replacing(args.output) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for path in packed:
            archive.write(path, path.relative_to(paths.HOME))
    if not reports and (paths.HOME / report.NAME).is_file():
        terminal.note(f"{report.NAME} has none of your answers yet.")
    for header in (lab.header.as_posix() for lab in catalogue.labs()):
        if marker.digest(files.read_text(paths.HOME / header).encode()) != from_course.get(header):
            terminal.note(
                f"You changed {header}, and the grader uses the course's own. "
                "Move what you added into a new header beside it."
            )
    counts = Counter(progress.statuses().values())
    print(f"Wrote {paths.display(args.output)}, with {terminal.plural(len(packed), 'file')}.")
    print("At their last check: " + ", ".join(f"{n} {status}" for status, n in counts.items()))
    return SUCCESS
