add_library(ostro_streaming STATIC cell_sets.cpp halo_plan.cpp)
target_link_libraries(ostro_streaming PUBLIC ostro_core PRIVATE OpenMP::OpenMP_CXX)
