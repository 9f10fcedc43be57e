#include "exercise/table.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "exercise/prelude.hpp"

void LAB_TODO() { throw lab::Todo(); }

namespace lab {
namespace {

std::function<bool(const StandInCall&)> standInAllowed;

std::map<std::string_view, Exercise*>& exercises() {
    static std::map<std::string_view, Exercise*> all;
    return all;
}

}  // namespace

Exercise::Exercise(const char* name, std::vector<std::string> needs, check::Definition (*define)())
    : definition(define()), needs(std::move(needs)) {
    definition.name = name;
    exercises()[name] = this;
}

Exercise& findExercise(std::string_view name) { return *exercises().at(name); }

MissingExercise::MissingExercise(std::string_view exercise, Lack lack)
    : std::runtime_error(fmt::format(
          "exercise {0} {1}. See ./lab check {0}, or add --fill-in to let the reference stand in.",
          exercise,
          lack == Lack::Unwritten ? "is not written yet"
                                  : "does not compile, or lacks its declared function")),
      exercise_(exercise),
      lack_(lack) {}

void allowStandIns(std::function<bool(const StandInCall&)> allowed) {
    standInAllowed = std::move(allowed);
}

void requireStandIn(const StandInCall& call) {
    if (!standInAllowed || !standInAllowed(call)) throw MissingExercise(call.exercise, call.lack);
}

}  // namespace lab
