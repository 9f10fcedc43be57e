// Takes n as the width, and so prints p lines of n numbers.
// The format has no decimals.
// Named: no-decimals
#include "exercises.hpp"

static void PrintOneLine(float* Start, int Length) {
    for (int Index = 0; Index < Length; Index++) {
        printf("%4.0f\t", Start[Index]);
    }
    printf("\n");
}

void MatrixPrint(float* M, int n, int p) {
    int Width = n;
    int Height = p;
    for (int Y = 0; Y < Height; Y++) {
        PrintOneLine(&M[Y * Width], Width);
    }
}
