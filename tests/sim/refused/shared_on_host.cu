void run() {
    __shared__ float tile[32];  // error: declare it in a kernel
}
