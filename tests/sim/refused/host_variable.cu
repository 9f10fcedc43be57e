int width = 32;
__global__ void kernel(float* out, int n) {
    out[0] = width;  // error: `width` is in the host's memory
}
