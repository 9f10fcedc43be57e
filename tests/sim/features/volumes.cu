#include "support.cuh"

__global__ void raise(cudaPitchedPtr volume) {
    char* row =
        static_cast<char*>(volume.ptr) + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch;
    reinterpret_cast<int*>(row)[threadIdx.x] += 100 * threadIdx.z;
}

__global__ void negate(int* cells) { cells[threadIdx.x] = -cells[threadIdx.x]; }

int main() {
    const Array<int> host(4 * 3 * 2, 24);
    const cudaExtent extent = make_cudaExtent(4 * sizeof(int), 3, 2);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(host, extent.width, 4, 3);
    copy.extent = extent;
    copy.kind = cudaMemcpyDefault;
    cudaMalloc3D(&copy.dstPtr, extent);
    SHOW_STATUS(cudaMemcpy3D(&copy));
    SHOW_STATUS(cudaMemset2D(copy.dstPtr.ptr, copy.dstPtr.pitch, 0, 2 * sizeof(int), 2));
    raise<<<1, dim3(4, 3, 2)>>>(copy.dstPtr);
    SHOW_STATUS(cudaMemcpy2DAsync(host, extent.width, copy.dstPtr.ptr, copy.dstPtr.pitch,
                                  extent.width, 6, cudaMemcpyDefault));
    host.show("volume", 24);
    cudaFree(copy.dstPtr.ptr);

    int* plain = new int[4]{1, 2, 3, 4};
    int* mapped = nullptr;
    SHOW_STATUS(cudaHostRegister(plain, 4 * sizeof(int), cudaHostRegisterMapped));
    cudaHostGetDevicePointer(&mapped, plain, 0);
    negate<<<1, 4>>>(mapped);
    cudaDeviceSynchronize();
    printf("%d %d\n", plain[0], plain[3]);
    SHOW_STATUS(cudaHostUnregister(plain));
    SHOW_STATUS(cudaHostUnregister(plain));
    delete[] plain;
}
