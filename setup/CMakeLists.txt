# What can be said of a case without any kernel.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_setup STATIC ${sources})
target_link_libraries(ostro_setup PUBLIC ostro_core ostro_geometry PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
