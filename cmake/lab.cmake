# What a lab is built into. Its lab.toml says which exercises it has.

# Writes the lab's table and the declarations of its functions, and learns its exercises' names.
macro(labs_read_manifest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        lab.toml "${LABS_PACKAGE_PARENT}/lenet_labs/table.py")
    labs_python(table "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/generated")
    include("${CMAKE_CURRENT_BINARY_DIR}/generated/exercises.cmake")
endmacro()

# Puts the lab into the kit: ${lab}_library, which has main() and which the caller can add to;
# ${lab}_table; ${lab}_runner, which calls one answer; and ${lab}_judge, which judges what it did.
function(labs_add_lab lab)
    labs_read_manifest()

    file(GLOB definitions CONFIGURE_DEPENDS definitions/*.cpp)
    add_library(${lab}_table STATIC ${definitions} "${CMAKE_CURRENT_BINARY_DIR}/generated/table.cpp")
    target_include_directories(${lab}_table PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}/generated")
    target_link_libraries(${lab}_table PUBLIC labs_exercise)

    # main.cpp only reads arguments, and CLI11 takes three times as long to compile optimised.
    add_library(${lab}_library STATIC main.cpp ${ARGN})
    set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
    target_link_libraries(${lab}_library PUBLIC ${lab}_table labs_program PRIVATE CLI11::CLI11)

    # Nothing refers to a table, which lists itself, nor to all of CUDA, which an answer may use. So
    # these are given as objects: from an archive the linker would leave them out.
    add_executable(${lab}_runner $<TARGET_OBJECTS:${lab}_table>)
    target_link_libraries(${lab}_runner PRIVATE labs_runner ${lab}_table ${LABS_SHARED_CUDA})
    target_link_options(${lab}_runner PRIVATE
        -rdynamic "-Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
    set_property(TARGET ${lab}_runner PROPERTY LINK_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/exports.map")
    labs_compile_in_one_piece(${lab}_table ${lab}_library)
    labs_put_in_kit(${lab}_table ${lab}_library ${lab}_runner)

    if(LABS_CHOSEN_BACKEND STREQUAL "sim")
        add_executable(${lab}_judge $<TARGET_OBJECTS:${lab}_table>)
        target_link_libraries(${lab}_judge PRIVATE labs_judge ${lab}_table)
        labs_put_in_kit(${lab}_judge)
        target_sources(${lab}_runner PRIVATE $<TARGET_OBJECTS:sim>)
    endif()
    if(LABS_HAS_SOLUTIONS)
        labs_add_solved(${lab})
    endif()
endfunction()

# Defines the program `lab`, with the course's own solutions. On the simulator, ${lab}_checked and
# ${lab}_profiled are the same with its exercises watched, and so is ${lab}_estimated unless the
# program itself estimates. ${lab}_exercises is for tests to link.
function(labs_add_solved lab)
    set(modes cuda)
    if(LABS_CHOSEN_BACKEND STREQUAL "sim")
        set(modes ${simulator_mode} checked profiled estimated)
        list(REMOVE_DUPLICATES modes)
    endif()
    list(GET modes 0 usual_mode)
    foreach(mode IN LISTS modes)
        labs_compile_exercises(objects ${mode})
        set(program ${lab}_${mode} EXCLUDE_FROM_ALL)
        if(mode STREQUAL usual_mode)
            set(program ${lab})
            add_library(${lab}_exercises INTERFACE)
            add_dependencies(${lab}_exercises ${lab})
            target_link_libraries(${lab}_exercises INTERFACE ${objects} ${lab}_table)
            set_property(TARGET ${lab}_exercises PROPERTY INTERFACE_LINK_DEPENDS ${objects})
        endif()
        add_executable(${program} ${objects})
        list(GET program 0 program)
        set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
        target_link_libraries(${program} PRIVATE ${lab}_library ${LABS_STATIC_CUDA})
        set_property(GLOBAL APPEND PROPERTY LABS_SOLVED_PROGRAMS ${program})
    endforeach()
endfunction()

function(labs_compile_exercises result mode)
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}/exercises")
    set(compile "${LABS_KIT}/bin/compile-exercise")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${mode}")
    set(objects "")
    foreach(exercise IN LISTS exercises)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${mode}/${exercise}.o")
        add_custom_command(
            OUTPUT "${object}"
            COMMAND "${compile}" ${mode} "${folder}/${exercise}.cu" "${object}"
                    "${functions_of_${exercise}}" "-I${CMAKE_CURRENT_BINARY_DIR}/generated"
                    -include "${folder}/exercises.hpp" -MD -MF "${object}.d"
            DEPENDS "${folder}/${exercise}.cu" "${compile}" $<$<NOT:$<STREQUAL:${mode},cuda>>:simcc>
            DEPFILE "${object}.d"
            COMMENT "Building exercise ${exercise} (${mode})"
            VERBATIM)
        list(APPEND objects "${object}")
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()
