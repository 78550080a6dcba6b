add_executable(polymlir-opt polymlir-opt.cpp)
target_link_libraries(polymlir-opt PRIVATE PolymlirPipelines isl MLIR LLVM)
