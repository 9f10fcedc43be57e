#include "check/definition.hpp"

// clang-format off
#define EXERCISES(X) \
    X(test_patterns) X(conv2d) X(mean_pool) X(tanh) X(first_layers) X(conv2d_tiled)
#define DECLARE(exercise) namespace lab::check::exercise { Definition define(); }
#define LIST(exercise) all.emplace_back(lab::check::exercise::define()).name = #exercise;
// clang-format on
EXERCISES(DECLARE)

int main(int argc, char** argv) {
    std::vector<lab::check::Definition> all;
    EXERCISES(LIST)
    return lab::check::checkMain(argc, argv, all);
}
