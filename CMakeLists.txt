cmake_minimum_required(VERSION 3.22)
project(LenetLabs VERSION 1.0.0 LANGUAGES CXX)

option(LABS_STRICT "Stop at a warning" OFF)

# The kit's source is this same project, without the solutions, the fused engine or the tests.
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/kit-id")
    set(LABS_HAS_SOLUTIONS ON)
endif()

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;$<$<BOOL:${LABS_STRICT}>:-Werror>>")

# Runs one of the jobs in tools/lenet_labs/for_cmake.py, and sets python_output to what it prints.
find_package(Python3 3.10 REQUIRED)
set(LABS_PACKAGE_PARENT "${PROJECT_SOURCE_DIR}/tools" CACHE PATH "The folder that holds lenet_labs/")
set(LABS_PYTHON "${CMAKE_COMMAND}" -E env "PYTHONPATH=${LABS_PACKAGE_PARENT}:$ENV{PYTHONPATH}"
                "${Python3_EXECUTABLE}" -B -m lenet_labs.for_cmake)
macro(labs_python)
    execute_process(COMMAND ${LABS_PYTHON} ${ARGN} COMMAND_ERROR_IS_FATAL ANY
                    OUTPUT_VARIABLE python_output OUTPUT_STRIP_TRAILING_WHITESPACE)
endmacro()

# pip builds without root, and what it builds must find its libraries wherever it is installed.
if(SKBUILD)
    labs_python(libraries "${PROJECT_BINARY_DIR}/libraries")
    list(PREPEND CMAKE_PREFIX_PATH "${python_output}")
    set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
    set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib" "$ORIGIN/../kit/lib")
endif()

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

include(cmake/backend.cmake)
include(cmake/kit.cmake)
include(cmake/lab.cmake)

add_subdirectory(common)
file(GLOB manifests CONFIGURE_DEPENDS labs/*/lab.toml)
foreach(manifest IN LISTS manifests)
    cmake_path(GET manifest PARENT_PATH lab)
    add_subdirectory("${lab}")
endforeach()

if(SKBUILD)
    include(cmake/wheel.cmake)
elseif(LABS_HAS_SOLUTIONS)
    enable_testing()
    add_subdirectory(tests/cpp)
    include(cmake/install.cmake)
endif()
