file(GLOB network_sources CONFIGURE_DEPENDS network/*.cpp)
add_library(lenet_network STATIC ${network_sources})
target_include_directories(lenet_network PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(lenet_network PUBLIC labs_formats)

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp)
labs_add_lab(lab03_lenet ${command_sources})
target_link_libraries(lab03_lenet_check PRIVATE lenet_network)
target_link_libraries(lab03_lenet_library PUBLIC lenet_engines)
target_compile_options(lab03_lenet_library PRIVATE -O0)  # glue, which builds twice as fast so

add_subdirectory(engines/cpu)
add_library(lenet_engines STATIC
    engines/choose.cpp engines/kernels/chain.cpp engines/kernels/kernel_operations.cpp)
target_link_libraries(lenet_engines PUBLIC lenet_network lenet_cpu lab03_lenet_table)
target_compile_options(lenet_engines PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
labs_cuda_sources(lenet_engines engines/kernels/given.cu)

if(LABS_WORKSPACE)
    target_compile_definitions(lenet_engines PUBLIC LABS_WORKSPACE)
endif()
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/engines/fused/CMakeLists.txt")
    add_subdirectory(engines/fused)
    target_link_libraries(lenet_engines PUBLIC lenet_fused)
    target_compile_definitions(lenet_engines PUBLIC LABS_HAS_FUSED)
    if(TARGET lab03_lenet_checked)  # its own copy of the kernels takes the place of the library's
        set_target_properties(lab03_lenet_checked PROPERTIES SIM_MODE checked)
        labs_cuda_sources(lab03_lenet_checked engines/fused/kernels.cu)
    endif()
endif()
