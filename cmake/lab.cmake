# How a lab's exercises become objects, and its objects a program.

foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(architecture MATCHES "^([0-9]+)")
        set(number ${CMAKE_MATCH_1})
        string(APPEND nvcc_targets " -gencode arch=compute_${number},code=sm_${number}"
                                   " -gencode arch=compute_${number},code=compute_${number}")
    else()
        string(APPEND nvcc_targets " -arch=${architecture}")
    endif()
endforeach()
set(LABS_COMPILE_EXERCISE "${PROJECT_BINARY_DIR}/bin/compile-exercise")
# A course that came in a zip has lost its files' permissions, so they cannot be inherited.
configure_file(cmake/compile-exercise.in "${LABS_COMPILE_EXERCISE}" @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Defines the library ${lab}_exercises_${mode}. The lab's table.cpp says which exercises there are,
# and which functions each one defines.
function(labs_add_exercises lab mode)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS table.cpp)
    file(READ table.cpp table)
    set(pattern "TRY_EXERCISE\\(([a-z0-9_]+),[ \r\n]+([A-Za-z0-9_]+)")
    string(REGEX MATCHALL "${pattern}" entries "${table}")
    foreach(entry IN LISTS entries)
        string(REGEX MATCH "${pattern}" _ "${entry}")
        list(APPEND exercises ${CMAKE_MATCH_1})
        list(APPEND functions_of_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    endforeach()
    list(REMOVE_DUPLICATES exercises)

    set(folder "${CMAKE_CURRENT_SOURCE_DIR}/exercises")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${mode}")
    foreach(exercise IN LISTS exercises)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${mode}/${exercise}.o")
        add_custom_command(
            OUTPUT "${object}"
            COMMAND "${LABS_COMPILE_EXERCISE}" $<$<NOT:$<BOOL:${LABS_STRICT}>>:--or-empty> ${mode}
                    "${folder}/${exercise}.cu" "${object}" "${folder}" ${functions_of_${exercise}}
            DEPENDS "${folder}/${exercise}.cu" "${LABS_COMPILE_EXERCISE}"
                    $<$<NOT:$<STREQUAL:${mode},cuda>>:simcc>
            DEPFILE "${object}.d"
            COMMENT "Building exercise ${exercise} (${mode})"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND objects "${object}")
    endforeach()

    # The table refers to exercises weakly, which would not pull them out of an archive.
    add_custom_target(${lab}_objects_${mode} DEPENDS ${objects})
    add_library(${lab}_exercises_${mode} INTERFACE)
    add_dependencies(${lab}_exercises_${mode} ${lab}_objects_${mode})
    target_link_libraries(${lab}_exercises_${mode} INTERFACE ${objects})
    set_property(TARGET ${lab}_exercises_${mode} PROPERTY INTERFACE_LINK_DEPENDS ${objects})
endfunction()

# Defines the program `lab` from main.cpp and the library ${lab}_library, which the caller fills.
# On the simulator, ${lab}_checked and ${lab}_profiled are the same program with its exercises
# watched. ${lab}_exercises is the table with the exercises, for tests to link.
function(labs_add_lab lab)
    add_library(${lab}_table STATIC table.cpp)
    target_include_directories(${lab}_table PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${lab}_table PUBLIC labs_exercise)

    add_library(${lab}_library STATIC ${ARGN})
    target_link_libraries(${lab}_library PUBLIC ${lab}_table labs_program)

    # main.cpp only reads arguments, and CLI11 takes three times as long to compile optimised.
    add_library(${lab}_main OBJECT main.cpp)
    target_link_libraries(${lab}_main PUBLIC ${lab}_library CLI11::CLI11)
    target_compile_options(${lab}_main PRIVATE -O0)

    set(usual_mode cuda)
    if(LABS_CHOSEN_BACKEND STREQUAL "sim")
        set(usual_mode plain)
        foreach(mode checked profiled)
            labs_add_exercises(${lab} ${mode})
            add_executable(${lab}_${mode} EXCLUDE_FROM_ALL)
            target_link_libraries(${lab}_${mode} PRIVATE ${lab}_main ${lab}_exercises_${mode})
        endforeach()
    endif()
    labs_add_exercises(${lab} ${usual_mode})
    add_library(${lab}_exercises INTERFACE)
    target_link_libraries(${lab}_exercises INTERFACE ${lab}_exercises_${usual_mode} ${lab}_table)
    labs_add_checks(${lab})
    add_executable(${lab})
    target_link_libraries(${lab} PRIVATE ${lab}_main ${lab}_exercises_${usual_mode})
endfunction()

# Defines ${lab}_check, which judges the lab's exercises, and ${lab}_runner, an object that
# ./lab check links with one exercise. The runner holds the stand-ins, but its reference functions
# are made private, so an exercise has no other way to them.
function(labs_add_checks lab)
    file(GLOB definitions CONFIGURE_DEPENDS definitions/*.cpp)
    add_executable(${lab}_check EXCLUDE_FROM_ALL checks/main.cpp ${definitions})
    set_target_properties(${lab}_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(${lab}_check PRIVATE labs_check)
    target_compile_options(${lab}_check PRIVATE -O1)

    add_library(${lab}_calls OBJECT EXCLUDE_FROM_ALL checks/calls.cpp)
    target_link_libraries(${lab}_calls PRIVATE ${lab}_table)
    set(parts ${lab}_table labs_runner labs_exercise labs_device labs_formats labs_core)
    list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
    list(POP_FRONT archives table)
    set(runner "${PROJECT_BINARY_DIR}/check/${lab}_runner.o")
    add_custom_command(
        OUTPUT "${runner}"
        COMMAND "${CMAKE_LINKER}" -r --undefined=main -o "${runner}.whole"
                $<TARGET_OBJECTS:${lab}_calls> --whole-archive "${table}" --no-whole-archive ${archives}
        COMMAND "${CMAKE_OBJCOPY}" --wildcard --localize-symbol=_ZN3lab9reference* "${runner}.whole" "${runner}"
        COMMAND "${CMAKE_COMMAND}" -E rm "${runner}.whole"
        DEPENDS ${lab}_calls $<TARGET_OBJECTS:${lab}_calls> ${parts}
        COMMENT "Linking the runner of ${lab}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${lab}_runner DEPENDS "${runner}")
    if(LABS_CHOSEN_BACKEND STREQUAL "sim")
        add_dependencies(${lab}_runner sim simcc)
    endif()
endfunction()

# The command that links a runner with an exercise, one word a line.
set(zlib "-L$<TARGET_FILE_DIR:ZLIB::ZLIB>" "-Wl,-rpath,$<TARGET_FILE_DIR:ZLIB::ZLIB>" -lz)
if(LABS_CHOSEN_BACKEND STREQUAL "sim")
    set(link_words "$<TARGET_FILE:simcc>" OBJECTS ${zlib})
else()
    set(link_words "${CMAKE_CXX_COMPILER}" OBJECTS ${zlib} "$<TARGET_FILE:fmt::fmt>"
        "-Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt>" "$<TARGET_FILE:CUDA::cudart_static>" -ldl -lrt -pthread)
endif()
list(JOIN link_words "\n" link_lines)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/check/link.txt" CONTENT "${link_lines}\n")
