# The subcommands become part of the shared library. The program only calls them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(ostro_commands OBJECT ${sources})
target_link_libraries(ostro_commands PUBLIC ostro_run PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(ostro_commands PRIVATE ostro_picture ostro_report ostro_study)

add_executable(ostro main.cpp)
target_link_libraries(ostro PRIVATE ostro_library ostro_options)
