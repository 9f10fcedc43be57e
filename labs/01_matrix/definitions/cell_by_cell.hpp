// What the exercises share that go through a matrix cell by cell.
#pragma once

#include "check/model.hpp"
#include "reference/matrix.hpp"

namespace lab::check {

inline const std::vector<Case> kHostCases = {{64, 64}, {3, 5}, {1, 1}, {7, 2}, {5, 5}, {33, 70}};

inline void addModel(Model& m) {
    const Size n = m.side("n"), p = m.side("p");
    const Array M1 = m.in("M1", {{"row", n}, {"column", p}});
    const Array M2 = m.in("M2", {{"row", n}, {"column", p}});
    const Array Mout = m.out("Mout", {{"row", n}, {"column", p}});
    KnownMistake operation{"wrong-operation", "The cells are subtracted or multiplied, not added."};
    const bool firstMinusSecond = m.makes(operation), secondMinusFirst = m.makes(operation),
               multiplied = m.makes(operation);
    KnownMistake lone{"input-ignored", "Only one of the two matrices is used."};
    const bool firstOnly = m.makes(lone), secondOnly = m.makes(lone), firstTwice = m.makes(lone),
               secondTwice = m.makes(lone);
    m.fill(Mout, [&](int row, int col) {
        const double a = M1(row, col), b = M2(row, col);
        if (firstOnly) return a;
        if (secondOnly) return b;
        if (firstTwice) return a + a;
        if (secondTwice) return b + b;
        if (firstMinusSecond) return a - b;
        if (secondMinusFirst) return b - a;
        return multiplied ? a * b : a + b;
    });
}

inline void addReference(Values& v) {
    reference::matrixAdd(v["M1"], v["M2"], v["Mout"], v.size("n"), v.size("p"));
}

}  // namespace lab::check
