find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
ostro_add_tests(geometry_tests ostro_io_shapes PNG::PNG TIFF::TIFF)
