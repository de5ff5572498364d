ostro_add_tests(fuzz_tests ostro_io_case ostro_io_shapes)

# The fuzzers themselves need Clang. README.md has the commands.
if(OSTRO_SANITIZE MATCHES "fuzzer-no-link")
  add_library(ostro_fuzz_targets STATIC fuzz_targets.cpp)
  target_link_libraries(ostro_fuzz_targets PUBLIC ostro_io_case ostro_io_shapes)
  add_custom_target(fuzzers)
  foreach(reader case expression table shape)
    configure_file(libfuzzer.cpp.in fuzz_${reader}.cpp)
    add_executable(fuzz_${reader} ${CMAKE_CURRENT_BINARY_DIR}/fuzz_${reader}.cpp)
    target_link_libraries(fuzz_${reader} PRIVATE ostro_fuzz_targets -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${reader})
  endforeach()
endif()
