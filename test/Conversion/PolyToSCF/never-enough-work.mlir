// RUN: polymlir-opt %s --polymlir-optimize=parallel=true | FileCheck %s

// The inner loop's length varies, but is never worth threads.
// CHECK: scf.for
// CHECK-NOT: omp.parallel
func.func @triangle(%a: memref<2000xcomplex<f64>> {llvm.noalias}) {
  affine.for %k = 1 to 2000 {
    %pivot = affine.load %a[%k] : memref<2000xcomplex<f64>>
    affine.for %i = 0 to affine_map<(k) -> (k)>(%k) {
      %0 = affine.load %a[%i] : memref<2000xcomplex<f64>>
      %1 = complex.mul %0, %pivot : complex<f64>
      affine.store %1, %a[%i] : memref<2000xcomplex<f64>>
    }
    %first = affine.load %a[0] : memref<2000xcomplex<f64>>
    affine.store %first, %a[%k] : memref<2000xcomplex<f64>>
  }
  return
}
