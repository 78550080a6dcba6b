// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s --match-full-lines

memref.global @numbers : memref<12xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

// Two dynamic sizes in one group, and a subview at the counter of an affine loop.
func.func @print_last_column(%a: memref<?xi32, strided<[?], offset: ?>>, %m: index, %n: index) {
  %matrix = memref.expand_shape %a [[0, 1]] output_shape [%m, %n]
      : memref<?xi32, strided<[?], offset: ?>> into memref<?x?xi32, strided<[?, ?], offset: ?>>
  affine.for %i = 0 to %m {
    %row = memref.subview %matrix[%i, 0] [1, %n] [1, 1]
        : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
    %x = affine.load %row[symbol(%n) - 1] : memref<?xi32, strided<[?], offset: ?>>
    vector.print %x : i32
  }
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %all = memref.get_global @numbers : memref<12xi32>
  %odd = memref.subview %all[1] [6] [2] : memref<12xi32> to memref<6xi32, strided<[2], offset: 1>>
  %any = memref.cast %odd : memref<6xi32, strided<[2], offset: 1>> to memref<?xi32, strided<[?], offset: ?>>
  // CHECK:      5
  // CHECK-NEXT: 11
  func.call @print_last_column(%any, %c2, %c3) : (memref<?xi32, strided<[?], offset: ?>>, index, index) -> ()
  return
}
