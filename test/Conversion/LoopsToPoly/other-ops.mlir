// RUN: %same-results | FileCheck %s
// CHECK-COUNT-2: polymlir: optimised

// Cases on a counter and on data, and a hint.
func.func @switches(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) {
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to %n {
    affine.prefetch %A[%i], read, locality<3>, data : memref<?xi32>
    %v = affine.load %A[%i] : memref<?xi32>
    scf.index_switch %i
    case 0 {
      affine.store %seven, %A[%i] : memref<?xi32>
      scf.yield
    }
    default {
    }
    %wide = arith.index_cast %v : i32 to index
    %kind = arith.remui %wide, %c3 : index
    %w = scf.index_switch %kind -> i32
    case 2 {
      scf.yield %seven : i32
    }
    case 1 {
      %0 = arith.divsi %seven, %v : i32
      scf.yield %0 : i32
    }
    default {
      scf.yield %v : i32
    }
    affine.store %w, %B[%i] : memref<?xi32>
  }
  return
}

// Upstream calls llvm.udiv pure, so it must not run in a masked lane.
func.func @another_dialect(%A: memref<?xi32>, %n: index) {
  %large = arith.constant 1000000 : i32
  affine.for %i = 1 to %n {
    %v = affine.load %A[%i] : memref<?xi32>
    %0 = llvm.udiv %large, %v : i32
    %1 = llvm.add %0, %v : i32
    affine.store %1, %A[%i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %n = arith.constant 43 : index
  %A = func.call @make(%n) : (index) -> memref<?xi32>
  %B = func.call @make(%n) : (index) -> memref<?xi32>
  func.call @switches(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  func.call @another_dialect(%A, %n) : (memref<?xi32>, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  func.call @show(%B) : (memref<?xi32>) -> ()
  return
}
