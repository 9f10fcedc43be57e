__global__ void kernel(float* out) {
    *out = __shfl_down(*out, 1);  // error: `__shfl_down_sync`
}
