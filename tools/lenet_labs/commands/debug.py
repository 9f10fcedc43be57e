"""Opens gdb in the thread that goes wrong: at the first error, or where a wrong cell is written.

In gdb, `cuda thread (3,1,0)` goes to another thread, and `help cuda` lists the other commands.
"""

import argparse
import os
from pathlib import Path

from lenet_labs import catalogue, standalone, subject, terminal
from lenet_labs.debugging import launcher
from lenet_labs.debugging.plan import HOST, ORIGIN, Goal, Launch, Plan, Thread, find_launch
from lenet_labs.debugging.survey import Survey
from lenet_labs.errors import WORK_IS_WRONG, UserError

# The second makes threadIdx and its like known to gdb even where the code does not use them.
FLAGS = ["-g", "-fno-eliminate-unused-debug-symbols"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subject.add_arguments(parser)
    add = parser.add_argument_group("to start at the first line of another thread").add_argument
    for name in ("--block", "--thread"):
        add(name, type=standalone.coordinates, metavar="X,Y,Z", help="default: the first")
    add("--kernel", type=int, metavar="N", help="a launch, as `info cuda kernels` numbers them")
    add = parser.add_argument
    add("--stdin", type=Path, metavar="FILE", help="what the program reads (default: nothing)")
    # VS Code ends the command line with the gdb that it would have started.
    add("--mi", nargs="?", const="gdb", metavar="IGNORED", help="speak gdb/MI, for an editor")


parse_arguments = subject.parse_arguments


def chosen_thread(
    args: argparse.Namespace, launches: dict[int, Launch], goal: Goal
) -> Thread | None:
    if not (args.block or args.thread or args.kernel is not None):
        return None
    faulty = None if goal.thread == HOST else goal.thread.launch
    launch = find_launch(launches, faulty if args.kernel is None else args.kernel)
    return launch.thread_at(args.block or ORIGIN, args.thread or ORIGIN)


def debug(args: argparse.Namespace, built: subject.Subject) -> int:
    stdin = args.stdin or Path(os.devnull)
    survey = Survey(built, stdin)
    goal = survey.goal()
    module, first_function = built.command[0], "main"
    if verdict := built.verdict:
        module = built.command[1]
        first_function = catalogue.find_exercise(verdict.name).functions[0].name
    plan = Plan(
        goal=goal,
        chosen=chosen_thread(args, survey.launches, goal),
        launches=survey.launches,
        module=module,
        first_function=first_function,
        outputs=[str(path) for path in (built.printed, launcher.output_file(built)) if path],
        for_editor=args.mi is not None,
    )
    if verdict:
        terminal.note(f"{verdict.name}: {verdict.case}, seed {verdict.seed}")
    return launcher.run(built, plan, stdin)


def run(args: argparse.Namespace) -> int:
    if args.stdin and not args.stdin.is_file():
        raise UserError(f"{args.stdin}: no such file")
    if obstacle := launcher.obstacle():
        raise UserError(obstacle)
    try:
        with subject.built(args, "checked", FLAGS) as built:
            return debug(args, built)
    except subject.DoesNotBuildError as error:
        terminal.note(str(error))
        return WORK_IS_WRONG
