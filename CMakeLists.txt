cmake_minimum_required(VERSION 3.22)
project(Ostro VERSION 0.1.0 LANGUAGES C CXX)

option(OSTRO_CUDA "Build the CUDA back end when a toolkit is found" ON)
option(OSTRO_TESTS "Build the tests" ON)
set(OSTRO_LATTICES "" CACHE STRING "Lattices to build kernels for; empty for all")
set(OSTRO_COLLISIONS "" CACHE STRING "Collision operators to build kernels for; empty for all")
set(OSTRO_PRECISIONS "" CACHE STRING "Precisions to build kernels for; empty for all")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(OSTRO_HAS_CUDA OFF)
if(OSTRO_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    set(OSTRO_HAS_CUDA ON)
  endif()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

set(OSTRO_GRID_X 0)
set(OSTRO_GRID_Y 0)
set(OSTRO_GRID_Z 0)
configure_file(config_grid.h.in generated/config_grid.h)

# What every target shares. Contraction is off so that every back end gives the same bits.
add_library(ostro_options INTERFACE)
target_include_directories(ostro_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_options(ostro_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off>
  $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false --expt-relaxed-constexpr>)

foreach(folder core collision streaming boundary geometry backend solver io tools)
  add_subdirectory(${folder})
endforeach()
if(OSTRO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
