find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
ostro_add_tests(cli_tests ostro_run nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(cli_tests PRIVATE OSTRO_PROGRAM="$<TARGET_FILE:ostro>")

add_library(faulty_disk MODULE shim/faulty_disk.cpp)
target_compile_definitions(cli_tests PRIVATE OSTRO_FAULTY_DISK="$<TARGET_FILE:faulty_disk>")
add_dependencies(cli_tests ostro faulty_disk)
