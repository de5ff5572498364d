file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_solver STATIC ${sources})
target_link_libraries(ostro_solver PUBLIC ostro_setup ostro_world PRIVATE ostro_backend fmt::fmt OpenMP::OpenMP_CXX)
