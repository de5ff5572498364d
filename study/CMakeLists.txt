find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ostro_study STATIC ${sources})
target_link_libraries(ostro_study PUBLIC ostro_run
                      PRIVATE ostro_report fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
                              PkgConfig::xxhash Threads::Threads)
