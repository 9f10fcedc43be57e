find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
    message(STATUS "Catch2 is not installed, so the C++ tests are left out")
    return()
endif()

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cpp_tests main.cpp ${test_sources})
target_include_directories(cpp_tests PRIVATE "${PROJECT_SOURCE_DIR}/labs")
target_compile_definitions(cpp_tests PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_compile_options(cpp_tests PRIVATE -O0)  # the work is in the libraries, and this builds faster
# This one compiles the reference's loops itself, and the linker may keep its copies for all.
set_source_files_properties(exercises_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(cpp_tests PRIVATE
    lab03_lenet_engines lenet_fused lab01_matrix_exercises lab02_conv_subsampling_exercises lab03_lenet_exercises
    nlohmann_json::nlohmann_json ZLIB::ZLIB Catch2::Catch2 ${LABS_STATIC_CUDA})

# One CTest test for each file, which Catch2 selects by a tag of the file's name.
foreach(source IN LISTS test_sources)
    cmake_path(GET source STEM name)
    add_test(NAME ${name} COMMAND cpp_tests --filenames-as-tags "[#${name}]~[.]")
    file(STRINGS "${source}" long_cases REGEX "\\[\\.full\\]")
    if(long_cases)
        add_test(NAME ${name}_full COMMAND cpp_tests --filenames-as-tags "[#${name}][full]"
                 CONFIGURATIONS full)
    endif()
endforeach()
