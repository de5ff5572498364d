find_package(PNG REQUIRED)
ostro_add_tests(picture_tests ostro_report ostro_io_case PNG::PNG)
