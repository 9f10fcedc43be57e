__global__ int count(int n) {  // error: a kernel returns nothing
    return n;
}
