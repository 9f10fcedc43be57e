template <typename Value>
__global__ void kernel(Value* out) {
    extern __shared__ Value cells[];  // error: must have one type
    *out = cells[0];
}
void launch(int* ints, float* floats) {
    kernel<<<1, 1>>>(ints);
    kernel<<<1, 1>>>(floats);
}
