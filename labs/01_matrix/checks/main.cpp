#include "check/definition.hpp"

// clang-format off
#define EXERCISES(X) \
    X(matrix_init) X(matrix_print) X(matrix_add_cpu) X(matrix_add) X(device_memory) \
    X(matrix_mult_cpu) X(matrix_mult) X(time_kernel) X(matrix_mult_tiled) X(matrix_mult_fast)
#define DECLARE(exercise) namespace lab::check::exercise { Definition define(); }
#define LIST(exercise) all.emplace_back(lab::check::exercise::define()).name = #exercise;
// clang-format on
EXERCISES(DECLARE)

int main(int argc, char** argv) {
    std::vector<lab::check::Definition> all;
    EXERCISES(LIST)
    return lab::check::checkMain(argc, argv, all);
}
