#include <iostream>
__global__ void kernel(float* out, int n) {
    std::cout << n;  // error: use printf
}
