"""compile_commands.json, from which editors and clang-tidy learn how to read each file."""

import json
from pathlib import Path

from lenet_labs import files, paths

NAME = "compile_commands.json"
# Not the programs that the tests feed to the simulator: their faults and quirks are meant.
CUDA_SOURCES = (
    "examples/*.cu",
    "labs/**/*.cu",
    "tests/sim/*.cu",
    "tests/sim/harness/*.cu",
    "tools/**/*.cu",
)


def _cuda_entry(root: Path, source: Path, includes: list[Path]) -> dict[str, object]:
    """CMake has no entry for these, since simcc builds them, and clang cannot follow nvcc's."""
    arguments = ["clang++", "-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib"]
    arguments += ["--cuda-path=.", "-Xclang", "-fcuda-allow-variadic-functions", "-std=c++17"]
    arguments += ["-isystem", str(paths.ROOT / "common" / "sim" / "include")]
    arguments += [f"-I{folder}" for folder in (*includes, source.parent)]
    arguments += [
        "-include",
        str(Path(__file__).with_name("cuda_for_clang.hpp")),
        "-c",
        str(source),
    ]
    return {"directory": str(root), "file": str(source), "arguments": arguments}


def write_compile_commands(root: Path, build_folder: Path | None = None) -> None:
    """An entry for each .cu file under `root`, and CMake's for the .cpp files once it has run."""
    includes = [root / "common", paths.ROOT / "common"]
    from_cmake = []
    if build_folder:
        includes += [root / "labs" / "03_lenet", *sorted(build_folder.glob("labs/*/generated"))]
        from_cmake = files.read_json(build_folder / NAME)
    sources = sorted(path for pattern in CUDA_SOURCES for path in root.glob(pattern))
    entries = [_cuda_entry(root, source, includes) for source in sources]
    entries += [entry for entry in from_cmake if not entry["file"].endswith(".cu")]
    files.write_if_changed(root / NAME, json.dumps(entries).encode())
