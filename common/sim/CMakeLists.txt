# CUDA on the CPU: the compiler driver `simcc`, and the library `sim` that its objects link with.
# Both go into the kit, with the headers and the libraries that simcc looks for beside itself.
find_package(Threads REQUIRED)
# libbacktrace lies among GCC's own files. Its header is copied, as clang must not see the others.
find_library(SIM_BACKTRACE NAMES libbacktrace.a backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
find_file(SIM_BACKTRACE_H backtrace.h HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include REQUIRED)
configure_file("${SIM_BACKTRACE_H}" backtrace/backtrace.h COPYONLY)

file(GLOB sim_runtime CONFIGURE_DEPENDS runtime/*.cpp)
file(GLOB sim_checks CONFIGURE_DEPENDS checks/*.cpp)
file(GLOB sim_libraries CONFIGURE_DEPENDS libraries/*.cpp)
file(GLOB sim_estimates CONFIGURE_DEPENDS estimates/*.cpp)
add_library(sim STATIC ${sim_runtime} ${sim_checks} ${sim_libraries} ${sim_estimates})
target_include_directories(sim SYSTEM INTERFACE include)
target_include_directories(sim PRIVATE . include)
target_include_directories(sim SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/backtrace")
target_compile_definitions(sim PUBLIC LABS_SIMULATOR)
target_link_libraries(sim PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    "${SIM_BACKTRACE}" -Wl,--wrap=dl_iterate_phdr)  # see runtime/source_lines.cpp
# A stopped thread leaves by longjmp, which the fortified version forbids between stacks. Findings
# name only the fields that they need.
target_compile_options(sim PRIVATE -U_FORTIFY_SOURCE -Wno-missing-field-initializers)

# The cards go into the library as text, so that a program needs no file to find them.
file(GLOB cards CONFIGURE_DEPENDS cards/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cards})
foreach(card IN LISTS cards)
    cmake_path(GET card STEM name)
    file(READ "${card}" text)
    string(APPEND shipped_cards "{\"${name}\", R\"card(${text})card\"},\n")
endforeach()
file(CONFIGURE OUTPUT cards/shipped_cards.inc CONTENT "${shipped_cards}" @ONLY)
target_include_directories(sim PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/cards")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*)
foreach(header IN LISTS headers)
    configure_file(${header} "${LABS_KIT}/sim/${header}" COPYONLY)
endforeach()
labs_copy_libraries(support_libraries fmt::fmt "${SIM_BACKTRACE}")

file(GLOB simcc_sources CONFIGURE_DEPENDS compiler/*.cpp)
add_executable(simcc ${simcc_sources})
target_link_libraries(simcc PRIVATE fmt::fmt)
target_compile_definitions(simcc PRIVATE SIM_SUPPORT_LIBRARIES="${support_libraries}"
    SIM_COMPILER="$<$<NOT:$<BOOL:${SKBUILD}>>:${CMAKE_CXX_COMPILER}>")
labs_put_in_kit(sim simcc)
file(CREATE_LINK ../kit/bin/simcc "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/simcc" SYMBOLIC)

# A folder compiles three times as fast in one piece.
option(SIM_UNITY_BUILD "Compile each folder of the simulator as one unit" ON)
set_target_properties(sim simcc PROPERTIES UNITY_BUILD ${SIM_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sim_runtime} PROPERTIES UNITY_GROUP runtime)
set_source_files_properties(${sim_checks} PROPERTIES UNITY_GROUP checks)
set_source_files_properties(${sim_libraries} PROPERTIES UNITY_GROUP libraries)
set_source_files_properties(${sim_estimates} PROPERTIES UNITY_GROUP estimates)
set_source_files_properties(checks/json.cpp estimates/card.cpp estimates/json.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
set_source_files_properties(${simcc_sources} PROPERTIES UNITY_GROUP compiler)
target_compile_options(sim PRIVATE $<$<CONFIG:Release>:-O2> -fopenmp-simd)
target_compile_options(simcc PRIVATE $<$<CONFIG:Release>:-O1>)
