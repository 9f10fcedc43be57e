# Builds a lab's program from your exercises:
#   cmake -S . -B build/sim -DLABS_BACKEND=sim
#   cmake --build build/sim --target lab01_matrix
#   build/sim/bin/lab01_matrix 4
# The rest of each lab is in the kit. ./lab finds it, and compiles only the files that you changed.
cmake_minimum_required(VERSION 3.22)
project(LenetLabs LANGUAGES NONE)

set(LABS_BACKEND auto CACHE STRING "auto, cuda or sim; auto is cuda when a kernel runs on a GPU")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
foreach(lab @LABS@)
    add_custom_target(${lab} ALL
        COMMAND sh "${PROJECT_SOURCE_DIR}/lab" build ${lab} --backend ${LABS_BACKEND} -o bin/${lab}
        USES_TERMINAL VERBATIM)
endforeach()
