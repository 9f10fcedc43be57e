#include <limits>
__global__ void kernel(float* out) {
    const float least = std::numeric_limits<float>::lowest();  // error: FLT_MAX
    out[0] = least;
}
