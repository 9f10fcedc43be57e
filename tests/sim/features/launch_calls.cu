#include "support.cuh"

// Its constructors and its destructor run on the host alone.
struct Counted {
    explicit Counted(int* cells) : cells(cells), owners(new int(1)) {}
    Counted(const Counted& other) : cells(other.cells), owners(other.owners) { ++*owners; }
    ~Counted() {
        if (--*owners == 0) delete owners;
    }

    int* cells;
    int* owners;
};

__global__ void number(Counted counted) {
    counted.cells += threadIdx.x;  // each thread has a copy of its own
    *counted.cells = threadIdx.x;
}

struct Wide {
    double values[5];
};

__global__ void __launch_bounds__(128) mix(char tag, int, Wide wide, int* __restrict__ out) {
    extern __shared__ int scratch[];
    scratch[threadIdx.x] = tag + wide.values[threadIdx.x % 5];
    out[threadIdx.x] = scratch[threadIdx.x];
}

template <typename... Terms>
__global__ void addAll(int* out, Terms... terms) {
    out[threadIdx.x] = (threadIdx.x + ... + terms);
}

void CUDART_CB showFirst(void* cells) { printf("host function: %d\n", *static_cast<int*>(cells)); }

void CUDART_CB showStatusOf(cudaStream_t, cudaError_t status, void* name) {
    printf("%s: %d\n", static_cast<const char*>(name), status);
}

int main() {
    const Array<int> array(8);
    number<<<1, 8>>>(Counted(array));
    array.show("by value");

    char tag = 3;
    int unused = 0;
    Wide wide{{10, 20, 30, 40, 50}};
    int* out = array;
    void* arguments[] = {&tag, &unused, &wide, &out};
    SHOW_STATUS(cudaFuncSetAttribute(mix, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    SHOW_STATUS(cudaLaunchKernel((const void*)mix, 1, 8, arguments, 60000, nullptr));
    array.show("from an array");

    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, mix);
    printf("%d threads, %d bytes\n", attributes.maxThreadsPerBlock,
           attributes.maxDynamicSharedSizeBytes);
    cudaFuncGetAttributes(&attributes, number);
    printf("%d threads, %d bytes\n", attributes.maxThreadsPerBlock,
           attributes.maxDynamicSharedSizeBytes);
    int blocks = 0, threads = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, mix, 96, 20000);
    printf("%d blocks\n", blocks);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, number);
    printf("%d blocks of %d\n", blocks, threads);

    cudaStream_t stream;
    cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1);
    addAll<<<1, 8, 0, stream>>>(out, 100, 'a', 2L);
    cudaLaunchHostFunc(stream, showFirst, out);
    cudaStreamAddCallback(stream, showStatusOf, const_cast<char*>("callback"), 0);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
}
