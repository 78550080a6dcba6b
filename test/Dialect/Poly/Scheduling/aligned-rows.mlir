// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s

// Rows of 250 elements cannot all start on a cache line, so a hundred sweeps run on a copy.
// CHECK-LABEL: @odd
// CHECK: packed a [Packed]
func.func @odd(%a: memref<250x250xf64>, %b: memref<250x250xf64>) {
  affine.for %t = 0 to 100 {
    affine.for %i = 1 to 249 {
      affine.for %j = 1 to 249 {
        %0 = affine.load %a[%i - 1, %j] : memref<250x250xf64>
        %1 = affine.load %a[%i, %j + 1] : memref<250x250xf64>
        %2 = arith.addf %0, %1 : f64
        affine.store %2, %b[%i, %j] : memref<250x250xf64>
      }
    }
    affine.for %i = 1 to 249 {
      affine.for %j = 1 to 249 {
        %0 = affine.load %b[%i, %j] : memref<250x250xf64>
        affine.store %0, %a[%i, %j] : memref<250x250xf64>
      }
    }
  }
  return
}

// Rows of 256 can, once the lanes allow for where the array starts.
// CHECK-LABEL: @even
// CHECK-NOT: [Packed]
// CHECK: memref.extract_aligned_pointer_as_index
// CHECK: poly.run {{.*}} ((p0 + i2) mod 8)]
func.func @even(%a: memref<250x256xf64>, %b: memref<250x256xf64>) {
  affine.for %t = 0 to 100 {
    affine.for %i = 1 to 249 {
      affine.for %j = 1 to 255 {
        %0 = affine.load %a[%i - 1, %j] : memref<250x256xf64>
        %1 = affine.load %a[%i, %j + 1] : memref<250x256xf64>
        %2 = arith.addf %0, %1 : f64
        affine.store %2, %b[%i, %j] : memref<250x256xf64>
      }
    }
    affine.for %i = 1 to 249 {
      affine.for %j = 1 to 255 {
        %0 = affine.load %b[%i, %j] : memref<250x256xf64>
        affine.store %0, %a[%i, %j] : memref<250x256xf64>
      }
    }
  }
  return
}
