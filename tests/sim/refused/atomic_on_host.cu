void count(int* total) {
    atomicAdd(total, 1);  // error: `atomicAdd` exists only on the GPU
}
