find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_report STATIC ${sources})
target_link_libraries(ostro_report PUBLIC ostro_picture PRIVATE ostro_io_case fmt::fmt nlohmann_json::nlohmann_json)
