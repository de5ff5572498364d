# What can be said of a case without any kernel.
file(GLOB setup_sources CONFIGURE_DEPENDS scaling*.cpp advice*.cpp capabilities.cpp)
add_library(ostro_setup STATIC ${setup_sources})
target_link_libraries(ostro_setup PUBLIC ostro_core ostro_geometry PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
