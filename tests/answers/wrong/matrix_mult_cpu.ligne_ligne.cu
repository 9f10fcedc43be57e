// Multiplies a row of M1 by a row of M2 instead of a column.
// The sum is reset once for each row, not for each cell.
// Named: sum-not-reset, rows-and-columns
#include "exercises.hpp"

void MatrixMult(float* M1, float* M2, float* Mout, int n) {
    for (int lig = 0; lig < n; lig++) {
        float somme = 0;
        for (int col = 0; col < n; col++) {
            // produit scalaire
            for (int k = 0; k < n; k++) {
                somme = somme + *(M1 + lig * n + k) * *(M2 + col * n + k);
            }
            *(Mout + lig * n + col) = somme;
        }
    }
}
