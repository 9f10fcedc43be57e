__global__ void kernel(float* out, int n) {
    out[0] = sqrt(n);  // error: call `sqrtf`
}
