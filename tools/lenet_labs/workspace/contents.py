"""What a student is given. Only what is listed here reaches them, or a wheel."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from lenet_labs import catalogue, files, paths, private, table
from lenet_labs.catalogue import Lab
from lenet_labs.errors import UserError
from lenet_labs.workspace import notebooks, stubs

TEMPLATE = Path(__file__).parent / "template"
REPORT = "handouts/REPORT.md"
BRIDGE = "notebooks/lab_kernels.py"
NOTEBOOK_WITH_TASKS = "notebooks/from_python.ipynb"
MANUAL = (
    "checks",
    "debug",
    "estimates",
    "formats",
    "install",
    "labs",
    "python",
    "simulator",
    "students",
    "view",
)

# What every workspace shows, as patterns under the course's root.
SHOWN = (
    "lab",
    "LICENSE",
    "environment.yml",
    ".clang-format",
    ".devcontainer/devcontainer.json",
    "assets/digits/[0-9].png",
    "assets/digits/t10k-*-ubyte",
    "assets/weights/mnist.safetensors",
    "common/core/hash.hpp",
    "common/exercise/prelude.hpp",
    *(f"common/reference/{name}.hpp" for name in ("matrix", "layers", "learning", "shapes")),
    *(f"docs/{name}.md" for name in MANUAL),
    "examples/hello.cu",
    "examples/missing_guard.cu",
    "examples/transpose.cu",
    "docs/data/estimates.png",
    "handouts/00_setup.md",
    BRIDGE,
    "notebooks/run_on_gpu.ipynb",
    "notebooks/train_keras.ipynb",
)
# What the kit is built from, besides each lab.toml.
KIT_SOURCES = (
    "CMakeLists.txt",
    *(f"cmake/{name}.cmake" for name in ("backend", "kit", "lab")),
    *(f"cmake/{name}.in" for name in ("build-checks", "compile-exercise", "link-program")),
    "cmake/exports.map",
    "cmake/try_kernel.cu",
    "common/check/runner/tick.cu",
    "common/sim/cards/*.json",
    "labs/*/engines/kernels/given.cu",
    "labs/*/given.cu",
    *(
        f"{folder}/**/{name}"
        for folder in ("common", "labs")
        for name in ("CMakeLists.txt", "*.cpp", "*.hpp", "*.h")
    ),
)
NOT_IN_THE_KIT = re.compile(r"/fused/|/exercises/(?!exercises\.hpp$)")
COMMANDS = (
    "**/*.py",
    "**/*.css",
    "**/*.html",
    "**/*.js",
    "*/*.hpp",
    "**/*.cu*",
    "grading/autograder/*",
    "workspace/template/README.md",
)


def _read(root: Path, patterns: Iterable[str]) -> dict[str, bytes]:
    found = sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


def _kit_sources(root: Path) -> dict[str, bytes]:
    sources = _read(root, KIT_SOURCES)
    return {name: text for name, text in sources.items() if not NOT_IN_THE_KIT.search(name)}


def kit_id(root: Path) -> str:
    """A change to an exercise's points or hints leaves it as it is."""
    tables = [table.generated(lab) for lab in catalogue.course_labs(root)]
    return files.digest(_kit_sources(root), tables)


def _kit() -> dict[str, bytes]:
    sources = _kit_sources(paths.ROOT)
    for name, content in sources.items():
        if stubs.has_marker(files.decode_text(content)):
            raise UserError(f"{name} has a solution's marker, and only an exercise may")
    others = _read(paths.ROOT, ["labs/*/lab.toml", "tools/main.py", REPORT])
    return sources | others | {paths.KIT_ID: kit_id(paths.ROOT).encode()}


def _kit_archive(labs: Sequence[Lab]) -> bytes:
    """The kit's source, commands included, as a zip that Python can run. See tools/main.py."""
    packed = _kit()
    for lab in (lab for lab in labs if lab.private_folder):
        for name, content in private.without_solutions(lab).items():
            packed[f"{catalogue.PRIVATE}/{lab.name}/{name}"] = content
    for name, content in _read(paths.PACKAGE, COMMANDS).items():
        if not name.startswith("course/"):
            packed[f"tools/lenet_labs/{name}"] = content
    packed["__main__.py"] = packed["tools/main.py"]
    packed["archive-id"] = files.digest(packed).encode()
    return zipped(packed)


def zipped(contents: dict[str, bytes]) -> bytes:
    """With no dates, so that the same files always give the same zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_executable(content) else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _with_figures(pages: Sequence[str]) -> dict[str, bytes]:
    """Handouts, and the pictures and data that they link to."""
    names = list(pages)
    for page in pages:
        links = re.findall(
            r"\]\(([\w/-]+\.(?:svg|png|jpg|json))\)", files.read_text(paths.ROOT / page)
        )
        names += [os.path.join(os.path.dirname(page), link) for link in links]
    return _read(paths.ROOT, names)


def _shown(labs: Sequence[Lab]) -> dict[str, bytes]:
    pages = [
        "handouts/00_setup.md",
        *(page for lab in labs if not lab.private_folder for page in (lab.handout, *lab.reading)),
    ]
    shown = _read(paths.ROOT, SHOWN) | _with_figures(pages)
    for lab in (lab for lab in labs if lab.private_folder):
        shown |= private.handout_in_workspace(lab)
    shown[NOTEBOOK_WITH_TASKS] = notebooks.without_solutions(paths.ROOT / NOTEBOOK_WITH_TASKS)
    for exercise in (exercise for lab in labs for exercise in lab.exercises):
        shown[exercise.relative_path.as_posix()] = stubs.of(exercise).encode()
    return shown


def generate(labs: Sequence[Lab] = ()) -> dict[str, bytes]:
    """Each file of a new workspace with those labs, or all, by its relative path."""
    labs = labs or catalogue.labs()
    programs = " ".join(lab.program for lab in labs if not lab.private_folder).encode()
    return {
        **_shown(labs),
        **{lab.header.as_posix(): table.header(lab).encode() for lab in labs},
        "CMakeLists.txt": (TEMPLATE / "CMakeLists.txt").read_bytes().replace(b"@LABS@", programs),
        "README.md": (TEMPLATE / "README.md").read_bytes(),
        Path(BRIDGE).name: (paths.ROOT / BRIDGE).read_bytes(),
        "REPORT.md": (paths.ROOT / REPORT).read_bytes(),
        ".gitignore": (TEMPLATE / "gitignore").read_bytes(),
        ".gitattributes": (TEMPLATE / "gitattributes").read_bytes(),
        **{f".{name}": text for name, text in _read(TEMPLATE, ["vscode/*.json"]).items()},
        paths.KIT_ARCHIVE: _kit_archive(labs),
    }


def for_wheel() -> dict[str, bytes]:
    """The course without its solutions, from which workspaces can still be written."""
    return _kit() | _shown(catalogue.labs())


def is_executable(content: bytes) -> bool:
    return content.startswith(b"#!")
