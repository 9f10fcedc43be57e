add_subdirectory(sim)

file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(labs_core STATIC ${core_sources})
target_include_directories(labs_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(labs_core PUBLIC fmt::fmt)

file(GLOB format_sources CONFIGURE_DEPENDS formats/*.cpp)
add_library(labs_formats STATIC ${format_sources})
target_link_libraries(labs_formats PUBLIC labs_core PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

add_library(labs_device STATIC device/backend.cpp)
target_link_libraries(labs_device PUBLIC labs_core)
if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
    target_link_libraries(labs_device PUBLIC CUDA::cudart_static)
else()
    target_link_libraries(labs_device PUBLIC sim)
    target_compile_definitions(labs_device PUBLIC LABS_SIMULATOR)
endif()

add_library(labs_exercise STATIC exercise/table.cpp)
target_link_libraries(labs_exercise PUBLIC labs_device)

add_library(labs_program STATIC program/program.cpp)
target_link_libraries(labs_program PUBLIC labs_exercise labs_formats nlohmann_json::nlohmann_json)

add_subdirectory(check)
