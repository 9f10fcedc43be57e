void fill(float* out) {}
void run(float* out) {
    fill<<<1, 1>>>(out);  // error: only a __global__ function
}
