add_polymlir_library(PolymlirIsl
  Algebra.cpp
  Flow.cpp
  Isl.cpp
  Operations.cpp
  Spaces.cpp

  LINK isl
)
target_link_options(PolymlirIsl INTERFACE
  LINKER:--wrap=isl_sioimath_mul,--wrap=isl_seq_clr
  LINKER:--wrap=isl_seq_normalize,--wrap=impz_gcd)
