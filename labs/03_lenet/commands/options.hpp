// What lab 3's command line asks for, and the subcommands that carry it out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "network/recipe.hpp"
#include "program/program.hpp"

namespace lab::lenet {

struct Options : CommonOptions {
    std::filesystem::path data;
    std::filesystem::path weights;
    std::string engine = "auto";
    std::optional<std::string> model;
    bool meanBias = false;
    std::optional<int> limit;
    std::vector<std::string> classes;
    Recipe recipe;

    std::vector<std::string> typedOptions;  // their names, as in "lr"

    std::filesystem::path save;     // train, convert
    std::filesystem::path resume;   // train
    std::filesystem::path metrics;  // train
    int holdOut = 0;                // train

    int index = 0;  // predict, compare
    int count = 1;

    std::vector<std::string> engines = {"auto"};  // bench
    std::vector<int> batches = {32};
    int repeats = 3;
    std::filesystem::path exportTo;
};

// Each returns the exit status.
int train(const Options& typed);  // --resume adds the options that its checkpoint remembers
int eval(const Options& options);
int predict(const Options& options);
int compare(const Options& options);
int inspect(const Options& options);
int convertWeights(const Options& options);
int bench(const Options& options);

}  // namespace lab::lenet
