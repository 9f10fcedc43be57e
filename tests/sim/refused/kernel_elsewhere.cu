void run(float* out) {
    cudaFill<<<1, 1>>>(out);  // error: this file has no kernel `cudaFill`
}
