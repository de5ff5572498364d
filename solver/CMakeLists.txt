# What can be said of a case without any kernel.
file(GLOB setup_sources CONFIGURE_DEPENDS scaling*.cpp advice*.cpp capabilities.cpp cell_network.cpp
     drive_timing.cpp hydrostatics.cpp picks.cpp reference_directions.cpp survey.cpp)
add_library(ostro_setup STATIC ${setup_sources})
target_link_libraries(ostro_setup PUBLIC ostro_core ostro_geometry PRIVATE fmt::fmt OpenMP::OpenMP_CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${setup_sources})
add_library(ostro_solver STATIC ${sources})
target_link_libraries(ostro_solver PUBLIC ostro_setup ostro_world PRIVATE ostro_backend fmt::fmt OpenMP::OpenMP_CXX)
