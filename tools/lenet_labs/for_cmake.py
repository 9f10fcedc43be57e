"""The jobs that CMake leaves to Python: python -m lenet_labs.for_cmake JOB ARGUMENT..."""

import shutil
import sys
from pathlib import Path

from lenet_labs import apt, catalogue, files, gpu, prerequisites, table
from lenet_labs.errors import UserError
from lenet_labs.workspace import contents, writing


def write_table(lab_folder: Path, output: Path) -> None:
    lab = catalogue.read_lab(lab_folder / "lab.toml")
    for exercise in lab.exercises:
        if not (definition := lab_folder / "definitions" / f"{exercise.name}.cpp").is_file():
            raise UserError(f"{definition} is missing, and lab.toml lists that exercise")
    for name, text in table.generated(lab).items():
        files.write_if_changed(output / name, text.encode())


def unpack_libraries(folder: Path) -> Path:
    """Returns a prefix with those that this computer lacks."""
    if lacking := prerequisites.missing(prerequisites.LIBRARIES):
        apt.unpack([need.package for need in lacking], folder)
    return folder / "usr"


def write_course(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in contents.for_wheel().items():
        writing.write_file(folder / name, content)


def run(arguments: list[str]) -> None:
    match arguments:
        case ["table", lab_folder, output]:
            write_table(Path(lab_folder), Path(output))
        case ["backend"]:
            print("cuda" if gpu.is_usable() else "sim")
        case ["architecture", nvcc]:
            print(gpu.architecture(nvcc))
        case ["libraries", folder]:
            print(unpack_libraries(Path(folder)))
        case ["course", folder]:
            write_course(Path(folder))
        case ["packages"]:
            print(", ".join(need.package for need in prerequisites.EVERYDAY))
        case _:
            raise UserError(f"there is no job {arguments}")


if __name__ == "__main__":
    try:
        run(sys.argv[1:])
    except UserError as error:
        sys.exit(str(error))
