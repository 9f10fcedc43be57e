template <typename F>
__global__ void apply(float* out, F f) {
    out[0] = f(out[0]);  // error: this lambda is host code
}
void run(float* out) {
    apply<<<1, 1>>>(out, [](float x) { return x + 1; });
}
