find_package(VTK REQUIRED QUIET COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOXML)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_io_shapes STATIC ${sources})
target_link_libraries(ostro_io_shapes PUBLIC ostro_geometry
                      PRIVATE fmt::fmt PNG::PNG TIFF::TIFF PkgConfig::xxhash VTK::CommonCore VTK::CommonDataModel
                              VTK::CommonExecutionModel VTK::IOXML)
