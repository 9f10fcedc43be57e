__global__ void kernel(float* out, int n) {
    out[0] = -FLT_MAX;  // error: #include <float.h>
}
