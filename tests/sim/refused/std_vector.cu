#include <vector>
__global__ void kernel(float* out, int n) {
    std::vector<float> cells(n);  // error: `std::vector` is host code
}
