# The program under a real launcher, on this machine alone.
get_property(launcher GLOBAL PROPERTY OSTRO_MPIEXEC)
find_package(Python3 COMPONENTS Interpreter)
if(NOT launcher OR NOT Python3_FOUND)
  message(STATUS "Leaving out the tests under a launcher, which need MPI and Python")
  return()
endif()

add_executable(world_checks world_checks.cpp)
target_link_libraries(world_checks PRIVATE ostro_world)
set_target_properties(world_checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(suite Agreement Restart Failures Memory Messages Launchers)
  add_test(NAME Mpi.${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mpi_test.py ${suite})
  set_tests_properties(Mpi.${suite} PROPERTIES LABELS ranks PROCESSORS 2 ENVIRONMENT
    "OSTRO=$<TARGET_FILE:ostro>;WORLD_CHECKS=$<TARGET_FILE:world_checks>;MPIEXEC=${launcher}")
endforeach()
