__global__ void kernel(float* out, int n) {
    out[n][n] = 0;  // error: one index, not two
}
