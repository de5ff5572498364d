# Looks for every library at once, so that one message names all that are missing and the command that installs them.

set(missing_libraries "")
set(missing_packages "")
macro(ostro_require found library package)
  if(NOT ${found})
    list(APPEND missing_libraries ${library})
    list(APPEND missing_packages ${package})
  endif()
endmacro()
macro(ostro_find library package)
  find_package(${library} QUIET ${ARGN})
  ostro_require(${library}_FOUND ${library} ${package})
endmacro()

ostro_find(OpenMP libomp-dev COMPONENTS CXX)
ostro_find(VTK libvtk9-dev COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOXML)
ostro_find(yaml-cpp libyaml-cpp-dev)
ostro_find(nlohmann_json nlohmann-json3-dev)
ostro_find(CLI11 libcli11-dev)
ostro_find(fmt libfmt-dev)
ostro_find(PNG libpng-dev)
ostro_find(ZLIB zlib1g-dev)
ostro_find(TIFF libtiff-dev)
if(OSTRO_TESTS AND NOT OSTRO_CASE)
  ostro_find(GTest libgtest-dev)
endif()

ostro_find(PkgConfig pkg-config)
if(PkgConfig_FOUND)
  pkg_check_modules(muparser QUIET muparser)
  pkg_check_modules(xxhash QUIET libxxhash)
endif()
ostro_require(muparser_FOUND muParser libmuparser-dev)
ostro_require(xxhash_FOUND xxHash libxxhash-dev)

find_path(OSTRO_STB_FOLDER stb_truetype.h PATH_SUFFIXES stb)
ostro_require(OSTRO_STB_FOLDER stb libstb-dev)
find_file(OSTRO_FONT DejaVuSans.ttf DOC "The TrueType font that is built into the program"
          PATHS /usr/share/fonts /usr/local/share/fonts ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype fonts)
ostro_require(OSTRO_FONT DejaVuSans.ttf fonts-dejavu-core)

if(missing_libraries)
  list(JOIN missing_libraries ", " missing_libraries)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Ostro needs what this machine lacks: ${missing_libraries}. On Debian or Ubuntu, run\n"
                      " sudo apt-get install ${missing_packages}\n"
                      "Elsewhere install their equivalents, and name any unusual folder in CMAKE_PREFIX_PATH.")
endif()
