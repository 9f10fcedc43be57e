#include "check/definition.hpp"

// clang-format off
#define EXERCISES(X) \
    X(read_mnist) X(pad_input) X(conv_forward) X(pool_forward) X(dense_forward) X(tanh_forward) \
    X(softmax) X(load_weights) X(lenet_forward) X(loss_backward) X(tanh_backward) \
    X(dense_backward) X(pool_backward) X(conv_backward_weights) X(conv_backward_input) \
    X(adam_step)
#define DECLARE(exercise) namespace lab::check::exercise { Definition define(); }
#define LIST(exercise) all.emplace_back(lab::check::exercise::define()).name = #exercise;
// clang-format on
EXERCISES(DECLARE)

int main(int argc, char** argv) {
    std::vector<lab::check::Definition> all;
    EXERCISES(LIST)
    return lab::check::checkMain(argc, argv, all);
}
