set(inner_loops vectors/baseline.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND inner_loops vectors/avx2.cpp vectors/avx512.cpp)
endif()
add_library(lab03_lenet_cpu STATIC convolution.cpp cpu_engine.cpp cpu_trace.cpp gradients.cpp group.cpp
                                   instruction_set.cpp shared_network.cpp team.cpp ${inner_loops})
target_link_libraries(lab03_lenet_cpu PUBLIC lab03_lenet_network)
labs_compile_in_one_piece(lab03_lenet_cpu)

# Neither errno nor floating-point traps are used, and either would keep loops from vectorising.
# Unlike -ffast-math, these flags leave NaN and the order of sums alone.
set_source_files_properties(${inner_loops} PROPERTIES
    COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-ffp-contract=fast;$<$<NOT:$<CONFIG:Debug>>:-O3>")

if(OpenMP_CXX_FOUND)
    target_link_libraries(lab03_lenet_cpu PRIVATE OpenMP::OpenMP_CXX)
else()
    message(STATUS "No OpenMP: the cpu engine will use one core")
    target_compile_options(lab03_lenet_cpu PRIVATE -fopenmp-simd -Wno-unknown-pragmas)
endif()
