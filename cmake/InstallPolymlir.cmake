# What `cmake --install` gives: the tool, the plugin, the headers, and a package
# whose target Polymlir::Polymlir is the optimiser with all that it links to.

include(CMakePackageConfigHelpers)

add_library(Polymlir INTERFACE)
target_link_libraries(Polymlir INTERFACE PolymlirPipelines isl MLIR LLVM)
target_compile_features(Polymlir INTERFACE cxx_std_23)
target_include_directories(Polymlir SYSTEM INTERFACE
  $<INSTALL_INTERFACE:include>
  ${LLVM_INCLUDE_DIRS} ${LLVM_INSTALL_PREFIX}/include/polly)

set_target_properties(polymlir-opt PolymlirPlugin PROPERTIES
  INSTALL_RPATH ${LLVM_LIBRARY_DIR})
get_property(libraries GLOBAL PROPERTY POLYMLIR_LIBRARIES)
install(TARGETS Polymlir isl polymlir-opt PolymlirPlugin ${libraries}
  EXPORT Polymlir LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY include/polymlir ${PROJECT_BINARY_DIR}/include/polymlir
  TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.def PATTERN CMakeFiles EXCLUDE)

set(package lib/cmake/polymlir)
install(EXPORT Polymlir NAMESPACE Polymlir:: FILE PolymlirTargets.cmake
  DESTINATION ${package})
configure_file(cmake/PolymlirConfig.cmake.in PolymlirConfig.cmake @ONLY)
write_basic_package_version_file(PolymlirConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/PolymlirConfig.cmake
  ${PROJECT_BINARY_DIR}/PolymlirConfigVersion.cmake
  DESTINATION ${package})
