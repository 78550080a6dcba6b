// A load that a condition guards may be from memory that is gone.
// RUN: %same-results | FileCheck %s
// CHECK-COUNT-2: polymlir: optimised

func.func @optional_shift(%A: memref<?xi32>, %shift: memref<?xi32>, %present: i1) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 32 {
    %by = scf.if %present -> i32 {
      %0 = memref.load %shift[%c0] : memref<?xi32>
      scf.yield %0 : i32
    } else {
      scf.yield %zero : i32
    }
    %offset = arith.index_cast %by : i32 to index
    %at = arith.addi %i, %offset : index
    memref.store %zero, %A[%at] : memref<?xi32>
  }
  return
}

func.func @shift_by_data(%A: memref<?xi32>, %B: memref<?xi32>, %shift: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 32 {
    %v = affine.load %B[%i] : memref<?xi32>
    %negative = arith.cmpi slt, %v, %zero : i32
    scf.if %negative {
      %by = memref.load %shift[%c0] : memref<?xi32>
      %offset = arith.index_cast %by : i32 to index
      %at = arith.addi %i, %offset : index
      memref.store %v, %A[%at] : memref<?xi32>
    }
  }
  return
}

func.func @main() {
  %false = arith.constant false
  %c64 = arith.constant 64 : index
  // So large a block is unmapped when it is freed.
  %large = arith.constant 100000000 : index
  %A = func.call @make(%c64) : (index) -> memref<?xi32>
  %B = func.call @make(%c64) : (index) -> memref<?xi32>
  %gone = memref.alloc(%large) : memref<?xi32>
  memref.dealloc %gone : memref<?xi32>
  func.call @optional_shift(%A, %gone, %false) : (memref<?xi32>, memref<?xi32>, i1) -> ()
  func.call @shift_by_data(%A, %B, %gone) : (memref<?xi32>, memref<?xi32>, memref<?xi32>) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  return
}
