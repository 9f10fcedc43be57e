#include <algorithm>
__global__ void kernel(float* out, int n) {
    out[0] = std::max(out[0], 0.0f);  // error: leave out `std::`
}
