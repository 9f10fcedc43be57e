"""Checks an exercise each time that you save it, or a header that it includes. Ctrl-C stops."""

import argparse
import contextlib
import subprocess
import sys
import time
from pathlib import Path

from lenet_labs import answers, backends, catalogue, paths, progress, terminal
from lenet_labs.catalogue import Exercise
from lenet_labs.errors import SUCCESS
from lenet_labs.viewing import live

# Files are polled, because their events are lost between Windows and WSL.
POLL_SECONDS = 0.1

Stamp = list[tuple[Path, int, int]]  # of an exercise's file and of each header that it includes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", default="all", metavar="EXERCISE|LAB", help="default: every exercise"
    )
    parser.add_argument("--seed", type=int, help="the seed of the random inputs")
    parser.add_argument("--view", action="store_true", help="also keep the page of `view` current")
    backends.add_argument(parser)


def stamp(exercise: Exercise) -> Stamp:
    try:
        parts = answers.on_disk(exercise, exercise.path)
        return [(p.path, p.path.stat().st_mtime_ns, p.path.stat().st_size) for p in parts]
    except FileNotFoundError:  # some editors save by removing the file, then writing it
        return []


def wait_for_save(known: dict[Exercise, Stamp]) -> Exercise:
    """Returns an exercise whose answer differs from its `known` stamp, and has stopped changing."""
    earlier = dict(known)
    while True:
        time.sleep(POLL_SECONDS / 2 if earlier != known else POLL_SECONDS)
        for exercise, then in earlier.items():
            earlier[exercise] = now = stamp(exercise)
            if now and now == then != known[exercise]:
                known[exercise] = now
                return exercise


def check(exercise: Exercise, args: argparse.Namespace) -> None:
    if terminal.is_interactive(sys.stdout):
        print("\033[2J\033[H", end="", flush=True)
    lab("check", exercise, args, "--backend", args.backend)


def view(exercise: Exercise, args: argparse.Namespace, page: Path, is_open: bool) -> bool:
    """Returns whether the page is open now. Once it is, it reloads itself."""
    page.parent.mkdir(parents=True, exist_ok=True)
    options = ["--live", "--output", str(page), *["--no-open"] * is_open]
    return lab("view", exercise, args, *options) == SUCCESS or is_open


def lab(command: str, exercise: Exercise, args: argparse.Namespace, *options: str) -> int:
    seed = [] if args.seed is None else ["--seed", str(args.seed)]
    return subprocess.call([sys.executable, sys.argv[0], command, exercise.name, *options, *seed])


def run(args: argparse.Namespace) -> int:
    watched = catalogue.select(args.name)
    known = {exercise: stamp(exercise) for exercise in watched}
    statuses = progress.statuses()
    exercise = next((each for each in watched if statuses[each.name] != "pass"), watched[0])
    page, is_open = paths.output_dir() / "view" / "watch.html", False
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            check(exercise, args)
            if args.view:
                is_open = view(exercise, args, page, is_open)
            terminal.note("\nWaiting for a save. Ctrl-C stops.")
            exercise = wait_for_save(known)
    if args.view:
        live.news_file(page).unlink(missing_ok=True)  # which tells the page to stop asking
    return SUCCESS
