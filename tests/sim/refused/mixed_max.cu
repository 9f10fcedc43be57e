__global__ void kernel(float* out) {
    out[0] = max(0, out[0]);  // error: two values of one type
}
