__global__ void kernel(float* out, int n) {
    __shared__ float left[80][80];
    __shared__ float right[80][80];  // error: 48 KB
    left[n][threadIdx.x] = right[n][threadIdx.x] = out[n];
    __syncthreads();
    out[n] = left[threadIdx.x][n] + right[threadIdx.x][n];
}
