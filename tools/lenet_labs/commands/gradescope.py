"""Writes an autograder to upload to Gradescope. It holds no solution, and marks as `grade` does."""

import argparse
import json
from pathlib import Path

from lenet_labs import files, paths, private, terminal
from lenet_labs.errors import SUCCESS
from lenet_labs.grading import scheme
from lenet_labs.workspace import contents, writing

SCRIPTS = Path(scheme.__file__).parent / "autograder"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip")
    scheme.add_arguments(parser)


def autograder_files(marking: scheme.Scheme) -> dict[str, bytes]:
    """The two scripts, the options of `grade`, and a workspace to grade with."""
    course = contents.generate()
    course[paths.WORKSPACE_MARKER] = json.dumps(writing.marker_for(course).as_json()).encode()
    return {
        **{script.name: script.read_bytes() for script in sorted(SCRIPTS.iterdir())},
        "options.txt": "".join(f"{option}\n" for option in marking.as_options()).encode(),
        **{f"course/{name}": content for name, content in course.items()},
    }


def run(args: argparse.Namespace) -> int:
    marking = scheme.from_arguments(args)
    private.try_out()
    files.write_atomically(args.output, contents.zipped(autograder_files(marking)))
    count = terminal.plural(len(marking.points), "exercise")
    print(f"Wrote {paths.display(args.output)}: {count}, {marking.total:g} points.")
    return SUCCESS
