__global__ void kernel(float* out, int n) {
    int i = threadIdx + n;  // error: `threadIdx.x`
}
