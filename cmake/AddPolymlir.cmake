# How the project's libraries are compiled. The flags are the same for all of
# them, which is what lets them share one precompiled header.

include_directories(SYSTEM
  ${LLVM_INCLUDE_DIRS} ${LLVM_INSTALL_PREFIX}/include/polly)
include_directories(${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/include)
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections)

# GCC looks for ld.lld beside its own programs, and then on the PATH.
set(CMAKE_LINKER_TYPE LLD)
add_link_options(-B${LLVM_TOOLS_BINARY_DIR})
# Debian 12's libstdc++ is older than GCC's, so each binary has a private copy.
add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
# The same for the arithmetic routines of libgcc. The unwinder stays shared: one
# process must have only one, which -static-libgcc would break.
add_link_options(-lgcc)

add_library(PolymlirPrecompiled OBJECT
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.cpp)
target_precompile_headers(PolymlirPrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# Everything that TableGen writes, for tools that only read the sources.
add_custom_target(polymlir-headers)

# add_polymlir_library(<name> <source>... [DEPENDS <tablegen target>...]
#                      [LINK <library>...])
#
# A static library. LINK names the project's libraries and `isl` only: the tool
# and the plugin link MLIR shared, and the Python module links it statically.
function(add_polymlir_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "DEPENDS;LINK")
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_precompile_headers(${name} REUSE_FROM PolymlirPrecompiled)
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
    add_dependencies(polymlir-headers ${ARG_DEPENDS})
  endif()
  set_property(GLOBAL APPEND PROPERTY POLYMLIR_LIBRARIES ${name})
endfunction()
