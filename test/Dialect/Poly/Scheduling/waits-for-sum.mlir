// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 parallel=true" \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=omp.parallel

// CHECK: loops k and k_2 [Fused]
// IR: prefer_vector_width = "256"
func.func @kernel(%a: memref<1000x1000xf64> {llvm.noalias},
    %w: memref<1000xf64> {llvm.noalias},
    %s: memref<1000xf64> {llvm.noalias}) {
  affine.for %i = 0 to 1000 {
    affine.for %k = 0 to 1000 {
      %0 = affine.load %s[%i] : memref<1000xf64>
      %1 = affine.load %a[%i, %k] : memref<1000x1000xf64>
      %2 = affine.load %w[%k] : memref<1000xf64>
      %3 = arith.mulf %1, %2 : f64
      %4 = arith.addf %0, %3 : f64
      affine.store %4, %s[%i] : memref<1000xf64>
    }
    affine.for %k = 0 to 1000 {
      %5 = affine.load %w[%k] : memref<1000xf64>
      %6 = affine.load %s[%i] : memref<1000xf64>
      %7 = affine.load %a[%i, %k] : memref<1000x1000xf64>
      %8 = arith.mulf %6, %7 : f64
      %9 = arith.subf %5, %8 : f64
      affine.store %9, %w[%k] : memref<1000xf64>
    }
  }
  return
}
