// A kernel may read its program's constants, wherever those are loaded, but not its variables.
#include <stdio.h>

struct Word {
    const char* letters;
    int length;
};

const int kPrimes[] = {2, 3, 5};
const Word kWords[] = {{"one", 3}, {"three", 5}};  // the loader fills in its addresses
__device__ int onDevice = 7;
int onHost = 1;

// simcc does not ask who calls such a function, so only the run can tell.
inline __host__ __device__ int lookUp(int i) {
    const int known = kPrimes[i] + "abc"[i] + kWords[i].letters[i] + kWords[i].length;
    return known + onHost;  // globals: warning host-pointer-in-kernel host-variable
}

__global__ void add(int* sum, int i) { *sum = lookUp(i) - onDevice; }

int main() {
    int* sum;
    cudaMallocManaged(&sum, sizeof(int));  // globals: warning leak never-freed
    add<<<1, 1>>>(sum, 1);
    cudaDeviceSynchronize();
    printf("%d\n", *sum);
}
