// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// 49 unrolled points, for several rows of 64 lanes, are within what the verifier accepts.
// CHECK: remark: {{.*}} by 64 [Vectorized]
func.func @window(%a: memref<262x518xi8>, %b: memref<256x512xi8>) {
  affine.for %y = 0 to 256 {
    affine.for %x = 0 to 512 {
      affine.for %dy = 0 to 7 {
        affine.for %dx = 0 to 7 {
          %0 = affine.load %a[%y + %dy, %x + %dx] : memref<262x518xi8>
          %1 = affine.load %b[%y, %x] : memref<256x512xi8>
          %2 = arith.subi %0, %1 : i8
          affine.store %2, %b[%y, %x] : memref<256x512xi8>
        }
      }
    }
  }
  return
}
