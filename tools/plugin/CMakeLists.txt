add_library(PolymlirPlugin MODULE Plugin.cpp)
set_target_properties(PolymlirPlugin PROPERTIES PREFIX "")
target_compile_definitions(PolymlirPlugin PRIVATE
  POLYMLIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(PolymlirPlugin PRIVATE PolymlirPipelines isl MLIR LLVM)
