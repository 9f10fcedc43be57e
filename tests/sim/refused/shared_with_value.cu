__global__ void kernel(float* out, int n) {
    __shared__ float sum = 0;  // error: cannot have an initial value
}
