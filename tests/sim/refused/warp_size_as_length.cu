__global__ void kernel() {
    __shared__ int sums[warpSize];  // error: write 32
}
