# What pip installs in lenet_labs/course/: the course without its solutions and, in built/, the kit
# and the solved labs' programs.

get_property(programs GLOBAL PROPERTY LABS_SOLVED_PROGRAMS)
set_target_properties(${programs} PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS ${programs} DESTINATION built/bin)
install(DIRECTORY "${LABS_KIT}" DESTINATION built USE_SOURCE_PERMISSIONS)

labs_python(course "${PROJECT_BINARY_DIR}/course")
install(DIRECTORY "${PROJECT_BINARY_DIR}/course/" DESTINATION . USE_SOURCE_PERMISSIONS)
