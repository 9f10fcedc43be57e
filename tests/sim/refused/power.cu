// clang-format off
__global__ void kernel(float* out, int n) {
    out[0] = out[1]**2;  // error: C++ has no `**`
}
