__global__ void fill(float* out) {}
void run(float* out) {
    fill<<<32>>>(out);  // error: the grid and the block
}
