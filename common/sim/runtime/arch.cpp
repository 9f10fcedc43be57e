// Tells a __host__ __device__ function who is running it.
#include <sim/nvcc.hpp>

#include "context.hpp"

bool cuda_sim::isKernelRunning() { return sim::running == sim::Running::kernel; }
