find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR OSTRO_SANITIZE)  # A sanitizer takes memory of its own.
  return()
endif()

get_property(launcher GLOBAL PROPERTY OSTRO_MPIEXEC)
foreach(suite Host Gpu HugeGrids)
  add_test(NAME Memory.${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/memory_test.py ${suite})
  set_tests_properties(Memory.${suite} PROPERTIES LABELS memory SKIP_REGULAR_EXPRESSION "there is no GPU"
    ENVIRONMENT "OSTRO=$<TARGET_FILE:ostro>;MPIEXEC=${launcher}")
endforeach()
