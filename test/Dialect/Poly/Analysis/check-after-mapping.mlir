// The model no longer has the statements that raising gives, so values are
// compared. Each line reverses the loop of one statement.

// RUN: polymlir-opt %s --convert-loops-to-poly --poly-forward-operands \
// RUN:   --poly-map-scalars --poly-check > %t

// RUN: sed '/poly.run/s/S1\[i0, i1\] -> \[(i0), (i1)\]/S1[i, k] -> [i, -k]/' %t > %t.sum
// RUN: grep -q -e -k %t.sum
// RUN: polymlir-opt %t.sum --poly-check

// RUN: sed '/poly.run/s/S3\[i0, i1\] -> \[(i0), (i1)\]/S3[i, k] -> [i, -k]/' %t \
// RUN:   | not polymlir-opt --poly-check 2>&1 | FileCheck %s
// CHECK: error: {{.*}} the value from S3[{{.*}}], but needs the value from S3[

func.func @sums_then_scatter(%a: memref<8x8xindex>, %y: memref<8xindex>, %z: memref<8xindex>) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %sum = affine.for %k = 0 to 8 iter_args(%s = %zero) -> index {
      %0 = affine.load %a[%i, %k] : memref<8x8xindex>
      %1 = arith.addi %s, %0 : index
      affine.yield %1 : index
    }
    affine.store %sum, %y[%i] : memref<8xindex>
    affine.for %k = 0 to 8 {
      %0 = affine.load %a[%i, %k] : memref<8x8xindex>
      memref.store %k, %z[%0] : memref<8xindex>
    }
  }
  return
}
