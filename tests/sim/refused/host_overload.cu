__device__ int twice(int x) { return 2 * x; }
float twice(float x) { return 2 * x; }
__global__ void kernel(float* out, int n) {
    out[0] = twice(n);
    out[1] = twice(out[1]);  // error: `twice` is a host function
}
