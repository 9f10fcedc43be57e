void allocate(float* data) {
    cudaMalloc(data, 64);  // error: &pointer
}
