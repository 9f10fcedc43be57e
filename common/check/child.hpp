// Runs trials in the runner, a child process. Nothing that comes back from it is trusted.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "check/trial.hpp"

namespace lab::check {

struct Runner {
    std::vector<std::string> command;  // it may start with a sandbox
    std::filesystem::path scratch;
    std::uint64_t seed = 1;
    bool onGpu = false;
    int cores = 1;  // how many cases may run at once

    // Runs all of them in one process, and fills in what happened. Throws if the trouble is not
    // the answer's: the runner did not start, or the system stopped it.
    void run(std::span<Trial> trials) const;
    void run(Trial& trial) const { run({&trial, 1}); }

    // Writes STEM.in, so that the runner can be started on this trial without the judge.
    void writeRequest(const Trial& trial, const std::string& stem) const;

    // The launches that the exercise would make for a case, none of which is carried out.
    std::vector<Launch> launchesFor(const Definition& exercise, const Case& parameters) const;
};

}  // namespace lab::check
