// clang-format off
__global__ void fill(float* out) {}
void run(float* out) {
    fill<<1, 32>>(out);  // error: three < and three >
}
