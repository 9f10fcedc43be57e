__device__ float half(float x) { return x / 2; }
__host__ __device__ float quarter(float x) {
    return half(half(x));  // error: `half` is a __device__ function
}
