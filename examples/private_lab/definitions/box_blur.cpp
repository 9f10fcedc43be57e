// The mean of the pixels of a 3x3 square that lie inside the image.
#include "check/model.hpp"

namespace lab::check::box_blur {
void model(Model& m) {
    const Size height = m.side("height"), width = m.side("width");
    const Array input = m.in("input", {{"row", height}, {"column", width}}, between(0, 1));
    const Array output = m.out("output", {{"row", height}, {"column", width}});
    const bool alwaysNine = m.makes(
        "always-nine",
        "The sum is always divided by 9. At the border, fewer pixels lie inside the image.");
    const int reach = m.insteadOf(
        1, {0}, "square-cut-short",
        "The loops stop too early: the row below and the column to the right are left out.");

    m.fill(output, [&](int row, int col) {
        double sum = 0;
        int count = 0;
        for (int r = row - 1; r <= row + reach; ++r) {
            for (int c = col - 1; c <= col + reach; ++c) {
                if (r < 0 || r >= height || c < 0 || c >= width) continue;
                sum += input(r, c);
                ++count;
            }
        }
        return sum / (alwaysNine ? 9 : count);
    });
}

Definition define() {
    return {.parameters = {"height", "width"},
            .cases = {{28, 28}, {4, 5}, {1, 1}, {1, 40}, {37, 18}},
            .model = model};
}
}  // namespace lab::check::box_blur
