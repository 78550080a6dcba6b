add_polymlir_library(PolymlirLoopsToPoly
  Callees.cpp
  Conditions.cpp
  Delinearize.cpp
  Invariants.cpp
  LoopsToPoly.cpp
  Model.cpp
  NormalForm.cpp
  Normalize.cpp
  NormalizeLoops.cpp
  Offsets.cpp
  Periods.cpp
  Polynomial.cpp
  SourceNames.cpp
  Statements.cpp
  Terms.cpp
  Translation.cpp
  Views.cpp

  DEPENDS LoopsToPolyIncGen
  LINK PolymlirPolyAnalysis
)
