__global__ void fill(float* out) {}
void run(float* out, int2 block) {
    fill<<<1, block>>>(out);  // error: each a number or a dim3
}
