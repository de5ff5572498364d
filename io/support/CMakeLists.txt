# What the run loop, the pictures and the reports all need.
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_io_support STATIC ${sources})
target_link_libraries(ostro_io_support PUBLIC ostro_solver PRIVATE ostro_io_case fmt::fmt PkgConfig::xxhash Threads::Threads)
