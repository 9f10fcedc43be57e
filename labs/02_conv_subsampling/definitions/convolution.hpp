// The convolution of one image with several filters.
#pragma once

#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check {

inline void convModel(Model& m) {
    const ConvSizes s(m);
    const Size count = m.count("kernelCount");
    const Array input = m.in("input", {{"row", s.height}, {"column", s.width}});
    const Array kernels = m.in("kernels", {{"filter", count}, {"row", s.k}, {"column", s.k}});
    const Array output =
        m.out("output", {{"filter", count}, {"row", s.outHeight}, {"column", s.outWidth}});
    const bool byFilter =
        m.makes("input-indexed-by-filter",
                "The input is indexed by filter. All filters read the same single image.");
    KnownMistake summed{"filters-summed",
                        "All filters are summed into one map. Each filter makes a map of its own."};
    const bool intoFirstMap = m.makes(summed), intoEveryMap = m.makes(summed);
    const bool carried = m.makes("sum-not-reset",
                                 "The sum is not set back to 0 for each filter, so each map also "
                                 "holds all the maps before it.");
    const Window window(m, s);
    const Sum fresh(m);

    m.fill(output, [&](int map, int row, int col) -> std::optional<double> {
        if (intoFirstMap && map > 0) return std::nullopt;
        const Loop filters =
            intoFirstMap || intoEveryMap ? Loop{0, count} : Loop{carried ? 0 : map, map + 1};
        Sum sum = fresh;
        for (int filter = filters.first; filter < filters.end; ++filter)
            window.walk(row, col, [&](int y, int x, int i, int j) {
                sum.add(input(byFilter ? filter * s.height + y : y, x), kernels(filter, i, j));
            });
        return window.finish(sum.value());
    });
}

inline ConvShape convShape(const Values& v) {
    return {1, 1, v.size("height"), v.size("width"), v.size("kernelCount"), v.size("kernelSize")};
}

inline void convReference(Values& v) {
    reference::convForward<double>(v["input"], v["kernels"], nullptr, v["output"], convShape(v));
}

inline Definition convDefinition(void (*review)(Trial&) = nullptr) {
    return {.parameters = {"height", "width", "kernelSize", "kernelCount"},
            .cases = {{32, 32, 5, 6},
                      {6, 7, 3, 2},
                      {1, 1, 1, 1},
                      {13, 13, 3, 4},
                      {34, 34, 3, 2},
                      {41, 12, 4, 7},
                      {11, 45, 7, 3},
                      {38, 70, 7, 2}},
            .large = {1024, 1024, 5, 6},
            .model = convModel,
            .reference = convReference,
            .review = review};
}

}  // namespace lab::check
