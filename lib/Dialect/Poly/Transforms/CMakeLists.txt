add_polymlir_library(PolymlirPolyTransforms
  ApplyFloatMode.cpp
  CollapseLoops.cpp
  CollapsePlan.cpp
  CompressStrides.cpp
  Evaluation.cpp
  Expansion.cpp
  ForwardOperands.cpp
  GatherUpdates.cpp
  HoistLoads.cpp
  MapScalars.cpp
  NarrowIntegers.cpp
  PrecomputeDivisors.cpp
  PrintInstances.cpp
  SavePivots.cpp
  ScopEditor.cpp
  SelectWrites.cpp
  ShortenRecurrences.cpp
  UnrollWindows.cpp

  DEPENDS PolyTransformsIncGen
  LINK PolymlirPolyAnalysis
)
