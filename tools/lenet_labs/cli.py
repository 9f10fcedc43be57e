"""Finds the command, sets up what it needs and runs it. Only that one command is imported."""

import argparse
import importlib
import os
import signal
import sys
from pathlib import Path

from lenet_labs import VERSION, installs, paths, prerequisites, terminal
from lenet_labs.errors import BAD_CALL, SUCCESS, UserError

GROUPS = {
    "Getting started": {
        "demo": "run labs 1 to 3, train LeNet-5 and save plots",
        "start": "write a student's workspace, without solutions",
        "doctor": "say what was found: compiler, nvcc, GPU, data, sandbox",
        "data": "download MNIST and verify it",
    },
    "Doing the labs": {
        "list": "show the exercises and your progress",
        "check": "check an exercise or a lab, and say what is wrong",
        "watch": "check at each save",
        "view": "show what each thread reads and writes, on a page to explore",
        "debug": "open gdb in the thread that goes wrong",
        "hint": "give one more hint",
        "reset": "restore an exercise's stub, keeping a copy",
        "submit": "pack the exercises and the report into a zip",
    },
    "Running": {
        "run": "run a lab (matrix, conv, lenet, fast) or any FILE.cu",
        "build": "build the kit, or a lab's program",
        "plot": "draw a tensor dump, a metrics file or a benchmark",
        "import": "convert Keras or NumPy weights",
        "predict": "classify your own pictures",
        "calibrate": "measure this GPU, to estimate times for it",
        "bench": "time our kernels beside their peers",
    },
    "Teaching and developing": {
        "grade": "grade a class",
        "review": "run the free-form programs of a class, and show what they do",
        "gradescope": "write an autograder for Gradescope",
        "handouts": "build the handouts as printable HTML",
        "test": "run the project's own tests",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]
NOT_IN_A_WORKSPACE = ("start", "bench", "review", "gradescope")
ABOUT_A_WORKSPACE = (*GROUPS["Doing the labs"], "build", "run")
WITH_PRIVATE_LABS = ("start", "list", "check", "view", "debug", "hint", "grade", "gradescope")


def module_name(command: str) -> str:
    return "lenet_labs.commands." + ("import_" if command == "import" else command)


def is_offered(command: str) -> bool:
    if command == "test":
        return paths.has_solutions()
    if command == "autograde":  # only the autograder's scripts call it
        return paths.in_workspace()
    return command in COMMANDS and not (paths.in_workspace() and command in NOT_IN_A_WORKSPACE)


def is_listed(command: str) -> bool:
    """A workspace can grade, though its student has no use for that."""
    return is_offered(command) and not (paths.in_workspace() and command == "grade")


def overview() -> str:
    lab = paths.command_name()
    lines = [f"usage: {lab} COMMAND [ARGUMENTS]", "", "LeNet Labs: learn CUDA, GPU or no GPU."]
    for title, group in GROUPS.items():
        rows = [f"  {name:<12}{summary}" for name, summary in group.items() if is_listed(name)]
        if rows:
            lines += ["", terminal.paint(title, "bold"), *rows]
    return "\n".join([*lines, "", f"{lab} COMMAND --help gives a command's options."])


def unknown_command(command: str) -> UserError:
    import difflib

    if command in COMMANDS:
        return UserError(f"`{command}` belongs to the course's own copy, and this one lacks it")
    close = difflib.get_close_matches(command, list(filter(is_listed, COMMANDS)), n=1)
    advice = f"Did you mean `{close[0]}`?" if close else f"See {paths.command_name()} --help."
    return UserError(f"there is no command `{command}`. {advice}")


def hand_over_to_workspace(arguments: list[str]) -> None:
    """Inside a workspace of the user's own, `lenet-labs` is that workspace's ./lab."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        marker = folder / paths.WORKSPACE_MARKER
        if marker.exists() and marker.stat().st_uid == os.getuid():
            os.execvp("sh", ["sh", str(folder / "lab"), *arguments])


def add_exercises_option(parser: argparse.ArgumentParser) -> None:
    summary = "add the private exercises in FOLDER (repeatable); see docs/exercises.md"
    parser.add_argument(
        "--exercises",
        action="append",
        type=Path,
        metavar="FOLDER",
        help=argparse.SUPPRESS if paths.in_workspace() else summary,
    )


def run_command(command: str, arguments: list[str]) -> int:
    if paths.is_installed() and command in ABOUT_A_WORKSPACE:
        hand_over_to_workspace([command, *arguments])
    if not is_offered(command):
        raise unknown_command(command)
    prerequisites.prepare_for(command)
    module = importlib.import_module(module_name(command))
    parser = argparse.ArgumentParser(
        prog=f"{paths.command_name()} {command}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    if command in WITH_PRIVATE_LABS:
        add_exercises_option(parser)
    # A command that passes arguments on to another program parses them itself.
    parse = getattr(module, "parse_arguments", argparse.ArgumentParser.parse_args)
    args = parse(parser, arguments)
    if folders := getattr(args, "exercises", None):
        from lenet_labs import private

        private.add(folders)
    status: int = module.run(args)
    sys.stdout.flush()
    return status


def dispatch(arguments: list[str]) -> int:
    match arguments:
        case [] | ["-h" | "--help" | "help"]:
            print(overview())
        case ["--version"]:
            print(f"LeNet Labs {VERSION}")
        case ["help" | "-h" | "--help", command, *_]:
            return run_command(command, ["--help"])
        case ["--backend", backend, *rest]:
            os.environ["LENET_BACKEND"] = backend
            return dispatch(rest)
        case [command, *rest]:
            return run_command(command, rest)
    return SUCCESS


def main(arguments: list[str] | None = None) -> int:
    try:
        if paths.is_installed():
            installs.remember_this_one()
        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except UserError as error:
        terminal.note(f"lab: {error}")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        terminal.note(f"lab: {where}{error.strerror or error}")
    except KeyboardInterrupt:
        terminal.note("")
        return 128 + signal.SIGINT
    return BAD_CALL
