__global__ void kernel(float* out, int n) {
    if (n < 0) throw n;  // error: no exceptions
}
