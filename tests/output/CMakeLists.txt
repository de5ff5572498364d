find_package(VTK REQUIRED QUIET COMPONENTS CommonCore CommonDataModel IOXML)
find_package(nlohmann_json REQUIRED)
ostro_add_tests(output_tests ostro_study nlohmann_json::nlohmann_json
                VTK::CommonCore VTK::CommonDataModel VTK::IOXML)
