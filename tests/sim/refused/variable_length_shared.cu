__global__ void kernel(float* out, int n) {
    __shared__ float tile[n];  // error: extern __shared__
    out[0] = tile[0];
}
