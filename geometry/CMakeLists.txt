file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_geometry STATIC ${sources})
target_link_libraries(ostro_geometry PUBLIC ostro_core PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
