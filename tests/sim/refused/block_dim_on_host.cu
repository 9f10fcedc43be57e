int blocksFor(int n) {
    return n / blockDim.x;  // error: `blockDim` exists only in kernels
}
