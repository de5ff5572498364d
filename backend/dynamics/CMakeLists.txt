# The kernels that move free bodies and keep them apart.
set(units cpu_dynamics.cpp)
if(OSTRO_HAS_CUDA)
  set_property(SOURCE cpu_dynamics.cpp TARGET_DIRECTORY ostro_backend PROPERTY COMPILE_DEFINITIONS OSTRO_DYNAMICS_ON_CUDA)
  list(APPEND units cuda_dynamics.cu)
endif()
target_sources(ostro_backend PRIVATE ${units})
