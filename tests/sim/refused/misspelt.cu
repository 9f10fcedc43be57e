void wait() {
    cudaDeviceSyncronize();  // error: it is spelt `cudaDeviceSynchronize`
}
