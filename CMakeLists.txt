cmake_minimum_required(VERSION 4.4)

list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
include(PolymlirCompiler)
select_gcc()
project(Polymlir VERSION 0.1.0 LANGUAGES C CXX)
require_gcc()

# With this set to a build directory, pip packs what is there and compiles nothing.
if(POLYMLIR_PREBUILT)
  add_custom_target(_native)
  install(SCRIPT ${POLYMLIR_PREBUILT}/python/cmake_install.cmake COMPONENT Python)
  return()
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Not -fvisibility=hidden. GCC and Clang spell the names of MLIR's traits
# differently, so a trait has one identity only through its exported symbol.
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(PolymlirDependencies)
include(AddPolymlir)

add_subdirectory(include)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(test)
include(InstallPolymlir)

option(POLYMLIR_PYTHON "Build the Python package" OFF)
if(POLYMLIR_PYTHON)
  add_subdirectory(python)
endif()
