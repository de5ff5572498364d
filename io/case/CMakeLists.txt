find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_io_case STATIC ${sources})
# The library's target gained its namespace in yaml-cpp 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_target yaml-cpp::yaml-cpp)
else()
  set(yaml_target yaml-cpp)
endif()
target_link_libraries(ostro_io_case PUBLIC ostro_setup
                      PRIVATE ostro_io_shapes fmt::fmt PkgConfig::xxhash
                              ${yaml_target})
