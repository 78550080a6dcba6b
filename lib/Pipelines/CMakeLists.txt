add_polymlir_library(PolymlirPipelines
  Check.cpp
  LowerToLLVM.cpp
  Optimize.cpp
  Registration.cpp
  SplitRegions.cpp

  LINK
  PolymlirLoopsToPoly
  PolymlirPolyTransforms
  PolymlirPolyScheduling
  PolymlirPolyToSCF
  PolymlirToLLVM
)
