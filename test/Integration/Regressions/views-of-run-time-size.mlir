// Upstream's expansion of views fails on two dynamic sizes in one group, and on a
// subview at the counter of an affine loop.
// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm | %run | FileCheck %s
// CHECK: ( 0, 7, 0, 0, 7, 0 )

!row = memref<?xi32, strided<[1], offset: ?>>

func.func @kernel(%flat: memref<?xi32>, %n: index, %m: index) {
  %seven = arith.constant 7 : i32
  %matrix = memref.expand_shape %flat [[0, 1]] output_shape [%n, %m]
      : memref<?xi32> into memref<?x?xi32>
  affine.for %i = 0 to %n {
    %row = memref.subview %matrix[%i, 0] [1, %m] [1, 1] : memref<?x?xi32> to !row
    affine.store %seven, %row[1] : !row
  }
  return
}

memref.global "private" @a : memref<6xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = memref.get_global @a : memref<6xi32>
  %flat = memref.cast %a : memref<6xi32> to memref<?xi32>
  call @kernel(%flat, %c2, %c3) : (memref<?xi32>, index, index) -> ()
  %all = vector.load %a[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %all : vector<6xi32>
  return
}
