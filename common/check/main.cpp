// A lab's judge, which ./lab check starts. It prints one exercise's verdict as JSON.
#include <fmt/format.h>
#include <malloc.h>

#include <iostream>

#include "check/json.hpp"
#include "check/verdict.hpp"
#include "core/error.hpp"
#include "exercise/table.hpp"

int main(int argc, char** argv) {
    using namespace lab;
    // The search takes and frees large buffers thousands of times: keep them from the system.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (words.size() < 6)
            throw UserError("usage: {} EXERCISE SEED sim|cuda CORES SCRATCH RUNNER... < WISHES",
                            argv[0]);
        const check::Wishes wishes = check::parseWishes({std::istreambuf_iterator(std::cin), {}});
        const check::Runner runner{.command = {words.begin() + 5, words.end()},
                                   .scratch = words[4],
                                   .seed = std::stoull(words[1]),
                                   .onGpu = words[2] == "cuda",
                                   .cores = std::stoi(words[3])};
        const check::Definition& exercise = findExercise(words[0]).definition;
        if (wishes.timedWork > 0) {
            fmt::print("{}\n",
                       toJson(runner.time(planTrial(exercise, wishes.chosen), wishes.timedWork)));
            return 0;
        }
        const check::Verdict verdict = wishes.chosen.isEmpty()
                                           ? judge(exercise, runner)
                                           : judge(exercise, wishes.chosen, runner);
        if (!wishes.keepAt.empty() && !verdict.trials.empty())
            runner.writeRequest(verdict.trials[verdict.shown], wishes.keepAt);
        fmt::print("{}\n", toJson(verdict, wishes));
        return 0;
    } catch (const check::DefinitionError& error) {
        fmt::print(stderr, "definitions/{}.cpp is wrong: {}\n", argv[1], error.what());
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
    }
    return kExitBadInput;
}
