// RUN: cat %s %root/test/Inputs/buffers.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-check | FileCheck %s
// RUN: polymlir-opt %t.mlir --polymlir-optimize="check=true force=true" 2>&1 >/dev/null | count 0
// RUN: %same-results

func.func private @abs(i32) -> i32 attributes {llvm.readnone}

// It never ends on the zeros of a masked lane.
func.func @trailing_zeros(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end:2 = scf.while (%rest = %x, %count = %zero) : (i32, i32) -> (i32, i32) {
    %bit = arith.andi %rest, %one : i32
    %more = arith.cmpi eq, %bit, %zero : i32
    scf.condition(%more) %rest, %count : i32, i32
  } do {
  ^bb0(%rest: i32, %count: i32):
    %half = arith.shrui %rest, %one : i32
    %next = arith.addi %count, %one : i32
    scf.yield %half, %next : i32, i32
  }
  return %end#1 : i32
}

func.func @power(%x: i32, %n: index) -> i32 {
  %0 = affine.for %i = 0 to %n iter_args(%p = %x) -> i32 {
    %1 = arith.muli %p, %x : i32
    affine.yield %1 : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func @pure
//       CHECK:   poly.stmt "{{.*}}S0[i0] :
//       CHECK:     call @power
//       CHECK:   poly.stmt "{{.*}}S1[i0, i1] :
//   CHECK-NOT:     call @power
//       CHECK:     call @trailing_zeros
//       CHECK:     call @abs
//       CHECK:   original
func.func @pure(%A: memref<?x?xi32>, %n: index) {
  %c3 = arith.constant 3 : i32
  affine.for %i = 0 to %n {
    %scale = func.call @power(%c3, %i) : (i32, index) -> i32
    affine.for %j = 0 to %n {
      %0 = affine.load %A[%i, %j] : memref<?x?xi32>
      %1 = func.call @trailing_zeros(%0) : (i32) -> i32
      %2 = arith.subi %1, %scale : i32
      %3 = func.call @abs(%2) : (i32) -> i32
      affine.store %3, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @total(%A: memref<?xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = affine.for %i = 0 to %n iter_args(%s = %zero) -> i32 {
    %1 = affine.load %A[%i] : memref<?xi32>
    %2 = arith.addi %s, %1 : i32
    affine.yield %2 : i32
  }
  return %0 : i32
}

func.func @default(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  return %x : i32
}

// CHECK-LABEL: func @unknown
//   CHECK-NOT:   poly.scop
//       CHECK:   return
func.func @unknown(%A: memref<?xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to %n {
    %0 = func.call @total(%A, %n) : (memref<?xi32>, index) -> i32
    affine.store %0, %A[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %0 = func.call @default(%x) : (i32) -> i32
    affine.store %0, %A[%i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 19 : index
  %size = arith.constant 361 : index
  %eight = arith.constant 8 : i32
  %A = func.call @make(%size) : (index) -> memref<?xi32>
  memref.store %eight, %A[%c0] : memref<?xi32>
  %square = func.call @square(%A, %n) : (memref<?xi32>, index) -> memref<?x?xi32>
  func.call @pure(%square, %n) : (memref<?x?xi32>, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  return
}
