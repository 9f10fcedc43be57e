# The kit is all that is built without a solution. The target `kit` gathers it in kit/ of the build
# folder, from where it can be copied anywhere.

set(LABS_KIT "${PROJECT_BINARY_DIR}/kit")
file(MAKE_DIRECTORY "${LABS_KIT}/lib" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_custom_target(kit ALL COMMAND "${CMAKE_COMMAND}" -E touch "${LABS_KIT}/complete"
                  COMMENT "Built target kit" VERBATIM)

function(labs_put_in_kit)
    set_target_properties(${ARGN} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${LABS_KIT}/bin" ARCHIVE_OUTPUT_DIRECTORY "${LABS_KIT}/lib")
    add_dependencies(kit ${ARGN})
endfunction()

# A target's files compile about three times as fast in one piece, as they share most headers. Their
# private names must then differ. A file with options of its own is still compiled alone.
function(labs_compile_in_one_piece)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Copies other projects' libraries into the kit, so that linking a program needs no -dev package.
# Sets `result` to their names there. A shared one takes the name by which programs ask for it.
function(labs_copy_libraries result)
    foreach(library IN LISTS ARGN)
        if(TARGET ${library})
            get_target_property(library ${library} LOCATION)
        endif()
        cmake_path(GET library FILENAME name)
        execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE header)
        if(header MATCHES "SONAME +([^\n]+)")
            set(name "${CMAKE_MATCH_1}")
        endif()
        configure_file("${library}" "${LABS_KIT}/lib/${name}" COPYONLY)
        list(APPEND names "${name}")
    endforeach()
    list(JOIN names " " names)
    set(${result} "${names}" PARENT_SCOPE)
endfunction()

# A course that came in a zip has lost its files' permissions, so they cannot be inherited.
function(labs_add_script name)
    configure_file(cmake/${name}.in "${LABS_KIT}/bin/${name}" @ONLY FILE_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

# The headers that an answer may include, besides its lab's.
foreach(header exercise/prelude device/check device/buffer core/hash core/random core/tensor
               reference/shapes)
    configure_file(common/${header}.hpp "${LABS_KIT}/include/${header}.hpp" COPYONLY)
endforeach()

if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
    set(program_linker "'${CMAKE_CXX_COMPILER}'")
    set(program_flags "-L'${CUDAToolkit_LIBRARY_DIR}' -Wl,-rpath,'${CUDAToolkit_LIBRARY_DIR}'")
    string(APPEND program_flags " -lcudart_static -ldl -lrt -pthread")
    if(TARGET CUDA::cublas)
        cmake_path(GET CUDA_cublas_LIBRARY PARENT_PATH folder)
        string(APPEND program_flags " -Wl,--as-needed -L'${folder}' -lcublas")
    endif()
else()
    set(program_linker "\"$kit/bin/simcc\"")
endif()
find_package(OpenMP COMPONENTS CXX)
foreach(name library IN ZIP_LISTS OpenMP_CXX_LIB_NAMES OpenMP_CXX_LIBRARIES)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")  # each g++ brings its own
        set(library -l${name})
    endif()
    string(APPEND program_flags " '${library}'")
endforeach()
labs_copy_libraries(program_libraries fmt::fmt ZLIB::ZLIB)
labs_add_script(link-program)
labs_add_script(compile-exercise)

# A private lab is built after the kit, by build-checks, from what kit/checks/ holds.
get_target_property(folder fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
file(COPY "${folder}/fmt" DESTINATION "${LABS_KIT}/checks" NO_SOURCE_PERMISSIONS)
configure_file(cmake/exports.map "${LABS_KIT}/checks/exports.map" COPYONLY)
set(checks_compiler "'${CMAKE_CXX_COMPILER}'")
if(SKBUILD)
    set(checks_compiler "\${CXX:-c++}")
endif()
if(LABS_CHOSEN_BACKEND STREQUAL "cuda")
    list(JOIN CUDAToolkit_INCLUDE_DIRS "' -isystem '" folders)
    set(checks_includes "-isystem '${folders}'")
    cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH folder)
    set(checks_flags "-L'${folder}' -Wl,-rpath,'${folder}' -lcudart")
else()
    set(checks_includes "-DLABS_SIMULATOR -isystem \"$kit/sim/include\"")
    set(checks_flags "-lsim -Wl,--wrap=dl_iterate_phdr -lbacktrace")
endif()
labs_add_script(build-checks)
