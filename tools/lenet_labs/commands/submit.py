"""Packs your exercises with your own headers, and REPORT.md with its pictures, to hand in."""

import argparse
import zipfile
from collections import Counter
from pathlib import Path

from lenet_labs import answers, catalogue, files, paths, progress, terminal
from lenet_labs.errors import SUCCESS, UserError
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


def files_to_pack(extra: list[str]) -> list[Path]:
    wanted = [*(exercise.path for exercise in catalogue.exercises()), paths.HOME / report.NAME]
    if wanted[-1].is_file():
        wanted += [paths.HOME / name for name in report.pictures(files.read_text(wanted[-1]))]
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
    packed = files_to_pack([*from_course, paths.WORKSPACE_MARKER] if args.with_course else [])
    with (
        files.replacing(args.output) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for path in packed:
            archive.write(path, path.relative_to(paths.HOME))
    written = paths.HOME / report.NAME
    if written.is_file() and marker.digest(written.read_bytes()) == from_course.get(report.NAME):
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
