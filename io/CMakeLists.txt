add_subdirectory(shapes)
add_subdirectory(case)
add_subdirectory(surface)
add_subdirectory(output)
