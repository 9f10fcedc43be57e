// How an exercise is checked. Each has a file in its lab's definitions/ folder.
#pragma once

#include <string>
#include <vector>

namespace lab::check {

class Model;
class Values;
struct Trial;

struct Mistake {
    std::string id;  // for programs: "missing-guard"
    std::string message;
};

// A value for each of the exercise's parameters.
using Case = std::vector<double>;

enum class Runs {
    OnHost,         // host pointers, and no kernel
    InKernels,      // device pointers, which kernels must write
    ThroughDevice,  // host pointers, and the work is done on the device
};

struct Definition {
    std::string name = {};  // set by whoever lists the definitions
    Runs runs = Runs::InKernels;
    std::vector<std::string> parameters;
    // The first is the lab's own size. The second is small and has no two sizes alike.
    std::vector<Case> cases;
    // Too large to run. Only its launches are looked at, to warn of blocks that would not fit.
    Case large = {};

    // Declares the arrays, and computes the outputs with or without known mistakes.
    void (*model)(Model&) = nullptr;
    // The right outputs, by the CPU reference. Without it they are the model's, with no mistake.
    void (*reference)(Values&) = nullptr;
    // Any further rule. It sees each trial whose call returned, before the outputs are compared.
    void (*review)(Trial&) = nullptr;
    // The calls to other exercises that a right answer makes, as in calls.hpp.
    std::vector<std::string> (*calls)(const Trial&) = nullptr;
};

// The main function of a lab's check program. It prints one exercise's verdict as JSON.
int checkMain(int argc, char** argv, const std::vector<Definition>& exercises);

}  // namespace lab::check
