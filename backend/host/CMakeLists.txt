add_library(ostro_host STATIC control_groups.cpp cores.cpp text_files.cpp)
target_link_libraries(ostro_host PUBLIC ostro_core PRIVATE OpenMP::OpenMP_CXX)
