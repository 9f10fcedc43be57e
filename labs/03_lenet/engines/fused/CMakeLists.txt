add_library(lenet_fused STATIC fused_engine.cpp)
target_link_libraries(lenet_fused PUBLIC lab03_lenet_network labs_device)
labs_cuda_sources(lenet_fused kernels.cu)

# fp32 stays fp32, but with the hardware's own division and square root, right to two units in the last
# place, and with numbers under 1e-38 taken as zero.
target_compile_options(lenet_fused PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
