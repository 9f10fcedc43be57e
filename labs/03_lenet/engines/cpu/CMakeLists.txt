add_library(lab03_lenet_cpu STATIC convolution.cpp cpu_operations.cpp dense.cpp elementwise.cpp matrix.cpp
                             pooling.cpp team.cpp)
target_link_libraries(lab03_lenet_cpu PUBLIC lab03_lenet_network)

# Neither errno nor floating-point traps are used, and either would keep loops from vectorising.
# Unlike -ffast-math, these flags leave NaN and the order of sums alone.
target_compile_options(lab03_lenet_cpu PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=fast)
target_compile_options(lab03_lenet_cpu PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
# clang warns of each `omp simd` loop that it leaves scalar, as it does for unusual pooling windows.
target_compile_options(lab03_lenet_cpu PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)

if(OpenMP_CXX_FOUND)
    target_link_libraries(lab03_lenet_cpu PRIVATE OpenMP::OpenMP_CXX)
else()
    message(STATUS "No OpenMP: the cpu engine will use one core")
    target_compile_options(lab03_lenet_cpu PRIVATE -fopenmp-simd -Wno-unknown-pragmas)
endif()
