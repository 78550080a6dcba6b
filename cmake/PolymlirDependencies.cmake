# Finds LLVM, MLIR and isl.

find_package(MLIR CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22 OR NOT TARGET PollyISL
   OR NOT EXISTS ${LLVM_INSTALL_PREFIX}/include/polly/isl/set.h)
  message(FATAL_ERROR
    "polymlir needs LLVM, MLIR and Polly 22. On Debian 12:\n"
    "  apt-get install clang-22 lld-22 llvm-22-dev libmlir-22-dev "
    "mlir-22-tools libpolly-22-dev libomp-22-dev zlib1g-dev libzstd-dev\n"
    "For another installation, set MLIR_DIR to its lib/cmake/mlir.")
endif()

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

# libLLVM exports a copy of isl of its own. Ours is linked whole, so that no
# call can fall through to that one, and hidden, so that none can come back.
add_library(isl INTERFACE)
target_link_libraries(isl INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,PollyISL>")
target_link_options(isl INTERFACE LINKER:--exclude-libs,libPollyISL.a)
