# CUDA on the CPU: the compiler driver `simcc`, and the library `sim` that its objects link with.
include(CheckCXXCompilerFlag)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_library(SIM_STATIC_BOOST libboost_context.a)
if(SIM_STATIC_BOOST AND NOT DEFINED ENV{CONDA_PREFIX})  # conda-forge has only the shared one
    set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost REQUIRED CONFIG COMPONENTS context)
# libbacktrace lies among GCC's own files. Its header is copied, as clang must not see the others.
find_library(SIM_BACKTRACE NAMES libbacktrace.a backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
find_file(SIM_BACKTRACE_H backtrace.h HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include REQUIRED)
configure_file("${SIM_BACKTRACE_H}" backtrace/backtrace.h COPYONLY)
set(sim_backtrace "${SIM_BACKTRACE}" -Wl,--wrap=dl_iterate_phdr)  # see runtime/source_lines.cpp

file(GLOB sim_runtime CONFIGURE_DEPENDS runtime/*.cpp)
file(GLOB sim_checks CONFIGURE_DEPENDS checks/*.cpp)
add_library(sim STATIC ${sim_runtime} ${sim_checks})
target_include_directories(sim SYSTEM INTERFACE include)
target_include_directories(sim PRIVATE . include)
target_include_directories(sim SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/backtrace")
target_compile_features(sim PRIVATE cxx_std_20)
target_compile_definitions(sim PUBLIC LABS_SIMULATOR)
target_link_libraries(sim PRIVATE ${sim_backtrace})
target_link_libraries(sim PRIVATE Boost::context fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
# A stopped thread leaves by longjmp, which the fortified version forbids between stacks. Findings
# name only the fields that they need.
target_compile_options(sim PRIVATE -U_FORTIFY_SOURCE -Wno-missing-field-initializers)

# Sets `result` to the flags that this compiler knows.
function(sim_known_flags result)
    foreach(flag IN LISTS ARGN)
        string(MAKE_C_IDENTIFIER "SIM_HAS${flag}" known)
        check_cxx_compiler_flag(${flag} ${known})
        if(${known})
            list(APPEND flags ${flag})
        endif()
    endforeach()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# How simcc calls the compiler. Most of these make it as lenient as nvcc.
set(sim_common_flags -std=gnu++17 -fPIC -fno-semantic-interposition -fno-strict-aliasing -fwrapv
    -fno-builtin-printf -fstack-clash-protection -Wno-narrowing -Wno-write-strings
    -Wno-unknown-pragmas -Wno-attributes -Wno-sizeof-array-argument -Wno-unused-result)
set(sim_plain_flags -O2 -fno-math-errno)
# Optimisation would remove accesses and merge barriers. ThreadSanitizer's instrumentation calls
# checks/hooks.cpp before every access; its library is never linked.
set(sim_checked_flags -O0 -gdwarf-4 -g1 -fno-builtin -fno-stack-protector -fsanitize=thread)
set(sim_profiled_flags -fsanitize-coverage=trace-pc)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    sim_known_flags(recent_flags -ftrivial-auto-var-init=pattern -fno-unreachable-traps)
    list(APPEND sim_common_flags -fno-gnu-unique)
    list(APPEND sim_checked_flags ${recent_flags} -fsanitize=bounds -DCUDA_SIM_SHOW_VECTOR_STORES
        --param=tsan-instrument-func-entry-exit=0)
else()
    list(APPEND sim_common_flags -fno-strict-return -Wno-register -Wno-pass-failed
        -Wno-unused-command-line-argument)
    list(APPEND sim_checked_flags -ftrivial-auto-var-init=pattern -fsanitize=array-bounds
        -fno-sanitize-thread-func-entry-exit -mllvm -tsan-instrument-read-before-write)
    list(APPEND sim_profiled_flags -fsanitize-coverage=no-prune)
endif()
set(sim_support_libraries ${sim_backtrace} $<TARGET_FILE:Boost::context> $<TARGET_FILE:fmt::fmt>
    -Wl,-rpath,$<TARGET_FILE_DIR:Boost::context> -Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt> -pthread)

configure_file(compiler/toolchain.cpp.in toolchain.cpp.in @ONLY)
file(GENERATE OUTPUT compiler/toolchain.cpp INPUT "${CMAKE_CURRENT_BINARY_DIR}/toolchain.cpp.in")

file(GLOB simcc_sources CONFIGURE_DEPENDS compiler/*.cpp)
add_executable(simcc ${simcc_sources} "${CMAKE_CURRENT_BINARY_DIR}/compiler/toolchain.cpp")
target_include_directories(simcc PRIVATE compiler)
target_compile_features(simcc PRIVATE cxx_std_20)
target_link_libraries(simcc PRIVATE fmt::fmt)

# Every new workspace builds these first, and a folder compiles three times as fast in one piece.
option(SIM_UNITY_BUILD "Compile each folder of the simulator as one unit" ON)
set_target_properties(sim simcc PROPERTIES UNITY_BUILD ${SIM_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sim_runtime} PROPERTIES UNITY_GROUP runtime)
set_source_files_properties(${sim_checks} PROPERTIES UNITY_GROUP checks)
set_source_files_properties(checks/json.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
set_source_files_properties(${simcc_sources} PROPERTIES UNITY_GROUP compiler)
target_compile_options(sim PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(simcc PRIVATE $<$<CONFIG:Release>:-O1>)
