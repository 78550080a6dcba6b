// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" --poly-check \
// RUN:   | FileCheck %s

// Each row reads only ahead of its writes, so its iterations are lanes. It gets no wavefront, no
// transposes and no strips of rows. Each row starts one element further into a cache line.
// CHECK: poly.loop vector(8)
// CHECK-NEXT: { S0[i0, i1, i2] -> [(i0), (i1), {{.*}}, ((i0 + i2) mod 8)] }"
func.func @ahead(%a: memref<100x4001xf64>) {
  affine.for %row = 0 to 100 {
    affine.for %t = 0 to 4000 {
      affine.for %j = 0 to affine_map<(t) -> (4000 - t)>(%t) {
        %0 = affine.load %a[%row, %j] : memref<100x4001xf64>
        %1 = affine.load %a[%row, %j + 1] : memref<100x4001xf64>
        %2 = arith.addf %0, %1 : f64
        affine.store %2, %a[%row, %j] : memref<100x4001xf64>
      }
    }
  }
  return
}
