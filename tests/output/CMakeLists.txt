find_package(VTK REQUIRED QUIET COMPONENTS CommonCore CommonDataModel IOXML)
ostro_add_tests(output_tests ostro_io_output VTK::CommonCore VTK::CommonDataModel VTK::IOXML)
