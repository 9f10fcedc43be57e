# Chooses what .cu files are built for: a GPU with nvcc, or the simulator with simcc.
# Sets LABS_CHOSEN_BACKEND, and defines labs_cuda_sources().

set(LABS_BACKEND auto CACHE STRING "auto, cuda or sim; auto is cuda when a kernel runs on a GPU")
set_property(CACHE LABS_BACKEND PROPERTY STRINGS auto cuda sim)
if(NOT LABS_BACKEND MATCHES "^(auto|cuda|sim)$")
    message(FATAL_ERROR "LABS_BACKEND is '${LABS_BACKEND}', and must be auto, cuda or sim.")
endif()

set(LABS_CHOSEN_BACKEND ${LABS_BACKEND})
if(LABS_BACKEND STREQUAL "auto")
    labs_python(backend)
    set(LABS_CHOSEN_BACKEND ${python_output})
endif()
message(STATUS "Back end: ${LABS_CHOSEN_BACKEND}")

if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
    include(CheckLanguage)
    check_language(CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
        unset(CMAKE_CUDA_COMPILER CACHE)  # look again next time
        message(FATAL_ERROR "There is no usable nvcc. Install the CUDA Toolkit, or build for the "
                            "CPU simulator with -DLABS_BACKEND=sim.")
    endif()
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        labs_python(architecture "${CMAKE_CUDA_COMPILER}")
        set(CMAKE_CUDA_ARCHITECTURES ${python_output} CACHE STRING "Compute capabilities, as 75;90")
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 17)
    find_package(CUDAToolkit 12 REQUIRED)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")

    # A program takes CUDA's runtime along. A runner shares it with the answer that it loads.
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)
    set(LABS_STATIC_CUDA CUDA::cudart_static)
    set(LABS_SHARED_CUDA CUDA::cudart)

    foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
        if(architecture MATCHES "^([0-9]+)")
            set(number ${CMAKE_MATCH_1})
            string(APPEND LABS_NVCC_TARGETS " -gencode arch=compute_${number},code=sm_${number}"
                                            " -gencode arch=compute_${number},code=compute_${number}")
        else()
            string(APPEND LABS_NVCC_TARGETS " -arch=${architecture}")
        endif()
    endforeach()
endif()

# Adds .cu files to a target of the current folder, with that target's includes and definitions.
# On the simulator they are built plain, unless the target's property SIM_MODE names another mode.
function(labs_cuda_sources target)
    if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
        target_sources(${target} PRIVATE ${ARGN})
        return()
    endif()
    get_target_property(mode ${target} SIM_MODE)
    if(NOT mode)
        set(mode plain)
    endif()
    # simcc brings its own headers, and would take these for a part of the program.
    set(includes "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,/sim/include$>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM name)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o")
        add_custom_command(
            OUTPUT "${object}"
            COMMAND simcc --mode ${mode} -c "${source}" -o "${object}" -MD -MF "${object}.d"
                    "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
                    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            DEPENDS simcc "${source}"
            DEPFILE "${object}.d"
            COMMENT "Building ${name}.cu for the simulator"
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE "${object}")
    endforeach()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
