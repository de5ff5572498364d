find_package(VTK REQUIRED QUIET COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOXML)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_io_fields STATIC ${sources})
target_link_libraries(ostro_io_fields PUBLIC ostro_io_support
                      PRIVATE ostro_io_shapes fmt::fmt PkgConfig::xxhash VTK::CommonCore VTK::CommonDataModel
                              VTK::CommonExecutionModel VTK::IOXML)
