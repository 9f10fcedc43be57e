__global__ void kernel(float* out, int n) {
    float cells[n];  // error: must be a constant
    out[0] = cells[0];
}
