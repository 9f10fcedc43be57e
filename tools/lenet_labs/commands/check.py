"""Checks an exercise, a lab or `all`, and says what is wrong. By default, the next unfinished one.

A check runs on the simulator and then, where there is a GPU, on that too.
"""

import argparse
import dataclasses
import tempfile
from pathlib import Path

from lenet_labs import backends, catalogue, checking, cores, files, paths, progress, terminal
from lenet_labs.catalogue import Exercise
from lenet_labs.checking import Verdict, report, wishes
from lenet_labs.errors import SUCCESS, WORK_IS_WRONG, UserError
from lenet_labs.workspace import editor

FORMAT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="EXERCISE|LAB")
    add("--json", type=Path, metavar="FILE", help="also write the verdicts here")
    add("--printed", action="store_true", help="show all that your code printed, in one case")
    wishes.add_arguments(parser.add_argument_group("what is tried"))
    backends.add_argument(parser)


def choose(names: list[str]) -> list[Exercise]:
    if names:
        return list(dict.fromkeys(each for name in names for each in catalogue.select(name)))
    if not paths.in_workspace() and catalogue.private_labs():
        return [exercise for lab in catalogue.private_labs() for exercise in lab.exercises]
    # The course's own copy holds solutions, so nothing there is waiting to be done.
    unfinished = progress.next_unfinished() if paths.in_workspace() else None
    return [unfinished] if unfinished else catalogue.exercises()


def validate(args: argparse.Namespace, exercises: list[Exercise]) -> None:
    if (args.file or args.size or args.input) and len(exercises) != 1:
        raise UserError("--file, --size and --input need the name of one exercise")
    if args.json:
        if args.json.suffix == ".cu":
            raise UserError(f"{args.json}: --json would overwrite a source file")
        files.check_output(args.json)


def what_next(verdicts: list[Verdict]) -> str:
    lab = paths.command_name()
    unfinished = next((verdict for verdict in verdicts if verdict.status != "pass"), None)
    if unfinished is None:
        following = progress.next_unfinished() if paths.in_workspace() else None
        return (
            f"Next: {following.name}, {following.title.lower()}: {lab} check" if following else ""
        )
    name = unfinished.name
    if unfinished.status == "todo":
        exercise = catalogue.find_exercise(name)
        return (
            f"Next: fill in the TODOs of {paths.display(unfinished.file)} and delete LAB_TODO().\n"
            f"Read: {catalogue.lab_of(exercise).handout}    Stuck: {lab} hint {name}"
        )
    again = f"Next: {lab} hint {name}    Again: {lab} check {name} --seed {unfinished.seed}"
    if unfinished.status == "build-error":
        return again
    return f"Look inside: {lab} view {name}    Step through it: {lab} debug {name}\n{again}"


def recorded(exercise: Exercise, verdict: Verdict) -> Verdict:
    """Notes the verdict, and adds to it how fast the previous version was."""
    progress.record(exercise, verdict.status)
    if not (verdict.speed and verdict.speed.estimated_ms):
        return verdict
    previous = progress.record_time(exercise, verdict.speed.case, verdict.speed.estimated_ms)
    speed = dataclasses.replace(verdict.speed, previous_ms=previous)
    return dataclasses.replace(verdict, speed=speed)


def run(args: argparse.Namespace) -> int:
    exercises = choose(args.names)
    asked = dataclasses.replace(wishes.from_arguments(args), all_printed=args.printed)
    validate(args, exercises)
    labs = dict.fromkeys(map(catalogue.lab_of, exercises))
    cores_each = max(1, cores.count() // len(exercises))
    toolchain = checking.prepare(labs, args.backend, cores_each, timed=True)
    if paths.in_workspace():
        editor.write_compile_commands(paths.HOME)  # it may have been moved, or cloned
    elif not args.file:
        terminal.note("This is the course's own copy. `start DIR` makes a workspace for a student.")

    def check(exercise: Exercise) -> Verdict:
        with tempfile.TemporaryDirectory(prefix="lenet-check-") as scratch:
            source = args.file or exercise.path
            return checking.check_exercise(
                toolchain, exercise, source, args.seed, Path(scratch), wishes=asked
            )

    verdicts = []
    for exercise, verdict in zip(exercises, cores.share(check, exercises), strict=True):
        if not (args.file or asked.choose_a_case):
            verdict = recorded(exercise, verdict)
        text = report.render(verdict, colour=True, wishes=asked)
        print(text, end="\n\n" if "\n" in text else "\n", flush=True)
        verdicts.append(verdict)

    passed = sum(verdict.status == "pass" for verdict in verdicts)
    if len(verdicts) > 1:
        print(f"{passed} of {len(verdicts)} exercises pass.")
    if asked.choose_a_case:
        print(
            "That was your case alone. Without --size and --input, the check tries all of its own."
        )
    elif advice := what_next(verdicts):
        print(advice)
    if args.json:
        files.write_json(
            args.json, {"format": FORMAT, "exercises": [each.to_json() for each in verdicts]}
        )
    return SUCCESS if passed == len(verdicts) else WORK_IS_WRONG
