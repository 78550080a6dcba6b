// Poison that the original loops never use must not reach a guard or a bound.
// RUN: polymlir-opt %s --convert-loops-to-poly --convert-poly-to-scf | FileCheck %s
// RUN: %same-results

// CHECK-LABEL: func @converted_inside
//       CHECK:   arith.fptosi
//       CHECK:   llvm.freeze
func.func @converted_inside(%A: memref<?xi32>, %B: memref<?xi32>, %m: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %one, %B[%k] : memref<?xi32>
    scf.for %i = %c0 to %m step %c1 {
      %wide = arith.fptosi %x : f32 to i64
      %n = arith.index_cast %wide : i64 to index
      scf.for %j = %c0 to %n step %c1 {
        memref.store %one, %A[%j] : memref<?xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @overflows_outside
//       CHECK:   arith.muli
//       CHECK:   llvm.freeze
func.func @overflows_outside(%A: memref<?xi32>, %B: memref<?xi32>, %m: index, %x: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %two = arith.constant 2 : i32
  %square = arith.muli %x, %x overflow<nsw> : i64
  %n = arith.index_cast %square : i64 to index
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %two, %B[%k] : memref<?xi32>
    scf.for %i = %c0 to %m step %c1 {
      scf.for %j = %c0 to %n step %c1 {
        memref.store %two, %A[%j] : memref<?xi32>
      }
    }
  }
  return
}

// The guard reads the address range of each view.
// CHECK-LABEL: func @offset_of_a_view
//       CHECK:   llvm.freeze
//       CHECK:   memref.subview
func.func @offset_of_a_view(%A: memref<?xi32>, %B: memref<?xi32>, %m: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %three = arith.constant 3 : i32
  scf.for %k = %c0 to %c8 step %c1 {
    memref.store %three, %B[%k] : memref<?xi32>
    scf.for %i = %c0 to %m step %c1 {
      %wide = arith.fptoui %x : f32 to i64
      %start = arith.index_cast %wide : i64 to index
      %view = memref.subview %A[%start] [4] [1] : memref<?xi32> to memref<4xi32, strided<[1], offset: ?>>
      memref.store %three, %view[%i] : memref<4xi32, strided<[1], offset: ?>>
    }
  }
  return
}

// An assumption holds only where the original makes it.
// CHECK-LABEL: func @aligned_under_a_condition
//   CHECK-NOT:   memref.assume_alignment
//       CHECK:   scf.for
func.func @aligned_under_a_condition(%A: memref<?xi32>, %n: index, %aligned: i1, %x: i32) {
  affine.for %i = 0 to %n {
    scf.if %aligned {
      %view = memref.assume_alignment %A, 64 : memref<?xi32>
      memref.store %x, %view[%i] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: func @plain_sizes
//   CHECK-NOT:   llvm.freeze
//       CHECK:   return
func.func @plain_sizes(%A: memref<?xi32>, %sizes: memref<2xi32>, %n: i32, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %sizes[%c0] : memref<2xi32>
  %product = arith.muli %first, %n : i32
  %less = arith.subi %product, %x overflow<nsw> : i32
  %end = arith.index_cast %less : i32 to index
  scf.for %i = %c0 to %end step %c1 {
    memref.store %x, %A[%i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %huge = arith.constant 1.0e30 : f32
  %large = arith.constant 0x4000000000000 : i64
  %A = memref.alloc(%c8) : memref<?xi32>
  %B = memref.alloc(%c8) : memref<?xi32>
  func.call @converted_inside(%A, %B, %c0, %huge) : (memref<?xi32>, memref<?xi32>, index, f32) -> ()
  %0 = memref.load %B[%c0] : memref<?xi32>
  vector.print %0 : i32
  func.call @overflows_outside(%A, %B, %c0, %large) : (memref<?xi32>, memref<?xi32>, index, i64) -> ()
  %1 = memref.load %B[%c0] : memref<?xi32>
  vector.print %1 : i32
  func.call @offset_of_a_view(%A, %B, %c0, %huge) : (memref<?xi32>, memref<?xi32>, index, f32) -> ()
  %2 = memref.load %B[%c0] : memref<?xi32>
  vector.print %2 : i32
  return
}
