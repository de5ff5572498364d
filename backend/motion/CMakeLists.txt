# The kernels of moving bodies, in one unit for each back end.
set(units cpu_motion.cpp)
set_property(SOURCE ${units} TARGET_DIRECTORY ostro_backend PROPERTY COMPILE_OPTIONS
  $<$<CONFIG:Release>:-O2> -fno-math-errno)
if(OSTRO_HAS_CUDA)
  set_property(SOURCE ${units} TARGET_DIRECTORY ostro_backend PROPERTY COMPILE_DEFINITIONS OSTRO_MOTION_ON_CUDA)
  list(APPEND units cuda_motion.cu)
endif()
target_sources(ostro_backend PRIVATE ${units})
set_property(SOURCE ${units} TARGET_DIRECTORY ostro_backend PROPERTY INCLUDE_DIRECTORIES
  ${CMAKE_CURRENT_BINARY_DIR}/../interface)
