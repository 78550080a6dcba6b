add_polymlir_library(PolymlirTarget
  Machine.cpp
)
