float half(float x) { return x / 2; }
__global__ void kernel(float* out) {
    out[0] = half(out[0]);  // error: `half` is a host function
}
