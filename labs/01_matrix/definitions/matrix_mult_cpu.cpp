// The product of two square matrices, on the CPU.
#include "product.hpp"

namespace lab::check::matrix_mult_cpu {
void model(Model& m) {
    const Size n = m.side("n");
    fillProduct(m, n, n, n);
}

void reference(Values& v) {
    reference::matrixMult(v["M1"], v["M2"], v["Mout"], v.size("n"), v.size("n"), v.size("n"));
}

Definition define() {
    return {.runs = Runs::OnHost,
            .parameters = {"n"},
            .cases = {{64}, {3}, {1}, {2}, {35}, {70}},
            .model = model,
            .reference = reference};
}
}  // namespace lab::check::matrix_mult_cpu
