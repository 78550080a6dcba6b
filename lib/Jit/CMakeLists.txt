add_polymlir_library(PolymlirJit
  CodeGeneration.cpp
  Invocation.cpp
  Library.cpp
  Program.cpp
  SerialRegions.cpp
  Signature.cpp
  Traps.cpp

  LINK
  PolymlirPipelines
)
