# Every file in cases/ has a configure, a build and a test preset and a test; and nothing else has.
cmake_minimum_required(VERSION 3.22)

file(GLOB cases RELATIVE ${SOURCE}/cases ${SOURCE}/cases/*.yaml)
list(TRANSFORM cases REPLACE "\\.yaml$" "")
list(SORT cases)

function(expect_the_cases what names)
  list(SORT names)
  if(NOT names STREQUAL cases)
    message(SEND_ERROR "The ${what} are\n  ${names}\nbut cases/ holds\n  ${cases}")
  endif()
endfunction()

foreach(kind configure build test)
  execute_process(COMMAND ${CMAKE_COMMAND} --list-presets=${kind} WORKING_DIRECTORY ${SOURCE}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${SOURCE}/CMakePresets.json presets)
  string(JSON count LENGTH "${presets}" ${kind}Presets)
  set(names "")
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON name GET "${presets}" ${kind}Presets ${index} name)
    list(APPEND names ${name})
  endforeach()
  list(REMOVE_ITEM names common shipped release package cpu sanitize sanitize_engine custom)
  expect_the_cases("${kind} presets" "${names}")
endforeach()
expect_the_cases("cases that tests/validation runs" "${TESTED}")
