add_polymlir_library(PolymlirPolyIR
  PolyOps.cpp
  Scop.cpp

  DEPENDS PolyOpsIncGen
  LINK PolymlirIsl
)
