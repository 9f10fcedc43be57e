// Runs trials in the runner, a child process. Nothing that comes back from it is trusted.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "check/flow.hpp"

namespace lab::check {

// By its launch's number in the process, and its own in the grid.
struct BlockName {
    std::uint64_t launch, block;
};

// Empty if the call did not return.
struct Timing {
    std::string estimates;  // the simulator's JSON
    std::optional<double> measuredMs;
    bool isRefused = false;  // a launch was too large
};

struct Runner {
    std::vector<std::string> command;  // it may start with a sandbox
    std::filesystem::path scratch;
    std::uint64_t seed = 1;
    bool onGpu = false;
    int cores = 1;  // how many cases may run at once

    // Runs all of them in one process, and fills in what happened. Throws if the trouble is not
    // the answer's: the runner did not start, or the system stopped it.
    void run(std::span<Trial> trials, Manner manner = Manner::Usual) const;
    void run(Trial& trial, Manner manner = Manner::Usual) const { run({&trial, 1}, manner); }

    // Runs it again, and records those blocks whole, or else the first. Empty if that goes wrong.
    Trace trace(Trial trial, const std::vector<BlockName>& blocks) const;

    // How long its launches take, on arrays of any content. The simulator runs only a sample.
    Timing time(Trial trial, double workLimit) const;

    // Writes STEM.in, so that the runner can be started on this trial without the judge.
    void writeRequest(const Trial& trial, const std::string& stem) const;

    // The launches that the exercise would make for a case, none of which is carried out.
    std::vector<Launch> launchesFor(const Definition& exercise, const Case& parameters) const;
};

}  // namespace lab::check
