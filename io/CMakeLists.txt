add_subdirectory(shapes)
add_subdirectory(case)
add_subdirectory(output)
