# Enables CUDA when a toolkit that can compile Ostro is found, and sets OSTRO_HAS_CUDA.
# A toolkit that cannot gives a CPU build and a warning, never a failed configuration.

# The architecture to compile for when none is named: the local card's, or else portable PTX.
# Empty when the toolkit no longer supports the local card.
function(ostro_choose_architecture nvcc result)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" supported "${listing}")
  list(FILTER supported EXCLUDE REGEX "^[1-6][0-9]$")  # The kernels need compute capability 7.0.
  list(SORT supported COMPARE NATURAL)

  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards RESULT_VARIABLE status ERROR_QUIET TIMEOUT 20)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  string(REPLACE "." "" cards "${cards}")
  if(NOT status EQUAL 0 OR NOT cards)
    list(GET supported 0 oldest)
    set(${result} ${oldest}-virtual PARENT_SCOPE)
    return()
  endif()

  set(chosen "")
  foreach(card ${cards})
    set(best "")
    foreach(architecture ${supported})
      if(architecture EQUAL card)
        set(best ${architecture})
      elseif(architecture LESS card)
        set(best ${architecture}-virtual)  # The driver compiles PTX for a card newer than the toolkit.
      endif()
    endforeach()
    list(APPEND chosen ${best})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# Why `nvcc` cannot compile C++20 with `host_compiler`, or with its own choice if that is "default"; empty if it can.
function(ostro_find_cuda_fault nvcc host_compiler result)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/cuda_probe.cu)
  file(WRITE ${probe} "#include <concepts>\n#include <span>\n"
       "template <std::floating_point T> __global__ void clear(T* value) { *value = 0; }\n"
       "void launch(std::span<float> values) { clear<<<1, 1>>>(values.data()); }\n")
  set(host_option -ccbin ${host_compiler})
  if(host_compiler STREQUAL default)
    set(host_option "")
  endif()
  execute_process(COMMAND ${nvcc} -std=c++20 ${host_option} -ptx ${probe} -o ${probe}.ptx
                  RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(status EQUAL 0)
    set(${result} "" PARENT_SCOPE)
  else()
    string(SUBSTRING "${log}" 0 600 log)
    set(${result} "With ${host_compiler} it said:\n ${log}" PARENT_SCOPE)
  endif()
endfunction()

# The host compilers to try, best first. A distribution's toolkit often refuses the distribution's g++, and then
# comes with an older one, which its nvcc takes by default.
function(ostro_list_host_compilers result)
  if(DEFINED ENV{CUDAHOSTCXX})
    set(compilers $ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    set(compilers ${CMAKE_CUDA_HOST_COMPILER})
  else()
    set(versioned "")
    foreach(version RANGE 11 20)
      find_program(compiler_${version} g++-${version} NO_CACHE)
      if(compiler_${version})
        list(PREPEND versioned ${compiler_${version}})
      endif()
    endforeach()
    set(compilers ${CMAKE_CXX_COMPILER} default ${versioned})
  endif()
  set(${result} ${compilers} PARENT_SCOPE)
endfunction()

set(OSTRO_HAS_CUDA OFF)
if(NOT OSTRO_CUDA)
  message(STATUS "Ostro: building for the CPU only (OSTRO_CUDA is off)")
  return()
endif()

if(CMAKE_CUDA_COMPILER)
  set(nvcc ${CMAKE_CUDA_COMPILER})
elseif(DEFINED ENV{CUDACXX})
  set(nvcc $ENV{CUDACXX})
else()
  find_program(nvcc nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
               PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin NO_CACHE)
endif()
if(NOT nvcc)
  message(STATUS "Ostro: building for the CPU only (no CUDA toolkit was found)")
  return()
endif()

ostro_list_host_compilers(host_compilers)
set(first_fault "")
foreach(candidate ${host_compilers})
  ostro_find_cuda_fault(${nvcc} ${candidate} fault)
  if(NOT fault)
    set(host_compiler ${candidate})
    break()
  elseif(NOT first_fault)
    set(first_fault "${fault}")
  endif()
endforeach()
if(fault)
  list(JOIN host_compilers ", " host_compilers)
  message(WARNING "Building for the CPU only: ${nvcc} cannot compile C++20 with any of these host compilers: "
                  "${host_compilers}. Install CUDA 12 or later and a g++ that it accepts, or name one with "
                  "-DCMAKE_CUDA_HOST_COMPILER=g++-12. ${first_fault}")
  return()
endif()
if(NOT host_compiler STREQUAL default)
  set(CMAKE_CUDA_HOST_COMPILER ${host_compiler})
endif()

# An architecture that is chosen here stays out of the cache, so that it follows a change of card.
if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  ostro_choose_architecture(${nvcc} CMAKE_CUDA_ARCHITECTURES)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    message(WARNING "Building for the CPU only: this machine's GPU is too old for ${nvcc}. "
                    "To build for another GPU, name it: -DCMAKE_CUDA_ARCHITECTURES=90")
    return()
  endif()
endif()

set(CMAKE_CUDA_COMPILER ${nvcc})
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)  # CMake learnt this flag in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(OSTRO_HAS_CUDA ON)
message(STATUS "Ostro: building with CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}, "
               "with the host compiler ${host_compiler}")
