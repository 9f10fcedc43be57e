const float taps[3] = {1, 2, 1};
__global__ void kernel(float* out, int n) {
    out[0] = taps[n];  // error: declare it __constant__
}
