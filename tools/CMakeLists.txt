find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ostro ${sources})
target_link_libraries(ostro PRIVATE ostro_io_output CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

# TEMPORARY, until both files exist.
foreach(pair check:Check bench:Bench)
  string(REPLACE ":" ";" pair ${pair})
  list(GET pair 0 name)
  list(GET pair 1 type)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp)
    file(CONFIGURE OUTPUT missing_${name}.cpp CONTENT "#include \"tools/commands.hpp\"\nint ostro::${name}_command(const ${type}Options&) { return 4; }\n")
    target_sources(ostro PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/missing_${name}.cpp)
  endif()
endforeach()
