"""Builds and runs programs with simcc, for the simulator's tests."""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from lenet_labs import build, cores, paths

PROGRAMS = paths.ROOT / "tests" / "sim"
GPU = json.loads((PROGRAMS / "gpu_record.json").read_text())
COMPILERS = ["default", pytest.param("clang++", marks=pytest.mark.full)]


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    report: dict

    @property
    def findings(self):
        return self.report["findings"]


def simcc(compiler="default"):
    """The project's own simcc, or one built with another compiler."""
    if compiler == "default":
        return build.build(["simcc", "sim"], "sim") / "bin" / "simcc"
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    folder = paths.build_root() / f"sim-{compiler}"
    configure = ["-S", paths.ROOT, "-B", folder, "-GNinja", "-DLABS_BACKEND=sim"]
    subprocess.run(["cmake", *configure, f"-DCMAKE_CXX_COMPILER={compiler}"], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "simcc", "sim"], check=True)
    return folder / "bin" / "simcc"


def compile_all(driver, mode, sources, folder, *options):
    """Returns each source's program, by the source's stem."""

    def compile_one(source):
        command = [driver, "--mode", mode, *options, source, "-o", folder / source.stem]
        built = subprocess.run(command, capture_output=True, text=True, check=False)
        assert built.returncode == 0, built.stderr
        return source.stem, folder / source.stem

    with ThreadPoolExecutor(cores.count()) as pool:
        return dict(pool.map(compile_one, sources))


def compile_for_loader(driver, sources, folder):
    """Returns harness/loader.cpp's program, and each source's checked shared object by its stem."""
    loader = folder / "loader"
    exporting = [driver, PROGRAMS / "harness" / "loader.cpp", "-Wl,--export-dynamic", "-ldl"]
    subprocess.run([*exporting, "-o", loader], check=True)
    objects = compile_all(driver, "checked", sources, folder, "-c")
    for compiled in objects.values():
        linking = ["c++", "-shared", "-Wl,-Bsymbolic", "-nodefaultlibs", compiled]
        subprocess.run([*linking, "-o", compiled.with_suffix(".so")], check=True)
    return loader, {stem: compiled.with_suffix(".so") for stem, compiled in objects.items()}


def execute(program: Path, *arguments, **settings):
    report = program.with_suffix(".json")
    report.unlink(missing_ok=True)
    done = subprocess.run(
        [program, *arguments],
        env={**os.environ, "SIM_JSON": str(report), **{k: str(v) for k, v in settings.items()}},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    written = json.loads(report.read_text()) if report.exists() else {}
    return Outcome(done.returncode, done.stdout, done.stderr, written)


def marked_findings(source: Path):
    """For each case of a file in faults/, its set of (line, severity, kind, reason).

    A mark that has a line to itself is about the next line of code.
    """
    lines = source.read_text().splitlines()
    cases = {}
    for index, text in enumerate(lines):
        if mark := re.search(r"// (\w+): (error|warning) (\S+) (\S+)$", text):
            line = index
            while lines[line].lstrip().startswith("//"):
                line += 1
            cases.setdefault(mark[1], set()).add((line + 1, *mark.groups()[1:]))
    return cases
