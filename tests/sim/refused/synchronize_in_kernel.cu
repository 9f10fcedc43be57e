__global__ void kernel(float* out, int n) {
    cudaDeviceSynchronize();  // error: exists only on the host
}
