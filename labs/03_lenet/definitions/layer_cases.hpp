// The cases that a layer's forward and backward exercises share.
#pragma once

#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check {

inline Definition convDefinition(void (*model)(Model&), void (*reference)(Values&)) {
    return {.parameters = {"batch", "inChannels", "height", "width", "outChannels", "kernelSize"},
            .cases = {{1, 6, 14, 14, 16, 5},
                      {2, 3, 6, 7, 4, 2},
                      {1, 1, 1, 1, 1, 1},
                      {3, 2, 9, 9, 5, 3},
                      {2, 1, 32, 32, 3, 5},
                      {2, 2, 33, 33, 2, 2},
                      {5, 7, 11, 5, 2, 4},
                      {1, 2, 7, 40, 17, 3}},
            .large = {256, 6, 64, 64, 16, 5},
            .model = model,
            .reference = reference};
}

inline ConvShape convShape(const Values& v) {
    return {v.size("batch"), v.size("inChannels"),  v.size("height"),
            v.size("width"), v.size("outChannels"), v.size("kernelSize")};
}

inline Definition poolDefinition(void (*model)(Model&), void (*reference)(Values&)) {
    return {
        .parameters = {"planes", "height", "width"},
        .cases =
            {{12, 28, 28}, {3, 4, 10}, {1, 2, 2}, {4, 9, 9}, {2, 64, 64}, {37, 10, 6}, {5, 7, 71}},
        .large = {100'000, 28, 28},
        .model = model,
        .reference = reference};
}

inline PoolShape poolShape(const Values& v) {
    return {v.size("planes"), v.size("height"), v.size("width"), 2};
}

inline Definition denseDefinition(void (*model)(Model&), void (*reference)(Values&)) {
    return {
        .parameters = {"batch", "inputs", "outputs"},
        .cases = {{16, 120, 84}, {2, 5, 3}, {1, 1, 1}, {32, 32, 32}, {3, 400, 10}, {37, 7, 130}},
        .large = {2048, 2048, 2048},
        .model = model,
        .reference = reference};
}

inline DenseShape denseShape(const Values& v) {
    return {v.size("batch"), v.size("inputs"), v.size("outputs")};
}

}  // namespace lab::check
