find_package(PkgConfig REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET GLOBAL muparser)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_core STATIC ${sources})
target_link_libraries(ostro_core PUBLIC ostro_options PRIVATE fmt::fmt PkgConfig::muparser)
