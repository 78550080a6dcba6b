add_polymlir_library(PolymlirConversionUtils
  StackBudgets.cpp
)
