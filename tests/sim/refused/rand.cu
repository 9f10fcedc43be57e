__global__ void kernel(float* out, int n) {
    out[0] = rand();  // error: `rand` exists only on the host
}
