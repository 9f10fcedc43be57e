__device__ float half(float x) { return x / 2; }
float expected(float x) {
    return half(x);  // error: `half` is a __device__ function
}
