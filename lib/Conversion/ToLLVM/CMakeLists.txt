add_polymlir_library(PolymlirToLLVM
  ConvertToLLVM.cpp
  ExpandBFloat16.cpp
  ExpandForLLVM.cpp
  ExpandMemRefs.cpp
  ExpandVectors.cpp
  NoAlias.cpp
  StackAllocations.cpp

  LINK
  PolymlirConversionUtils
)
