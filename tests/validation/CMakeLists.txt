ostro_add_tests(validation_tests ostro_solver ostro_io_case ostro_io_surface)

# A test for each case of the quick set of `ostro validate`, which fails if an `expect` entry does.
set(cases ${PROJECT_SOURCE_DIR}/cases)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases}/reduced.txt)
file(STRINGS ${cases}/reduced.txt lines REGEX "^[a-z]")
foreach(line ${lines})
  string(REGEX MATCH "^[a-z0-9_]+" name "${line}")
  list(APPEND listed_cases ${name})
  if(NOT line MATCHES "full only$")
    add_test(NAME Cases.${name} COMMAND ostro validate ${name} --cases ${cases} --threads 1)
    set_tests_properties(Cases.${name} PROPERTIES LABELS validation)
  endif()
endforeach()

# Small ones among the generated cases, one of each kind.
foreach(seed 48 55 68 87 28 71)
  add_test(NAME Generated.${seed} COMMAND ostro validate --generated 1 --seed ${seed} --threads 1)
  set_tests_properties(Generated.${seed} PROPERTIES LABELS validation FAIL_REGULAR_EXPRESSION diverged)
endforeach()

add_test(NAME Cases.HavePresetsAndTests
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} "-DTESTED=${listed_cases}"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/presets_test.cmake)
