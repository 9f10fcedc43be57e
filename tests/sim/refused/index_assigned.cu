__global__ void kernel(float* out, int n) {
    if (threadIdx.x = 0) out[0] = n;  // error: read-only
}
