find_package(GTest QUIET)
if(NOT GTest_FOUND)
  return()
endif()

add_executable(polymlir-unit-tests PrimitivesTest.cpp)
target_link_libraries(polymlir-unit-tests PRIVATE PolymlirPipelines isl MLIR LLVM GTest::gtest_main)
