find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_picture STATIC ${sources})
target_include_directories(ostro_picture SYSTEM PRIVATE ${OSTRO_STB_FOLDER})
target_compile_definitions(ostro_picture PRIVATE OSTRO_FONT="${OSTRO_FONT}")
target_link_libraries(ostro_picture PUBLIC ostro_solver ostro_io_support PRIVATE fmt::fmt PNG::PNG VTK::CommonCore ZLIB::ZLIB)
