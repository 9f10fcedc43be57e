__global__ void kernel(float* out, int n) {
    printf("%d", n);  // error: #include <stdio.h>
}
