add_polymlir_library(PolymlirPolyAnalysis
  CheckMessages.cpp
  CheckOps.cpp
  CheckReordering.cpp
  CheckSchedule.cpp
  CheckUpdates.cpp
  CheckValues.cpp
  Contents.cpp
  Correspondence.cpp
  Dataflow.cpp
  Dependences.cpp
  Extrema.cpp
  Lifetimes.cpp
  Poison.cpp
  Report.cpp
  Speculation.cpp
  Witness.cpp

  LINK PolymlirPolyIR
)
