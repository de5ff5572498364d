file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_statistics STATIC ${sources})
target_link_libraries(ostro_statistics PUBLIC ostro_core)
