"""Runs any CUDA program, unchanged, on the CPU simulator, and reports its faults.

The program's own arguments go after `--`. The status is 1 if it has an error or does not compile.
"""

import argparse
import codecs
import math
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from lenet_labs import backends, compiler_output, files, gpu, kit, terminal
from lenet_labs.errors import BAD_CALL, SUCCESS, WORK_IS_WRONG, UserError
from lenet_labs.estimating import cards, measuring
from lenet_labs.estimating import report as estimates_report

FORMAT = 1
# Seconds of processor time: in all, and without progress in a kernel and on the host.
TIME_LIMITS = {"SIM_TIME_LIMIT": 300, "SIM_THREAD_TIME_LIMIT": 10, "SIM_HOST_TIME_LIMIT": 30}
HOST_STACK_BYTES = 32 << 20  # room for a few 1000 x 1000 matrices as local arrays
SIMCC_DOES_NOT_BUILD = 1
SIMCC_UNSUPPORTED = 3
EXIT_STATUSES = {"pass": SUCCESS, "estimated": SUCCESS, "unsupported": BAD_CALL}


def positive(text: str) -> float:
    if not 0 < float(text) < 1e9:
        raise ValueError(text)
    return float(text)


def coordinates(text: str) -> list[int]:
    if not re.fullmatch(r"\d{1,9}(,\d{1,9}){0,2}", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not X, X,Y or X,Y,Z")
    return [*map(int, text.split(",")), 0, 0][:3]


positive.__name__ = "positive number"  # what argparse calls it in its message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", type=Path, nargs="+", metavar="FILE.cu", help="the program's source files")
    add("--backend", choices=backends.NAMES, default="sim", help="cuda runs it on the GPU instead")
    add("--checked", action="store_true", help=argparse.SUPPRESS)  # as for a lab; the default here
    add("--unchecked", action="store_true", help="run at full speed, and look for no faults")
    add(
        "--json",
        type=Path,
        metavar="FILE",
        help="also write the findings, profile or estimates here",
    )
    add_build_arguments(parser.add_argument_group("building and limits"))

    cards.add_arguments(
        parser.add_argument_group("estimating, which is unchecked without --checked")
    )

    add = parser.add_argument_group("profiling").add_argument
    add("--profile", action="store_true", help="count loads, sectors and bank conflicts by line")
    for name in ("block", "thread"):
        add(
            f"--{name}",
            type=coordinates,
            default=[0, 0, 0],
            metavar="X,Y,Z",
            help=f"the {name} whose cells `plot` draws from the JSON file (default: the first)",
        )
    parser.set_defaults(program_arguments=[])


def add_build_arguments(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("-D", dest="macros", action="append", default=[], metavar="NAME[=VALUE]")
    add("-I", dest="includes", action="append", default=[], metavar="DIR")
    add("-l", dest="libraries", action="append", default=[], metavar="LIB", help="link a library")
    add(
        "--time-limit",
        type=positive,
        metavar="SECONDS",
        help="of processor time (default: {} in all; without progress, {} in a kernel and {} on "
        "the host)".format(*TIME_LIMITS.values()),
    )
    add("--device-memory", type=positive, metavar="MIB", help="default: 4096")


def parse_arguments(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_intermixed_args(words[:end])
    args.program_arguments = words[end + 1 :]
    return args


def run(args: argparse.Namespace) -> int:
    for source in args.sources:
        check_source(source)
    if args.unchecked and (args.checked or args.profile or args.time_limit):
        raise UserError("--unchecked cannot go with --checked, --profile or --time-limit")
    if args.card and not args.estimate:
        raise UserError("--card needs --estimate")
    if args.estimate and args.time_limit and not (args.checked or args.profile):
        raise UserError("--time-limit is for a checked run, so with --estimate it needs --checked")
    if args.json:
        if any(args.json.resolve() == source.resolve() for source in args.sources):
            raise UserError(f"{args.json}: --json would overwrite the program's source")
        files.check_output(args.json)
    with tempfile.TemporaryDirectory(prefix="lenet-run-") as folder:
        program = Path(folder) / args.sources[0].stem
        report = (_estimate if args.estimate else _run_once)(args, program)
    if args.json:
        files.write_json(args.json, report)
    return EXIT_STATUSES.get(report["status"], WORK_IS_WRONG)


def check_source(source: Path) -> None:
    if not source.is_file():
        raise UserError(f"{source}: no such file (a program's own arguments go after `--`)")
    if source.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UserError(f"{source}: compilers cannot read UTF-16; save it as UTF-8")


def compiler_arguments(args: argparse.Namespace, program: Path) -> list[str]:
    return [
        *(f"-D{macro}" for macro in args.macros),
        *(f"-I{folder}" for folder in args.includes),
        *(f"./{source}" if str(source).startswith("-") else str(source) for source in args.sources),
        *(f"-l{library}" for library in args.libraries),
        "-o",
        str(program),
    ]


def _report(status: str, **more: object) -> dict[str, Any]:
    return {"format": FORMAT, "findings": [], **more, "status": status}


def _build(command: list[str]) -> tuple[int, dict[str, object]]:
    """Returns the compiler's status, and what it said as fields of the report."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    said = done.stdout.decode(errors="replace")
    sys.stderr.write(said)
    return done.returncode, {
        "compile_errors": compiler_output.placed(said, "error"),
        "compile_warnings": compiler_output.placed(said, "warning"),
    }


def _run_once(args: argparse.Namespace, program: Path) -> dict[str, Any]:
    return (_run_on_gpu if args.backend == "cuda" else _run_simulated)(args, program)


def _run_on_gpu(args: argparse.Namespace, program: Path) -> dict[str, Any]:
    if args.profile:
        raise UserError("--profile needs the simulator; on a GPU, use NVIDIA's ncu")
    nvcc = gpu.find_nvcc()
    if not (nvcc and gpu.card()):
        missing = "a GPU" if nvcc else "nvcc, from the CUDA Toolkit"
        raise UserError(f"--backend cuda needs {missing}; without it, the simulator runs the file")
    command = [str(nvcc), "-O2", "-lineinfo", "-arch=native", "--extended-lambda"]
    timer = measuring.FOR_NVCC if args.estimate else []
    built, said = _build([*command, *timer, *compiler_arguments(args, program)])
    if built != 0:
        return _report("build-error", **said)
    terminal.note(f"Back end: cuda, on {gpu.name()}. Nothing is checked there.")
    exit_status = _execute(
        program, args.program_arguments, measuring.settings(_launch_times(program)) if timer else {}
    )
    return _report("pass" if exit_status == 0 else "fail", **said, exit_status=exit_status)


def _launch_times(program: Path) -> Path:
    return program.with_name("launch-times.txt")


def _build_simulated(
    args: argparse.Namespace, program: Path, mode: str
) -> tuple[str | None, dict[str, object]]:
    """Returns the report's status if there is no program, and what the compiler said."""
    simcc = kit.folder("sim", ["simcc", "sim"]) / "bin" / "simcc"
    built, said = _build([str(simcc), "--mode", mode, *compiler_arguments(args, program)])
    statuses = {0: None, SIMCC_DOES_NOT_BUILD: "build-error", SIMCC_UNSUPPORTED: "unsupported"}
    if built not in statuses:
        raise UserError(f"{args.sources[0]}: the simulator cannot build this program")
    return statuses[built], said


def _run_simulated(args: argparse.Namespace, program: Path) -> dict[str, Any]:
    mode = "plain" if args.unchecked else "profiled" if args.profile else "checked"
    failure, said = _build_simulated(args, program, mode)
    if failure:
        return _report(failure, **said)

    manner = "unchecked" if args.unchecked else mode
    terminal.note(f"Back end: sim, the CPU simulator, {manner} (its times are not a GPU's)")
    findings_file = program.with_name("findings.json")
    follow = ",".join(map(str, args.block + args.thread))
    settings = {**limits(args), "SIM_JSON": str(findings_file), "SIM_FOLLOW": follow}
    exit_status = _execute(program, args.program_arguments, settings)
    if not (args.unchecked or findings_file.exists()):
        raise UserError(
            f"{args.sources[0]}: the run ended without a verdict (status {exit_status})"
        )

    found: dict[str, Any] = {"findings": []} if args.unchecked else files.read_json(findings_file)
    has_errors = any(finding["severity"] == "error" for finding in found["findings"])
    if not (found["findings"] or args.unchecked):
        terminal.note("No findings.")
    if exit_status < 0 and args.unchecked:
        cause = signal.strsignal(-exit_status)
        terminal.note(f"The program was stopped ({cause}). To see where, leave out --unchecked.")
    elif exit_status != 0 and not has_errors:
        terminal.note(f"The program itself ended with status {exit_status}.")
    return _report("pass" if exit_status == 0 else "fail", **found, **said, exit_status=exit_status)


def _estimate(args: argparse.Namespace, program: Path) -> dict[str, Any]:
    """A run on the GPU, or a checked one, comes first if asked for, and has the last word."""
    on_gpu = args.backend == "cuda"
    card = cards.setting(args.card or (cards.of_this_gpu() if on_gpu else None))
    first = _run_once(args, program) if on_gpu or args.checked or args.profile else {}
    if first and first["status"] != "pass":
        return first
    report = _run_estimated(args, program, card, silently=bool(first))
    if "estimates" not in report:
        return report
    if on_gpu:
        measuring.add_to(report["estimates"], _launch_times(program))
        report["measured_on"] = gpu.name()
    terminal.note("\n" + estimates_report.render(report))
    if on_gpu and report["card"]["name"] != gpu.name():
        terminal.note(f"The measurements are of another card, the {gpu.name()}: see `calibrate`.")
    if not first:
        terminal.note(_what_is_known(report))
    return report | first


def _run_estimated(
    args: argparse.Namespace, program: Path, card: dict[str, str], *, silently: bool
) -> dict[str, Any]:
    failure, said = _build_simulated(args, program, "estimated")
    if failure:
        return _report(failure, **said)
    if not silently:
        terminal.note("Back end: sim, the CPU simulator. Its events and clocks show estimates.")
    estimates = program.with_name("estimates.json")
    settings = {**limits(args), **card, "SIM_ESTIMATES": str(estimates)}
    exit_status = _execute(program, args.program_arguments, settings, silently=silently)
    if not estimates.exists():
        cause = signal.strsignal(-exit_status) if exit_status < 0 else f"status {exit_status}"
        terminal.note(f"The program was stopped ({cause}). To see where, leave out --estimate.")
        return _report("fail", **said, exit_status=exit_status)

    found = files.read_json(estimates)
    # A program that tests its own results must fail where they were not computed.
    status = "estimated" if not found["computed"] else "pass" if exit_status == 0 else "fail"
    if found["refused"] or any(estimate["fault"] for estimate in found["estimates"]):
        status = "fail"
    return _report(status, kind="roofline", **found, **said, exit_status=exit_status)


def _what_is_known(report: dict[str, Any]) -> str:
    if not report["computed"]:
        return (
            "The results were NOT computed, so whatever the program said of them means nothing.\n"
            "To check them, run it at a smaller size, without --estimate."
        )
    ended = f"The program ended with status {report['exit_status']}. " * bool(report["exit_status"])
    return f"{ended}It was not checked for faults: add --checked for that."


def limits(args: argparse.Namespace) -> dict[str, str]:
    """As the simulator's environment variables. Those that the user has set serve as defaults."""
    settings = {}
    for name, default in TIME_LIMITS.items():
        settings[name] = str(args.time_limit or os.environ.get(name, default))
    if args.device_memory:
        settings["SIM_DEVICE_MEMORY_MB"] = str(math.ceil(args.device_memory))
    if "SIM_HOST_MEMORY_MB" not in os.environ:  # stop with a line before the system kills it
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        settings["SIM_HOST_MEMORY_MB"] = str(installed * 3 // 4 >> 20)
    return settings


def enlarge_stack() -> None:
    """For the programs that are started from now on."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if 0 <= soft < HOST_STACK_BYTES and not 0 <= hard < HOST_STACK_BYTES:
        resource.setrlimit(resource.RLIMIT_STACK, (HOST_STACK_BYTES, hard))


def _execute(
    program: Path, arguments: list[str], settings: dict[str, str], *, silently: bool = False
) -> int:
    enlarge_stack()
    command, environment = [str(program), *arguments], {**os.environ, **settings}
    output = subprocess.DEVNULL if silently else None
    with subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process:
        # Ctrl-C reaches the program too, which then reports where it was.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            return process.wait()
        finally:
            signal.signal(signal.SIGINT, handler)
