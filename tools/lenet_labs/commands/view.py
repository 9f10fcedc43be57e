"""Writes a page that shows what each thread read and wrote, and opens it in your browser.

An exercise is shown on its failing case, or on a small one. A program's arguments go after `--`.
"""

import argparse
import contextlib
import time
from pathlib import Path

from lenet_labs import answers, catalogue, files, paths, standalone, subject, terminal
from lenet_labs.errors import SUCCESS, WORK_IS_WRONG, UserError
from lenet_labs.subject import DoesNotBuildError, Subject
from lenet_labs.viewing import browser, content, document, live, recording
from lenet_labs.viewing.sources import Sources

SOURCE_SUFFIXES = (".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp")

parse_arguments = subject.parse_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="PAGE.html", help="default: build/view/NAME.html")
    add("--no-open", action="store_true", help="only write the page")
    add("--live", action="store_true", help=argparse.SUPPRESS)  # for `watch --view`
    add = parser.add_argument_group("for a run that is too large to record whole").add_argument
    add(
        "--block",
        type=standalone.coordinates,
        action="append",
        default=[],
        metavar="X,Y,Z",
        help="record this block; it can be given several times",
    )
    add("--launch", type=int, metavar="N", help="of this launch only, counted from 1")
    subject.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output:
        files.check_output(args.output)
        _protect(args.output, [*map(Path, args.targets), *filter(None, [args.file])])
    try:
        with contextlib.ExitStack() as stack:
            page = _write(args, stack)
    except DoesNotBuildError as error:
        if args.live:  # the check has just said why
            live.announce(args.output, None)
        else:
            terminal.note(str(error))
        return WORK_IS_WRONG
    print(paths.display(page))
    if not (args.no_open or browser.show(page)):
        terminal.note("Open that file in a browser. It needs no other, so it can be copied.")
    return SUCCESS


def _build(args: argparse.Namespace, stack: contextlib.ExitStack) -> Subject:
    """--steps rewrites each statement. Code that it cannot rewrite still has accesses to show."""
    try:
        return stack.enter_context(subject.built(args, "profiled", ["--steps"]))
    except DoesNotBuildError:
        return stack.enter_context(subject.built(args, "profiled"))


def _write(args: argparse.Namespace, stack: contextlib.ExitStack) -> Path:
    shown = _build(args, stack)
    choice = recording.Choice(args.block, args.launch)
    recorded = recording.record(
        shown, choice, lambda: stack.enter_context(subject.built(args, "checked"))
    )
    sources = _sources(shown, args)
    described = content.describe(shown, recorded, sources, choice.within(recorded.trace))

    page: Path = args.output or paths.output_dir() / "view" / f"{Path(shown.name).stem}.html"
    page.parent.mkdir(parents=True, exist_ok=True)
    _protect(page, sources.paths)
    version = str(time.time_ns())
    news = {"file": live.news_file(page).name, "version": version} if args.live else None
    files.write_atomically(page, document.render(described, recorded.trace, news))
    if args.live:
        live.announce(page, version)
    return page


def _sources(shown: Subject, args: argparse.Namespace) -> Sources:
    if shown.verdict is None:
        return Sources(map(Path, args.targets), may_grow=True)
    answer = answers.on_disk(catalogue.find_exercise(shown.name), shown.verdict.file)
    return Sources((part.path for part in answer), may_grow=False)


def _protect(page: Path, sources: list[Path]) -> None:
    target = page.resolve()
    if target.suffix in SOURCE_SUFFIXES or any(target == path.resolve() for path in sources):
        raise UserError(
            f"{page}: that is a source file's name; give the page one such as page.html"
        )
