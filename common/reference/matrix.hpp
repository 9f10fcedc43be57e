// Matrix arithmetic as plain CPU loops. Matrices are stored row by row.
//
// Read T as float. `template <typename T>` lets the checks run the same loops with double.
#pragma once

namespace lab::reference {

// All three are n x p.
template <typename T>
void matrixAdd(const T* left, const T* right, T* sum, int n, int p) {
    for (int cell = 0; cell < n * p; ++cell) sum[cell] = left[cell] + right[cell];
}

// n x k times k x p.
template <typename T>
void matrixMult(const T* left, const T* right, T* product, int n, int k, int p) {
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < p; ++col) {
            T sum = 0;
            for (int i = 0; i < k; ++i) sum += left[row * k + i] * right[i * p + col];
            product[row * p + col] = sum;
        }
    }
}

}  // namespace lab::reference
