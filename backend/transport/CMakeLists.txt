# The kernels of the scalars. Without traps, a choice between two results can be vectorised.
file(GLOB units CONFIGURE_DEPENDS *.cpp)
set_property(SOURCE ${units} TARGET_DIRECTORY ostro_backend PROPERTY COMPILE_OPTIONS
  $<$<CONFIG:Release>:-O2> -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
if(OSTRO_HAS_CUDA)
  set_property(SOURCE ${units} TARGET_DIRECTORY ostro_backend PROPERTY COMPILE_DEFINITIONS OSTRO_TRANSPORT_ON_CUDA)
  file(GLOB units CONFIGURE_DEPENDS *.cpp *.cu)
endif()
target_sources(ostro_backend PRIVATE ${units})
