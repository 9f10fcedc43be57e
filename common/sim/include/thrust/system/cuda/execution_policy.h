// The real one needs nvcc. <sim/thrust.hpp> has thrust::cuda::par.
#pragma once
