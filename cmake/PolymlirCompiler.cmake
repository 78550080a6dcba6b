# Selects and checks the compiler.

set(POLYMLIR_GCC_VERSION 16)

function(validate_gcc result candidate)
  execute_process(COMMAND ${candidate} -dumpfullversion
    OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT version VERSION_GREATER_EQUAL POLYMLIR_GCC_VERSION)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets each compiler that the cache leaves open to the first GCC that is new
# enough. CC and CXX are only candidates, because pip sets them to the compiler
# that built Python.
function(select_gcc)
  find_program(CMAKE_C_COMPILER VALIDATOR validate_gcc
    NAMES $ENV{CC} gcc-${POLYMLIR_GCC_VERSION} gcc)
  find_program(CMAKE_CXX_COMPILER VALIDATOR validate_gcc
    NAMES $ENV{CXX} g++-${POLYMLIR_GCC_VERSION} g++)
  if(NOT CMAKE_C_COMPILER OR NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR
      "polymlir needs GCC ${POLYMLIR_GCC_VERSION} or later. Put its gcc and g++ "
      "on the PATH, or set CC and CXX.")
  endif()
endfunction()

function(require_gcc)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU
     OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS POLYMLIR_GCC_VERSION)
    message(FATAL_ERROR
      "polymlir needs GCC ${POLYMLIR_GCC_VERSION} or later, but ${CMAKE_CXX_COMPILER} is "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. If an earlier build "
      "chose it, delete ${CMAKE_BINARY_DIR}.")
  endif()
endfunction()
