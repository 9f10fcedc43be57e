__global__ void fill(float* out) {}
void run(float* out) {
    fill<<<1, 1>>>(out);
    fill(out);  // error: needs a grid and a block
}
