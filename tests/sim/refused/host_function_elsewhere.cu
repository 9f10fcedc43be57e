float weight(int i);
__global__ void kernel(float* out, int n) {
    out[0] = weight(n);  // error: `weight` is a host function
}
