find_package(VTK REQUIRED QUIET COMPONENTS CommonCore utf8)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_io_case STATIC ${sources})
# The library's target gained its namespace in yaml-cpp 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_target yaml-cpp::yaml-cpp)
else()
  set(yaml_target yaml-cpp)
endif()
target_link_libraries(ostro_io_case PUBLIC ostro_setup
                      PRIVATE ostro_io_shapes fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash VTK::CommonCore VTK::utf8
                              ${yaml_target})

# The templates become string literals.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(entries "")
foreach(template ${templates})
  get_filename_component(name ${template} NAME_WE)
  file(READ ${template} text)
  string(APPEND entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/case_templates.inc CONTENT "@entries@" @ONLY)
target_include_directories(ostro_io_case PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
