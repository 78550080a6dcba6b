// A flat subscript that wraps around 2^64 lands in a row that has another name.
// RUN: %same-results | FileCheck %s
// CHECK: polymlir: original

// With n = 2^35, the rows i + 2^29 and i are one.
func.func @rows(%A: memref<?xi32>, %m: index, %n: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : i32
  %far = arith.constant 536870912 : index
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c1 to %columns step %c1 {
      %top = arith.muli %i, %n : index
      %left = arith.subi %j, %c1 : index
      %from = arith.addi %top, %left : index
      %row = arith.addi %i, %far : index
      %start = arith.muli %row, %n : index
      %to = arith.addi %start, %j : index
      %v = memref.load %A[%from] : memref<?xi32>
      %w = arith.addi %v, %c3 : i32
      memref.store %w, %A[%to] : memref<?xi32>
    }
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %n = arith.constant 34359738368 : index
  %A = func.call @make(%c64) : (index) -> memref<?xi32>
  func.call @rows(%A, %c1, %n, %c64) : (memref<?xi32>, index, index, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  return
}
