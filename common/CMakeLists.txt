if(LABS_CHOSEN_BACKEND STREQUAL "sim")
    add_subdirectory(sim)
endif()

file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(labs_core STATIC ${core_sources})
target_include_directories(labs_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(labs_core PUBLIC fmt::fmt)

file(GLOB format_sources CONFIGURE_DEPENDS formats/*.cpp)
add_library(labs_formats STATIC ${format_sources})
target_link_libraries(labs_formats PUBLIC labs_core PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

add_library(labs_device STATIC device/backend.cpp device/estimate.cpp)
target_link_libraries(labs_device PUBLIC labs_core)
if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
    target_link_libraries(labs_device PUBLIC CUDA::toolkit)
else()
    target_link_libraries(labs_device PUBLIC sim)
endif()

# The table, with as much of the checks as it takes for a definition to stand in for its exercise.
set(model_sources check/layers.cpp check/model.cpp check/trial.cpp)
add_library(labs_exercise STATIC exercise/stand_in.cpp exercise/table.cpp ${model_sources})
target_link_libraries(labs_exercise PUBLIC labs_device)

add_library(labs_program STATIC program/program.cpp)
target_link_libraries(labs_program PUBLIC labs_exercise labs_formats nlohmann_json::nlohmann_json)
labs_put_in_kit(labs_core labs_formats labs_device labs_exercise labs_program)

# The judge never starts CUDA. The runner, its child, calls the student's code.
file(GLOB judge_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" check/*.cpp)
list(REMOVE_ITEM judge_sources ${model_sources})
add_library(labs_judge STATIC EXCLUDE_FROM_ALL ${judge_sources})
target_link_libraries(labs_judge PUBLIC labs_exercise labs_formats -pthread PRIVATE nlohmann_json::nlohmann_json)
# Everyone who builds the kit waits for this, and the JSON library is slow to optimise.
target_compile_options(labs_judge PRIVATE -O1)
set_source_files_properties(check/json.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(labs_runner STATIC check/runner/arrays.cpp check/runner/main.cpp)
target_link_libraries(labs_runner PUBLIC labs_exercise labs_formats ${CMAKE_DL_LIBS})
target_compile_options(labs_runner PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
labs_cuda_sources(labs_runner check/runner/tick.cu)

# Each has a main(), so they stay out of kit/lib, all of which a lab's program is linked with.
set_target_properties(labs_judge labs_runner PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${LABS_KIT}/checks")

labs_compile_in_one_piece(labs_core labs_formats labs_exercise labs_judge labs_runner)
