find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_run STATIC ${sources})
target_link_libraries(ostro_run PUBLIC ostro_solver ostro_statistics ostro_io_case ostro_io_support ostro_io_fields
                      PRIVATE ostro_io_surface ostro_report ostro_picture fmt::fmt nlohmann_json::nlohmann_json
                              PkgConfig::xxhash Threads::Threads)
