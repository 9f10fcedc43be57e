void run() {
    __constant__ float taps[3];  // error: outside all functions
}
