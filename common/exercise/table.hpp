// A lab reaches its exercises through its table, which the build writes from lab.toml. The table
// defines every function that exercises.hpp declares. Each first tries the student's function of
// that name, and otherwise may let a stand-in do the job with the CPU reference.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "check/definition.hpp"
#include "exercise/stand_in.hpp"

namespace lab {

// What LAB_TODO() throws.
struct Todo {};

enum class Lack { Unwritten, Unbuilt };

// An exercise is needed, and neither the student's version nor a stand-in can be used.
class MissingExercise : public std::runtime_error {
public:
    MissingExercise(std::string_view exercise, Lack lack);

    const std::string& exercise() const { return exercise_; }
    Lack lack() const { return lack_; }

private:
    std::string exercise_;
    Lack lack_;
};

// One function of exercises.hpp, whatever its type. entry.hpp has the rest.
struct Function {
    const char* name;
    void* answer;  // the student's version, or null
    std::function<void(check::Arguments&)> call;
};

struct Exercise {
    // Lists itself, for findExercise.
    Exercise(const char* name, std::vector<std::string> needs, check::Definition (*define)());

    check::Definition definition;
    std::vector<std::string> needs;  // the exercises that it may call
    std::vector<Function*> functions;
};

Exercise& findExercise(std::string_view name);

struct StandInCall {
    std::string_view exercise, function;
    Lack lack;
    std::vector<Argument> arguments;
};

// Decides whether a stand-in may replace an exercise. Until this is called, none may.
void allowStandIns(std::function<bool(const StandInCall&)> allowed);

// Returns if the stand-in may run, and otherwise throws MissingExercise.
void requireStandIn(const StandInCall& call);

}  // namespace lab
