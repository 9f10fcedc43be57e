// ./lab check calls a lab's check program, once it has linked the exercise into a runner.
#include <fmt/core.h>

#include <algorithm>

#include "check/json.hpp"
#include "check/verdict.hpp"
#include "core/error.hpp"

namespace lab::check {

int checkMain(int argc, char** argv, const std::vector<Definition>& exercises) {
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (words.size() < 6)
            throw UserError("usage: {} EXERCISE NEEDS SEED sim|cuda SCRATCH RUNNER...", argv[0]);
        const auto exercise =
            std::find_if(exercises.begin(), exercises.end(),
                         [&](const Definition& each) { return each.name == words[0]; });
        if (exercise == exercises.end()) throw UserError("{} has no checks", words[0]);

        const Runner runner{.command = {words.begin() + 5, words.end()},
                            .scratch = words[4],
                            .needs = words[1],
                            .seed = std::stoull(words[2]),
                            .onGpu = words[3] == "cuda"};
        fmt::print("{}\n", toJson(judge(*exercise, runner)));
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return kExitBadInput;
    }
}

}  // namespace lab::check
