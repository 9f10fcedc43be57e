"""What follows from the signatures in a lab's lab.toml: its header, and its table in C++.

common/exercise/table.hpp says what the table does.
"""

from lenet_labs import files
from lenet_labs.catalogue import DECLARATIONS, Exercise, Function, Lab


def _declarations_name(lab: Lab) -> str:
    return f"{lab.program}_functions.hpp"


def _called(exercise: Exercise) -> list[Function]:
    """The main() of a whole program is in no table: only a runner calls it."""
    return [function for function in exercise.functions if function.name != "main"]


def _declarations(lab: Lab) -> str:
    declared = filter(_called, lab.exercises)
    parts = (f"// {each.name}.cu\n{each.signature.strip()}" for each in declared)
    return "\n\n".join(['extern "C" {', *parts, '}  // extern "C"\n'])


def header(lab: Lab) -> str:
    """exercises.hpp as a student has it, with the declarations in the place of their #include."""
    return DECLARATIONS.sub(lambda _: _declarations(lab), files.read_text(lab.header_path))


def _quoted(names: tuple[str, ...]) -> str:
    return "{" + ", ".join(f'"{name}"' for name in names) + "}"


def _function_entry(exercise: Exercise, function: Function) -> str:
    name = function.name
    return f"""
extern "C" decltype({name}) student_{name} __attribute__((weak));
static lab::Entry {name}_entry({exercise.name}_exercise, "{name}", {_quoted(function.parameters)},
    {name}, student_{name});
{function.declaration} {{ return {name}_entry({", ".join(function.parameters)}); }}
"""


def _exercise_entry(exercise: Exercise) -> str:
    name = exercise.name
    return f"""
namespace lab::check::{name} {{ Definition define(); }}
static lab::Exercise {name}_exercise("{name}", {_quoted(exercise.needs)},
    lab::check::{name}::define);
""" + "".join(_function_entry(exercise, function) for function in _called(exercise))


def generated(lab: Lab) -> dict[str, str]:
    """The files that the build needs, by name."""
    includes = '#include "exercise/entry.hpp"\n#include "exercises/exercises.hpp"\n'
    for_cmake = [f"set(exercises {' '.join(each.name for each in lab.exercises)})\n"]
    for_cmake.append(f"set(simulator_mode {lab.simulator_mode})\n")
    for exercise in lab.exercises:
        names = " ".join(function.name for function in exercise.functions)
        for_cmake.append(f'set(functions_of_{exercise.name} "{names}")\n')
    return {
        _declarations_name(lab): _declarations(lab),
        "table.cpp": includes + "".join(map(_exercise_entry, lab.exercises)),
        "exercises.cmake": "".join(for_cmake),
    }
