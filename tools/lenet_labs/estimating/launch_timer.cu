// Linked into a program for a GPU, this times each of its launches with two events. It writes a
// line for each to the file that LENET_LAUNCH_TIMES names: the milliseconds, the grid and the
// block.
//
// The linker's --wrap=NAME sends the program's calls of NAME to __wrap_NAME.
#include <cstdio>
#include <cstdlib>

namespace {

using Launcher = cudaError_t(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream);

cudaError_t timed(Launcher launch, const void* kernel, dim3 grid, dim3 block, void** arguments,
                  size_t sharedBytes, cudaStream_t stream) {
    static std::FILE* const log = std::fopen(std::getenv("LENET_LAUNCH_TIMES"), "w");
    if (log == nullptr) return launch(kernel, grid, block, arguments, sharedBytes, stream);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start, stream);
    const cudaError_t status = launch(kernel, grid, block, arguments, sharedBytes, stream);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);

    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::fprintf(log, "%g %u %u %u %u %u %u\n", milliseconds, grid.x, grid.y, grid.z, block.x,
                 block.y, block.z);
    std::fflush(log);
    return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
#define TIME_CALLS_OF(name)                                                                      \
    extern "C" Launcher __real_##name;                                                           \
    extern "C" cudaError_t __wrap_##name(const void* kernel, dim3 grid, dim3 block,              \
                                         void** arguments, size_t shared, cudaStream_t stream) { \
        return timed(__real_##name, kernel, grid, block, arguments, shared, stream);             \
    }

TIME_CALLS_OF(cudaLaunchKernel)
TIME_CALLS_OF(cudaLaunchCooperativeKernel)
#if CUDART_VERSION >= 13000  // where <<< >>> calls this one
TIME_CALLS_OF(__cudaLaunchKernel)
#endif
// NOLINTEND(bugprone-reserved-identifier)
