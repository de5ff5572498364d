# What keeps a first build short: sources compiled together, the standard headers read once, and no more optimisation
# than code off the hot path repays. Kernels name their own options, which come later and win.

# A compiler cache cannot store what uses a precompiled header, and saves more.
if(OSTRO_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_PCH_WARN_INVALID OFF)  # GCC then reads the headers themselves.
  # GCC takes a precompiled header only where these options agree.
  add_library(ostro_header_options INTERFACE)
  target_link_libraries(ostro_header_options INTERFACE ostro_options fmt::fmt OpenMP::OpenMP_CXX)
  target_compile_options(ostro_header_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fPIC>)

  file(CONFIGURE OUTPUT generated/standard_headers.cpp CONTENT "")
  add_library(ostro_standard_headers OBJECT ${PROJECT_BINARY_DIR}/generated/standard_headers.cpp)
  target_link_libraries(ostro_standard_headers PRIVATE ostro_header_options)
  set(headers algorithm array chrono cmath filesystem fstream functional map memory numbers numeric optional set span
              sstream string vector fmt/format.h)
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(ostro_standard_headers PRIVATE ${headers})
endif()

function(ostro_use_standard_headers target)
  if(NOT TARGET ostro_standard_headers)
    return()
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ostro_header_options)
  set_property(TARGET ${target} PROPERTY PCH_WARN_INVALID OFF)
  target_precompile_headers(${target} REUSE_FROM ostro_standard_headers)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "/kernels/stepper_")  # Each is for an instruction set of its own.
  if(sources)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# For the targets in and under `folder`, lowers a Release build to the optimisation `level`, or to the one that a
# further argument such as `case=-Og` gives for a subfolder.
function(ostro_shorten_build folder level)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC_LIBRARY|SHARED_LIBRARY|OBJECT_LIBRARY|EXECUTABLE)$")
      set_target_properties(${target} PROPERTIES UNITY_BUILD ${OSTRO_UNITY} UNITY_BUILD_BATCH_SIZE 0)
      target_compile_options(${target} BEFORE PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${level}>)
      # The program is three lines, and the geometry keeps another core busy while the headers are compiled.
      if(NOT target MATCHES "^(ostro|ostro_geometry)$")
        ostro_use_standard_headers(${target})
      endif()
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    get_filename_component(name ${child} NAME)
    if(";${ARGN};" MATCHES ";${name}=([^;]+);")
      ostro_shorten_build(${child} ${CMAKE_MATCH_1})
    else()
      ostro_shorten_build(${child} ${level})
    endif()
  endforeach()
endfunction()
