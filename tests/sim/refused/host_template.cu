template <typename T>
T twice(T x) {
    return 2 * x;
}
__device__ float four(float x) {
    return twice(twice(x));  // error: `twice` is a host function
}
